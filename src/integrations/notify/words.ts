import { count, percent, plural } from '../../common/words';
import { isNoise, isPartial } from '../../report/conclusion';
import { DECISION_WORDS } from '../../report/figures';
import type { DecisionHead } from '../../store/decisions';
import type { Plan } from '../../suite/plan';

/** Such as `PASS on only 12 of 100 cases`: a part of the set always says so. It holds Docket's own words alone. */
export function headline({ dataset }: Plan, { decision, waiting }: Pick<DecisionHead, 'decision' | 'waiting'>): string {
  const { cases, total_cases } = dataset;
  const scope = isPartial({ dataset }) ? `only ${count(cases)} of ${count(total_cases)} cases` : plural(cases, 'case');
  const open = decision === 'awaiting_review' ? `, ${plural(waiting, 'answer')} open` : '';
  return `${DECISION_WORDS[decision]}${isNoise({ dataset }) ? ' (noise only)' : ''} on ${scope}${open}`;
}

export function passRates({ baseline, candidate }: DecisionHead['pass_rate']): string {
  return `Pass rate ${baseline === null ? '' : `${percent(baseline)} → `}${percent(candidate)}`;
}

/** The run's page in the web app, where `DOCKET_ORIGIN` says that there is one. */
export function linkTo(run: string): string | null {
  const origin = URL.parse(process.env.DOCKET_ORIGIN ?? '');
  return origin && /^https?:$/.test(origin.protocol) ? `${origin.origin}/runs/${run}` : null;
}
