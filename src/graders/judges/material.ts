import { turnCount } from '../../cases/inputs';
import { sha256 } from '../../common/hash';
import { asText, type Json } from '../../common/json';
import type { PreparedFixture } from '../../systems/types';
import { SampleView } from '../reading/view';
import type { Subject } from '../types';

/** One piece of what a judge reads. `tag` is Docket's own word, never a user's. */
export type Section = [tag: string, content: Json | undefined];

/** The tags end in a hash of all that they hold, so no text can hold the tag that would close its fence. */
export function fence(sections: Section[]): string {
  const texts = sections.flatMap(([tag, content]) => (content === undefined ? [] : [{ tag, text: asText(content) }]));
  const code = sha256(JSON.stringify(texts)).slice(0, 16);
  return texts.map(({ tag, text }) => `<${tag}-${code}>\n${text}\n</${tag}-${code}>`).join('\n\n');
}

/** The input; in a conversation, all that was said before the graded reply. */
export function inputSections({ case: testCase, answer }: Subject, turn: number): Section[] {
  if (turnCount(testCase) === 1 || !Array.isArray(testCase.input)) return [['input', testCase.input]];
  return testCase.input.slice(0, turn + 1).flatMap((said, at): Section[] => {
    if (at === turn) return [['input', said]];
    return [
      ['earlier_input', said],
      ['earlier_reply', answer.turns?.[at]?.output],
    ];
  });
}

export function documentSections({ fixtures }: Subject): Section[] {
  return Object.values(fixtures).map(({ name, prepared }) => [
    'document',
    prepared === undefined ? undefined : `${name}\n\n${asText(prepared)}`,
  ]);
}

/** Fixtures that have no prepared form go to the judge as files. */
export function filesOf({ fixtures }: Subject): PreparedFixture[] {
  return Object.values(fixtures).filter(({ prepared }) => prepared === undefined);
}

export function retrievedIn(subject: Subject, turn: number): Json[] | undefined {
  return new SampleView(subject.case, subject.answer).reply(turn).retrieved;
}

export function passageSections(retrieved: Json[] = []): Section[] {
  return retrieved.map((passage) => ['retrieved_passage', passage]);
}

/** All that a judge is given about one output. */
export function materialOf(subject: Subject, turn: number, reference: Json | undefined, output: Json): Section[] {
  return [
    ...inputSections(subject, turn),
    ...documentSections(subject),
    ...passageSections(retrievedIn(subject, turn)),
    ['reference', reference],
    ['output', output],
  ];
}
