// Writes the manual's tables and lists of types, keys and routes from their definitions. `--check` only compares.
import { readFileSync, writeFileSync } from 'node:fs';
import { importSource } from './import-source.mjs';

const { PRESETS, FORMATS, neededByDefault, ROUTES } = importSource(
  'src/graders/presets/index.ts',
  'src/report/formats.ts',
  'src/server/access/guard.ts',
  'src/server/routes/index.ts',
);
const suite = JSON.parse(readFileSync('dist/docket.schema.json', 'utf8')).properties;

const MARKED = /(?<=<!-- `npm run type-tables` writes this\. -->\n\n)(?:[|-].*\n)+/g;

const code = (names) => names.map((name) => `\`${name}\``).join(', ');
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(row).join('');
const list = (items) => items.map(([name, text]) => `- ${name}: ${text}\n`).join('');

function typesIn({ additionalProperties: entry }) {
  // A system may also be a matrix, which comes second.
  const { oneOf } = entry.anyOf?.[0] ?? entry;
  return oneOf.map(({ properties: { type, ...keys }, required }) => ({
    name: type.const,
    description: type.description,
    keys,
    required: required.filter((key) => key !== 'type'),
  }));
}

function meaning({ description, enum: choices, default: preset, maximum = Infinity }) {
  const isPlain = typeof preset === 'number' || preset?.length > 0;
  const parts = [
    description.replaceAll('<', '\\<'),
    choices && `One of ${code(choices)}.`,
    isPlain && `Default: ${code([preset].flat())}.`,
    maximum > 1 && maximum < Number.MAX_SAFE_INTEGER && `At most ${maximum.toLocaleString('en')}.`,
  ];
  return parts.filter(Boolean).join(' ');
}

/** Each key once. Where its meaning depends on the type, each meaning names its types. */
function keyList(types, isListed = () => true) {
  const keys = [...new Set(types.flatMap((type) => Object.keys(type.keys)))].filter(isListed).sort();
  const items = keys.flatMap((key) => {
    const takers = types.filter((type) => type.keys[key]);
    const meanings = [...new Set(takers.map((type) => meaning(type.keys[key])))];
    const namesWith = (text) => takers.filter((type) => meaning(type.keys[key]) === text).map(({ name }) => name);
    return meanings.map((text) => [
      code([key]) + (meanings.length > 1 ? ` (${namesWith(text).join(', ')})` : ''),
      text,
    ]);
  });
  return list(items);
}

/** The name, as a link if a heading of the page has it. */
function linked(name, page) {
  const heading = page.match(/(?<=^#+ ).*/gm).find((text) => text.includes(code([name])));
  if (!heading && ['azure', 'bedrock', 'gemini'].includes(name)) return `[${code([name])}](providers.md)`;
  return heading ? `[${code([name])}](#${heading.replaceAll('`', '').replaceAll(' ', '-')})` : code([name]);
}

function graders(page) {
  const common = page.split(/^## /m).find((section) => section.startsWith('Common keys'));
  const isOwn = (key) => !common.includes(`- ${code([key])}: `);
  const types = typesIn(suite.graders);
  const items = types.map(({ name, description, keys }) => {
    const own = Object.keys(keys).filter(isOwn);
    return [`**${code([name])}**`, own.length > 0 ? `${description} Keys: ${code(own)}.` : description];
  });
  return [list(items), keyList(types, isOwn)];
}

function systems(page) {
  const types = typesIn(suite.systems);
  const models = types.filter(({ keys }) => keys.model);
  const isOfEveryModel = (key) => models.every(({ keys }) => keys[key]);
  const withOwnKeys = types.map((type) => {
    const own = Object.entries(type.keys).filter(([key]) => !(models.includes(type) && isOfEveryModel(key)));
    return { ...type, keys: Object.fromEntries(own) };
  });
  const items = withOwnKeys.map(({ name, description, keys, required }) => {
    const optional = Object.keys(keys).filter((key) => !required.includes(key));
    const takes = optional.length > 0 ? ` Also takes ${code(optional)}.` : '';
    return [linked(name, page), `${description} Needs ${code(required)}.${takes}`];
  });
  return [list(items), keyList(models, isOfEveryModel), keyList(withOwnKeys)];
}

const suiteKeys = () => [list(Object.entries(suite).map(([key, schema]) => [code([key]), meaning(schema)]))];

function presets() {
  const rows = Object.entries(PRESETS).map(([name, { rubric, scale, better, needs, hides }]) => [
    `[${code([name])}](../src/graders/presets/${name.replaceAll('_', '-')}.json)`,
    /.*?[.?](?= |$)/.exec(rubric)[0],
    scale ? `${scale.join(' to ')}${better ? `, ${better} is better` : ''}` : 'pass or fail',
    code(needs),
    hides.join(', ').replace('documents', 'fixtures'),
  ]);
  return [table(['preset', 'asks', 'gives', 'needs', 'does not see'], rows)];
}

function formats() {
  const rows = Object.values(FORMATS).map(({ name, extensions, manual }) => [
    code([name]),
    code(extensions.map((extension) => `.${extension}`)),
    manual.for,
    manual.cases,
  ]);
  return [table(['Format', 'Extension', 'For', 'Cases'], rows)];
}

function routes() {
  const items = Object.entries(ROUTES).map(([name, { summary, needs = neededByDefault(name.split(' ')[0]) }]) => [
    code([name]) + (needs === 'viewer' ? '' : ` (${needs})`),
    `${summary}.`,
  ]);
  return [list(items)];
}

const PAGES = { graders, systems, suite: suiteKeys, judges: presets, reports: formats, api: routes };

/** The formatter pads cells. */
const unpadded = (text) => text.replace(/-{3,}/g, '-').replace(/ +/g, ' ');

for (const [name, partsOf] of Object.entries(PAGES)) {
  const file = `docs/${name}.md`;
  const page = readFileSync(file, 'utf8');
  const parts = partsOf(page);
  const written = page.replace(MARKED, () => parts.shift());
  if (parts.length > 0) throw new Error(`${file} lacks the comment that marks the place of a generated part.`);
  if (unpadded(written) === unpadded(page)) continue;
  if (process.argv.includes('--check')) throw new Error(`${file} is out of date. Run: npm run type-tables`);
  writeFileSync(file, written);
}
