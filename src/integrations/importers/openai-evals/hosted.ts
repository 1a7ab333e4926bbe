import { resolve } from 'node:path';
import { isJsonObject, type Json, type JsonObject, jsonLines } from '../../../common/json';
import { valueAt } from '../../../common/path';
import { quoted } from '../../../files/problems';
import { holdsKey } from '../../../systems/written-keys';
import { type Check, type Conversion, type Place, whyUnconvertible } from '../conversion';
import { addChosenModel, readRows } from '../data-set';
import { liquidText } from '../liquid-text';
import { Located } from '../located';
import { criterionCheck, gradedFields } from './criteria';
import { messagesOf, partsOf, pathsIn } from './template';

interface Row {
  item: JsonObject;
  output: Json | undefined;
  place: Place;
}

async function rowsOf(definition: Located, source: Located, to: Conversion): Promise<Row[]> {
  const { data } = to.options;
  const inFile = data && (await readRows(resolve(to.cwd, data), ['item', 'sample'], to));
  const rows = inFile
    ? inFile.map(({ value, file, line }) => new Located(value, file, () => line))
    : source.at('source').at('content').items();
  if (rows.length === 0) definition.complain('this eval holds no rows. Name its JSON Lines file with --data FILE');
  return rows.map((row) => {
    const sample = row.at('sample').value;
    const output = valueAt(sample, 'output_text') ?? valueAt(sample, 'choices.0.message.content');
    const item = row.at('item');
    return { item: isJsonObject(item.value) ? item.value : item.refuse('a set of keys'), output, place: row.place };
  });
}

/** The run's prompt as a template of Docket's, and the fields of an item that it reads. */
function promptOf(messages: Located): { prompt: Json; fields: string[] } | undefined {
  const reference = messages.at('item_reference').text();
  if (!reference && !messages.at('template').isSet) return undefined;
  const listed = reference ? [] : messagesOf(messages.at('template'));
  const paths = reference ? [reference] : listed.flatMap(({ content }) => pathsIn(content));
  const odd = paths.find((path) => !/^item\.[^"]+$/.test(path));
  if (odd) messages.complain(`this prompt reads {{${odd}}}, which is no field of an item`);
  const step = (key: string) =>
    /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : /^\d+$/.test(key) ? `[${key}]` : `["${key}"]`;
  const variable = (path: string) => `{{ input${path.split('.').slice(1).map(step).join('')} }}`;
  const fill = (content: string) =>
    partsOf(content)
      .map((part) => (typeof part === 'string' ? liquidText(part) : variable(part.path)))
      .join('');
  const prompt = reference
    ? variable(reference)
    : listed.map(({ role, content }) => ({ role, content: fill(content) }));
  return { prompt, fields: paths.map((path) => path.split('.')[1] ?? '') };
}

function withoutKeys(params: Located, to: Conversion): JsonObject {
  const kept = Object.entries(params.object()).filter(([name, value]) => {
    if (!holdsKey(value, name)) return true;
    to.list('setting', name, 'it holds a key, and a suite holds none', params.at(name).place);
    return false;
  });
  return Object.fromEntries(kept);
}

export async function importHosted(definition: Located, to: Conversion): Promise<void> {
  const run = to.options.run ? await Located.read(resolve(to.cwd, to.options.run), to.cwd) : definition;
  const source = run.at('data_source').isSet || run === definition ? run.at('data_source') : run;
  const rows = await rowsOf(definition, source, to);
  const criteria = definition.at('testing_criteria').items();
  let prompt: ReturnType<typeof promptOf>;
  try {
    prompt = promptOf(source.at('input_messages'));
  } catch (error) {
    source.at('input_messages').complain(whyUnconvertible(error));
  }
  // No system may see what the criteria compare its answer with.
  const isGraded = gradedFields(criteria);
  const isInput = (field: string) => (prompt ? prompt.fields.includes(field) : !isGraded(field));

  const recorded: JsonObject[] = [];
  for (const [index, { item, output, place }] of rows.entries()) {
    const id = `item-${index + 1}`;
    const checks = criteria.flatMap((criterion): Check[] => {
      try {
        return [criterionCheck(criterion, item, to)];
      } catch (error) {
        const type = criterion.at('type').text() ?? 'untyped';
        to.lose(type, whyUnconvertible(error), { ...criterion.place, test: id }, criterion.at('name').text());
        return [];
      }
    });
    to.converted += checks.length;
    const input = Object.fromEntries(Object.entries(item).filter(([field]) => isInput(field)));
    to.addCase({ id, input, metadata: {}, checks }, place);
    if (output !== undefined) recorded.push({ id, output });
  }

  if (recorded.length > 0) {
    to.files['recorded.jsonl'] = jsonLines(recorded);
    to.addSystem('recorded', () => ({ type: 'recorded', file: 'recorded.jsonl' }));
  }
  const model = source.at('model').text();
  const params = source.at('sampling_params');
  const api: JsonObject = source.at('type').value === 'responses' ? { api: 'responses' } : {};
  if (prompt) {
    const system = model ? { type: 'openai', model, ...api } : to.chosenModel();
    const keys = { ...system, prompt: prompt.prompt, ...(params.isSet && { params: withoutKeys(params, to) }) };
    to.addSystem(system.model, () => keys);
  } else if (recorded.length === 0 || to.options.model) {
    // Code can read a field without naming it, so the user is shown what is left.
    const fields = [...new Set(rows.flatMap(({ item }) => Object.keys(item)))].filter(isInput);
    to.notes.add(
      `With no run (--run FILE) there is no prompt, so the model gets the fields that no check names, as JSON: ${fields.map(quoted).join(', ') || 'there are none'}.`,
    );
    addChosenModel(to);
  }
  const name = definition.at('name').text();
  if (name) to.settings.description = name;
}
