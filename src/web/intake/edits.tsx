import type { CaseEdits } from '../../app/cases/add';
import { type Json, stringifyJson } from '../../common/json';
import type { NewCase } from '../../server/api-types';
import { structureOf } from '../content/differences';
import { Field, FormDialog } from '../ui/dialog';
import { capitalised, nameOf } from '../words';

const HINTS = {
  input: 'Replace whatever points to a person.',
  turns: 'The conversation, as JSON. Replace whatever points to a person.',
  reference: 'The right answer, where a grader compares with one.',
  must_include: 'Facts that a good reply holds, with ; between them.',
  must_not_contain: 'What a reply may never say, with ; between the items.',
  action: 'Such as answer or handoff, with + between them.',
};

type Name = keyof typeof HINTS;

const NAMES = Object.keys(HINTS) as Name[];

const MASKED = 'If you change this field, it is stored with the marks in [brackets] in place of their matches.';

const isAsked = (name: Name) => name === 'input' || name === 'turns';
const isFree = (name: Name) => isAsked(name) || name === 'reference';

function asTyped(name: Name, value: Json | undefined): string {
  if (value === undefined || typeof value === 'string') return value ?? '';
  return Array.isArray(value) && !isFree(name) ? value.join(name === 'action' ? '+' : '; ') : stringifyJson(value, 2);
}

function asMeant(name: Name, text: string, before: Json | undefined): Json {
  if (!isFree(name) || typeof before === 'string') return text;
  const structure = structureOf(text);
  if (structure === undefined && structureOf(before) !== undefined)
    throw new Error(`${capitalised(name)} is no longer valid JSON.`);
  return structure ?? text;
}

interface Props {
  item: NewCase;
  approve(edits: CaseEdits): Promise<unknown>;
  onClose(): void;
}

/** For a case that still holds something private, or does not yet say what a good answer does. */
export function EditDialog({ item, approve, onClose }: Props) {
  const names = NAMES.filter((name) => name !== ('turns' in item.case ? 'input' : 'turns'));
  // A text area gives every line's end back as \n, which is no edit.
  const untouched = (name: Name) => asTyped(name, item.case[name]).replace(/\r\n?/g, '\n').trim();
  const hintOf = (name: Name) => (item.masked_fields.includes(name) ? `${HINTS[name]} ${MASKED}` : HINTS[name]);
  async function send(field: (name: string) => string) {
    const edited = names.filter((name) => field(name) !== untouched(name));
    await approve(Object.fromEntries(edited.map((name) => [name, asMeant(name, field(name), item.case[name])])));
  }
  return (
    <FormDialog title={`Edit ${item.id}`} submit="Approve with these edits" send={send} onClose={onClose}>
      {names.map((name) => (
        <Field key={name} label={capitalised(nameOf(name))} hint={hintOf(name)}>
          <textarea
            name={name}
            rows={name === 'turns' ? 8 : name === 'input' ? 4 : 1}
            required={isAsked(name)}
            defaultValue={asTyped(name, item.case[name])}
          />
        </Field>
      ))}
    </FormDialog>
  );
}
