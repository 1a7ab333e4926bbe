import type { Comment } from './types';

export type CommentAnswer = { cases: string[]; note: string; line: number } & (
  | { answer: 'accept' | 'reject' }
  | { verdict: 'pass' | 'fail'; grader: string }
);

/** Reads `/docket accept RUN CASE…` and its kin from the lines that a comment begins with. The rest is the note. */
export function answersIn({ body }: Pick<Comment, 'body'>, run: string): CommentAnswer[] {
  const lines = body
    .trim()
    .split(/\r?\n/)
    .map((line) => line.trim());
  const end = lines.findIndex((line) => !line.startsWith('/docket '));
  const note = end < 0 ? '' : lines.slice(end).join('\n').trim();
  return lines.slice(0, end < 0 ? undefined : end).flatMap((text, at): CommentAnswer[] => {
    const words = [...text.matchAll(/"([^"]*)"|`([^`]*)`|(\S+)/g)].map(([, a, b, c]) => a ?? b ?? c ?? '');
    const [, word, named, ...rest] = words;
    if (named !== run) return [];
    if (word === 'accept' || word === 'reject') return [{ answer: word, cases: rest, note, line: at + 1 }];
    const [grader = '', ...cases] = rest;
    return word === 'pass' || word === 'fail' ? [{ verdict: word, grader, cases, note, line: at + 1 }] : [];
  });
}
