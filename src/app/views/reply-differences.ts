import { fingerprint } from '../../common/hash';
import { canonicalJson } from '../../common/json';
import type { Reply } from '../../model/response';
import type { SampleEvidence } from '../../report/case-evidence';
import type { CaseView, ContentIds, ReplyPart } from './types';

const PARTS: ReplyPart[] = ['output', 'tool_calls', 'action', 'citations'];

const isSame = (one: unknown, other: unknown) =>
  typeof one === 'string' || typeof other === 'string' ? one === other : canonicalJson(one) === canonicalJson(other);

function differing(before: Reply | undefined, after: Reply): ReplyPart[] {
  const stated = (reply: Reply | undefined, part: ReplyPart) => reply?.[part] ?? (part === 'output' ? null : []);
  return PARTS.filter((part) => !isSame(stated(before, part), stated(after, part)));
}

/** From the samples as they are stored: once they are masked and cut short, different ones can look alike. */
export function replyDifferences(samples: SampleEvidence[]): CaseView['differences'] {
  const answered = samples.filter(({ status }) => status === 'answered');
  return answered.flatMap((after) => {
    const before = answered.find(({ role, repeat }) => role === 'baseline' && repeat === after.repeat);
    if (after.role !== 'candidate' || !before) return [];
    const turns = (after.turns ?? [after]).map((reply, turn) => differing((before.turns ?? [before])[turn], reply));
    return [{ repeat: after.repeat, turns }];
  });
}

/** Numbers, and no hashes: a hash would confirm a guess at what is masked. */
export function contentNumbering(): (sample: SampleEvidence) => ContentIds {
  const ids = new Map<string, number>();
  function idOf(value: unknown): number {
    const key = fingerprint(value === undefined ? [] : [value]);
    if (!ids.has(key)) ids.set(key, ids.size);
    return ids.get(key) as number;
  }
  const callsIn = ({ tool_calls = [] }: Reply) =>
    tool_calls.map((call) => ({ arguments: idOf(call.arguments), whole: idOf(call) }));
  return (sample) => ({
    calls: callsIn(sample),
    inputs: (sample.inputs ?? []).map(idOf),
    turns: (sample.turns ?? []).map((reply) => ({ calls: callsIn(reply), output: idOf(reply.output) })),
    state: idOf(sample.state),
  });
}
