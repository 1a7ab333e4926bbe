import { isJsonObject, type Json, type JsonObject, parseJson } from '../../common/json';

const DEEPEST_JSON = 200;
const MOST_FALSE_STARTS = 100;

/** Where the value that opens at `start` closes, and whether it nests too deeply for graders to walk. */
function scan(text: string, start: number): { end: number; tooDeep: boolean } {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const mark = text[at];
    if (inString && mark === '\\') at++;
    else if (mark === '"') inString = !inString;
    else if (inString) continue;
    else if ((mark === '{' || mark === '[') && ++depth > DEEPEST_JSON) return { end: at, tooDeep: true };
    else if ((mark === '}' || mark === ']') && --depth === 0) return { end: at + 1, tooDeep: false };
  }
  return { end: text.length, tooDeep: false };
}

function parsed(text: string): Json | undefined {
  if (!/^[[{"\dtfn-]/.test(text)) return undefined;
  if (text.length > DEEPEST_JSON && /^[[{]/.test(text) && scan(text, 0).tooDeep) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** The JSON that a whole text is, bare or as one Markdown code block; otherwise `undefined`. */
export function readJsonText(text: string): Json | undefined {
  const trimmed = text.trim();
  const opening = trimmed.endsWith('```') ? /^```(?:json)?/i.exec(trimmed) : null;
  return parsed(opening ? trimmed.slice(opening[0].length, -3).trim() : trimmed);
}

/** Text parsed as JSON, and anything else as it is. */
export function asStructure(value: Json): Json | undefined {
  return typeof value === 'string' ? readJsonText(value) : value;
}

/** Whether JSON stands in a Markdown code block, which `exact` does not look into. */
export const isFenced = (value: Json) => typeof value === 'string' && value.trimStart().startsWith('```');

/** The outermost JSON objects that stand anywhere in a text. */
export function embeddedObjects(text: string): { source: string; value: JsonObject }[] {
  const found = [];
  const opening = /\{\s*["}]/g;
  let falseStarts = 0;
  for (let match = opening.exec(text); match && falseStarts < MOST_FALSE_STARTS; match = opening.exec(text)) {
    const { end } = scan(text, match.index);
    const source = text.slice(match.index, end);
    const value = parsed(source);
    if (isJsonObject(value)) {
      found.push({ source, value });
      opening.lastIndex = end;
    } else falseStarts++;
  }
  return found;
}
