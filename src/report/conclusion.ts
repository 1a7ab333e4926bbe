import { count } from '../common/words';
import type { Decision } from '../gate/types';
import type { Plan } from '../suite/plan';
import { DECISION_WORDS } from './figures';

export interface Decided {
  decision: Decision;
  /** Why no sealed decision that still stands says so. */
  stale: string | null;
  dataset: Plan['dataset'];
}

export interface Conclusion {
  may_ship: boolean;
  /** Chooses the sign and the colour. `limited` is a pass on which nothing may ship. */
  kind: Decision | 'limited';
  /** Why the decision is not one about the whole change as of now, such as `only 5 of 20 cases`. */
  limit: string | null;
  /** What it means for the release, as a sentence. */
  meaning: string;
}

const MEANINGS: Record<Decision, string> = {
  pass: 'This change may ship.',
  blocked: 'This change must not ship.',
  awaiting_review: 'This change may not ship until a person has answered.',
  inconclusive: 'The evidence does not settle whether this change may ship.',
};

export const isPartial = ({ dataset }: Pick<Decided, 'dataset'>) => dataset.cases < dataset.total_cases;

export const isNoise = ({ dataset }: Pick<Decided, 'dataset'>) => dataset.tier === 'noise';

function limitsOf(decided: Decided, staleWord: string): [limit: string, meaning: string][] {
  const { decision, stale, dataset } = decided;
  const part = `${count(dataset.cases)} of ${count(dataset.total_cases)} cases`;
  const limits: [string, string][] = [];
  if (isNoise(decided))
    limits.push(['noise only', 'This run only measures noise, and decides nothing about a change.']);
  if (decision !== 'pass') return limits;
  if (isPartial(decided))
    limits.push([`only ${part}`, `This is a part of the set, ${part}. A release needs the whole.`]);
  if (stale !== null) limits.push([staleWord, 'This change may not ship until the run is decided again and sealed.']);
  return limits;
}

/** The one place that says whether a change may ship: only on a sealed pass of the whole set, which still stands. */
export function conclusionOf(decided: Decided, staleWord = 'not sealed'): Conclusion {
  const { decision } = decided;
  const limits = limitsOf(decided, staleWord);
  const kind = decision === 'pass' && limits.length > 0 ? 'limited' : decision;
  const limit = limits.map(([words]) => words).join(', ') || null;
  return { may_ship: kind === 'pass', kind, limit, meaning: limits[0]?.[1] ?? MEANINGS[decision] };
}

/** Such as `BLOCKED`, or `PASS (only 5 of 20 cases)`. */
export function decisionWords(decided: Decided, staleWord = 'not sealed'): string {
  const limit = conclusionOf(decided, staleWord).limit ?? (decided.stale === null ? null : staleWord);
  return DECISION_WORDS[decided.decision] + (limit ? ` (${limit})` : '');
}

/** For a decision that was sealed, and that `stale` has overtaken since. */
export const sealedWords = (decided: Decided) => decisionWords(decided, 'stale');
