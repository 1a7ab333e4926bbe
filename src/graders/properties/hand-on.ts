import type { Case } from '../../model/case';
import type { SampleView } from '../reading/view';
import { type Delegation, type OpenItem, quote, type VerdictDraft } from '../verdict-draft';
import { inTurn } from './expectations';

/** Who takes what code cannot decide. The judge goes first: a person named beside it gives a verdict anyway. */
export function helperOf({ helpers = [] }: Case): 'judge' | 'human' | undefined {
  return helpers.includes('judge') ? 'judge' : helpers[0];
}

export function describeItems(items: Omit<OpenItem, 'kind'>[], testCase: Case): string {
  return items.map(({ text, turn }) => quote(text) + inTurn(testCase, turn)).join(', ');
}

const ASKED_OF_A_PERSON = {
  fact: 'whether the reply states',
  action: 'whether the reply takes the action',
  rubric: 'whether the reply meets',
};

/** Items of one kind that code could not decide, for the judge or a person. */
export function handOn(
  kind: OpenItem['kind'],
  open: Omit<OpenItem, 'kind'>[],
  view: SampleView,
): VerdictDraft | Delegation {
  const turn = open[0]?.turn ?? view.lastTurn;
  const seen = { expected: open.map(({ text }) => text), actual: view.reply(turn).output };
  if (helperOf(view.case) !== 'human') return { ...seen, turn, items: open.map((item) => ({ ...item, kind })) };
  const reason = `A person must say ${ASKED_OF_A_PERSON[kind]} ${describeItems(open, view.case)}.`;
  return { verdict: 'pending', by: 'human', reason, ...seen };
}
