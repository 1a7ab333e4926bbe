import { isAbsent } from '../../cases/expectation';
import { asText, isJsonObject, type Json } from '../../common/json';
import type { Importer } from '.';
import { type Check, Unconvertible } from './conversion';
import { addChosenModel, addMatchedSample, addSample, idOf, metadataOf, readRows } from './data-set';

const SANDBOX_FIELDS = ['sandbox', 'files', 'setup'];
const letterOf = (index: number) => String.fromCharCode(65 + index);

function withChoices(input: Json, choices: Json[]): Json {
  const listed = choices.map((choice, index) => `${letterOf(index)}) ${asText(choice).trim()}`).join('\n');
  const question = `${listed}\n\nEnd your reply with the line "ANSWER: X", where X is the letter of your choice.`;
  if (!Array.isArray(input)) return `${asText(input)}\n\n${question}`;
  return [...input, { role: 'user', content: question }];
}

function choiceCheck(target: Json | undefined, choices: Json[]): Check {
  const letters = choices.slice(0, 26).map((_, index) => letterOf(index));
  if (typeof target !== 'string' || !letters.includes(target.trim().toUpperCase()))
    throw new Unconvertible('the target is not the letter of one choice');
  const extract = String.raw`(?:ANSWER|[Aa]nswer)\s*:\s*([A-Za-z])\b`;
  return { name: 'choice', grader: { type: 'equals', extract, ignore_case: true } };
}

/** Inspect keeps fields of its own in a message, which a provider would refuse. */
function plainMessage(message: Json): Json {
  if (!isJsonObject(message)) return message;
  return Object.fromEntries(Object.entries(message).filter(([key]) => !['id', 'source', 'metadata'].includes(key)));
}

export const importInspect: Importer = async (path, conversion) => {
  const { id: idColumn = 'id', input: inputColumn = 'input', reference: targetColumn = 'target' } = conversion.options;
  const columns = [inputColumn, idColumn, targetColumn, 'choices', 'metadata', ...SANDBOX_FIELDS];
  for (const [index, { value, file, line }] of (await readRows(path, columns, conversion)).entries()) {
    const id = idOf(value[idColumn], index);
    const sandboxed = SANDBOX_FIELDS.find((field) => !isAbsent(value[field]));
    if (sandboxed) {
      conversion.list('case', sandboxed, 'it needs a sandbox, so it is left out', { file, line, test: id });
      continue;
    }
    const given = value[inputColumn] ?? undefined;
    const input = Array.isArray(given) ? given.map(plainMessage) : given;
    const targets = [value[targetColumn] ?? []].flat().map(asText);
    const sample = {
      id,
      input,
      reference: targets.length > 1 ? targets : targets[0],
      metadata: metadataOf(value.metadata),
    };
    const choices = typeof value.choices === 'string' ? value.choices.split(',') : value.choices;
    if (input === undefined || !Array.isArray(choices) || choices.length === 0) {
      addMatchedSample(conversion, sample, { file, line });
      continue;
    }
    conversion.notes.add('Choices were added to the input, which asks for "ANSWER: X"; that letter is graded.');
    const check = () => choiceCheck(sample.reference, choices);
    addSample(
      conversion,
      { ...sample, input: withChoices(input, choices) },
      { file, line },
      { type: 'choice', make: check },
    );
  }
  addChosenModel(conversion);
};
