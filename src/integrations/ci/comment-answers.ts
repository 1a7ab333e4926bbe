import type { Comment } from './types';

export type CommentAnswer = { cases: string[]; note: string; line: number } & (
  | { answer: 'accept' | 'reject' }
  | { verdict: 'pass' | 'fail'; grader: string }
);

/** `/docket accept RUN --suite-changes`. A forge's editor may turn the two hyphens into a dash. */
export const isOnSuite = ({ cases }: CommentAnswer) =>
  cases.length === 1 && /^(--|[–—])suite-changes$/.test(cases[0] ?? '');

/** A rejection or a failing verdict, which can let nothing through. */
export const objects = (said: CommentAnswer) => ('answer' in said ? said.answer === 'reject' : said.verdict === 'fail');

/** The words of each `/docket` line that a comment begins with. The rest is the note. */
function commandsIn({ body }: Pick<Comment, 'body'>): { commands: string[][]; note: string } {
  const lines = body
    .trim()
    .split(/\r?\n/)
    .map((line) => line.trim());
  const end = lines.findIndex((line) => !line.startsWith('/docket '));
  const commands = lines
    .slice(0, end < 0 ? undefined : end)
    .map((text) => [...text.matchAll(/"([^"]*)"|`([^`]*)`|(\S+)/g)].map(([, a, b, c]) => a ?? b ?? c ?? ''));
  return { commands, note: end < 0 ? '' : lines.slice(end).join('\n').trim() };
}

export const runsNamedIn = (comment: Pick<Comment, 'body'>) =>
  new Set(commandsIn(comment).commands.flatMap(([, , run]) => run ?? []));

/** Reads `/docket accept RUN CASE…` and its kin. */
export function answersIn(comment: Pick<Comment, 'body'>, run: string): CommentAnswer[] {
  const { commands, note } = commandsIn(comment);
  return commands.flatMap(([, word, named, ...rest], at): CommentAnswer[] => {
    if (named !== run) return [];
    if (word === 'accept' || word === 'reject') return [{ answer: word, cases: rest, note, line: at + 1 }];
    const [grader = '', ...cases] = rest;
    return word === 'pass' || word === 'fail' ? [{ verdict: word, grader, cases, note, line: at + 1 }] : [];
  });
}
