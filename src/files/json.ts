import { parseJson, repeatsKey } from '../common/json';
import { documentRecords, toRecord } from './document';
import { LIMITS, TOO_LARGE } from './limits';
import { checkSize, readText, textChunks } from './text';
import type { FileRecord, FormatReader, Source } from './types';

async function* readWhole(source: Source): AsyncGenerator<FileRecord> {
  await checkSize(source, LIMITS.jsonBytes, '. Save it as JSON Lines, one record a line');
  const { parseJsonDocument } = await import('./json-document');
  yield* documentRecords(parseJsonDocument(await readText(source), source.file), source);
}

/** A file's lines, in batches. One that is past the limit is cut just after it. */
async function* lineBatches(source: Source): AsyncGenerator<string[]> {
  let rest = '';
  let afterReturn = false;
  for await (const chunk of textChunks(source)) {
    const lines = (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).split(/\r\n?|\n/);
    afterReturn = chunk.endsWith('\r');
    lines[0] = rest.length > LIMITS.recordBytes ? rest : rest + lines[0];
    rest = lines.pop() ?? '';
    yield lines;
  }
  yield [rest];
}

/** The slow way, which allows comments and says what is wrong. */
async function parseCarefully(text: string, line: number, { file, problems }: Source) {
  const { parseJsonDocument } = await import('./json-document');
  try {
    return parseJsonDocument(text.replace(/^\uFEFF|,\s*$/g, ''), file, line).value;
  } catch (error) {
    return problems.absorb(error);
  }
}

function parseQuickly(text: string, { lastKeyWins }: Source) {
  try {
    const value = parseJson(text);
    return lastKeyWins || !repeatsKey(text, value) ? value : undefined;
  } catch {
    return undefined;
  }
}

async function* readLines(source: Source): AsyncGenerator<FileRecord> {
  const { file, problems } = source;
  let line = 0;
  let start = 0;
  // An indented record, as jq prints it, runs from `{` to `}` in the first column.
  let indented = '';
  for await (const batch of lineBatches(source)) {
    for (const part of batch) {
      line++;
      if (!indented) start = line;
      const text = indented + part;
      const goesOn = indented ? !part.startsWith('}') : part.trimEnd() === '{';
      indented = goesOn && text.length <= LIMITS.recordBytes ? `${text}\n` : '';
      if (indented || text.trim() === '' || text.startsWith('#')) continue;
      if (text.length > LIMITS.recordBytes) {
        problems.add({ file, line: start, message: TOO_LARGE });
        continue;
      }
      const value = parseQuickly(text, source) ?? (await parseCarefully(text, start, source)) ?? null;
      const record = value !== null && toRecord(value, start, source);
      if (record) yield record;
    }
  }
  if (indented) problems.add({ file, line: start, message: 'not valid JSON: a closing } is missing' });
}

export const readJsonLines: FormatReader = async function* (source) {
  await checkSize(source, LIMITS.streamedBytes);
  const isOneList = /^\s*\[\s*(?:\{|\]\s*$)/.test(await readText(source, 1));
  yield* isOneList ? readWhole(source) : readLines(source);
};

export const hasRecordPerLine = (top: string) => /^\s*\{.*\}[ \t]*[\r\n]+\{/.test(top);

export const readJson: FormatReader = async function* (source) {
  await checkSize(source, LIMITS.streamedBytes);
  yield* hasRecordPerLine(await readText(source, 1)) ? readLines(source) : readWhole(source);
};
