import nunjucks from 'nunjucks';
import { messageOf } from '../../../common/errors';
import { isJsonObject, type Json, type JsonObject } from '../../../common/json';
import { Unconvertible } from '../conversion';

interface Node {
  typename: string;
  fields: string[];
  [field: string]: unknown;
}

const { parser } = nunjucks as unknown as { parser: { parse(source: string): Node } };

const words = (list: string) => new Set(list.split(' '));

/** Nunjucks compiles to JavaScript and is no sandbox. With only these, a template cannot get hold of a function. */
const NODES = words(
  'Root NodeList Output TemplateData Literal Symbol LookupVal Filter If InlineIf For Set Group Array Compare CompareOperand And Or Not In Add Sub Mul Div Mod Neg Concat',
);
const FILTERS = words(
  'abs capitalize d default dump e escape first float int join last length list load lower nl2br replace reverse round safe sort string striptags title trim truncate upper urlencode wordcount',
);
const BUILT_IN = [Object, Array, String, Number, Boolean, RegExp].map(({ prototype }) => prototype);
const NOT_VARIABLES = words('env _conversation range cycler joiner');
const MOST_LOOPS = 3;

const engine = new nunjucks.Environment([], { autoescape: false }).addFilter('load', (text) => JSON.parse(text));

/** The variables that a part of a template reads. Throws for all that could run code or read the environment. */
function vet(node: Node, read: Set<string>, own: Set<string>, loops = 0): void {
  const { typename } = node;
  const part = (field: string) => node[field] as Node;
  if (!NODES.has(typename)) throw new Unconvertible(`its template has a ${typename}, which an import does not run`);
  if (typename === 'For' && loops >= MOST_LOOPS) throw new Unconvertible('its template nests too many loops');
  const isMethod = (key: unknown) => key !== 'length' && BUILT_IN.some((prototype) => String(key) in prototype);
  if (typename === 'LookupVal' && (part('val').typename !== 'Literal' || isMethod(part('val').value)))
    throw new Unconvertible('its template looks up a computed key or a method');
  if (typename === 'Filter' && !FILTERS.has(String(part('name').value)))
    throw new Unconvertible(`its template has the filter ${String(part('name').value)}, which an import does not run`);
  if (typename === 'Symbol') {
    const name = String(node.value);
    if (!/^[\p{L}\p{N}_$]+$/u.test(name) || name in Object.prototype || NOT_VARIABLES.has(name))
      throw new Unconvertible(`its template reads ${name}, which is no variable of a test`);
    if (!own.has(name)) read.add(name);
  }
  const declared = typename === 'For' ? [part('name')] : typename === 'Set' ? (node.targets as Node[]) : [];
  for (const name of declared.flatMap((one) => (one.children as Node[] | undefined) ?? one))
    own.add(String(name.value));
  // A block `set` keeps its body outside its fields.
  const fields = [...new Set([...node.fields, 'body'])].filter((field) => typename !== 'Filter' || field !== 'name');
  for (const inner of fields.flatMap((field) => node[field]) as (Node | undefined)[])
    if (inner?.typename) vet(inner, read, own, loops + Number(typename === 'For'));
}

/** An object in a text is its JSON, not "[object Object]". */
function printable(value: Json): unknown {
  if (Array.isArray(value)) return value.map(printable);
  if (!isJsonObject(value)) return value;
  const copy = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, printable(item)]));
  return Object.defineProperty(copy, 'toString', { value: () => JSON.stringify(value) });
}

const lastLine = (error: unknown) => messageOf(error).trim().split('\n').at(-1)?.trim();

export interface Template {
  variables: string[];
  fill(vars: JsonObject): string;
}

export const isTemplate = (text: string) => /\{[{%#]/.test(text);

const MOST_KEPT = 1000;
const compiled = new Map<string, Template>();

/** A template of promptfoo's. One that is not closed is plain text there too. */
export function templateOf(source: string): Template {
  const isOpen = ['{{ }}', '{% %}', '{# #}'].some(
    (pair) => source.lastIndexOf(pair.slice(0, 2)) > source.lastIndexOf(pair.slice(3)),
  );
  if (!isTemplate(source) || (isOpen && !/\{%-?\s*raw/.test(source))) return { variables: [], fill: () => source };
  const known = compiled.get(source);
  if (known) return known;
  const read = new Set<string>();
  try {
    vet(parser.parse(source), read, new Set(['loop']));
  } catch (error) {
    throw error instanceof Unconvertible ? error : new Unconvertible(`its template is not valid: ${lastLine(error)}`);
  }
  const template = new nunjucks.Template(source, engine);
  const fill = (vars: JsonObject) => {
    try {
      return template.render(printable(vars) as object);
    } catch (error) {
      throw new Unconvertible(`its template cannot be filled in: ${lastLine(error)}`);
    }
  };
  if (compiled.size >= MOST_KEPT) compiled.clear();
  compiled.set(source, { variables: [...read], fill });
  return { variables: [...read], fill };
}
