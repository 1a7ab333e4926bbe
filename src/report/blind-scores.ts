import { ownOf } from '../common/collections';
import type { MetricValue, ScoreChange, ScoreResult } from '../compare/types';
import type { Evaluation, RuleResult } from '../gate/types';
import { ruleMessage, worseMessage } from '../gate/wording/reasons';
import { WITHHELD_REASON, type Withheld } from './blind-votes';

// Every other case's score can be read, so a mean or a histogram gives away the one under a vote as surely as a list does.

export const gradersIn = (withheld: Withheld) => new Set([...withheld.values()].flat());

type Rule = Pick<RuleResult, 'metric' | 'scope' | 'value' | 'baseline' | 'interval' | 'p_value' | 'capped' | 'cases'>;

/** The rule itself, unless it tests the score of one of these graders. */
export function withholdRule<One extends Rule>(rule: One, graders: Set<string>): One {
  const { metric, scope } = rule;
  if ((metric !== 'score' && metric !== 'max_drop') || !scope.grader || !graders.has(scope.grader)) return rule;
  return {
    ...rule,
    value: null,
    baseline: null,
    interval: null,
    ...('p_value' in rule && { p_value: null }),
    ...(rule.capped && { capped: undefined }),
    cases: [],
  };
}

const unknown = ({ n }: MetricValue): MetricValue => ({ value: null, n, interval: null, note: WITHHELD_REASON });

const withoutMeans = ({ baseline, candidate }: ScoreChange): ScoreChange => ({
  baseline: baseline && unknown(baseline),
  candidate: unknown(candidate),
  ...{ difference: null, interval: null, p_value: null, finding: 'not_tested', note: WITHHELD_REASON },
});

const withoutScores = (score: ScoreResult): ScoreResult => ({
  ...withoutMeans(score),
  ...{ better: score.better, scale: score.scale, worsened: [], improved: [], distribution: null },
});

/** Without any figure of the scores of a judge that is under a blind vote. What the gate decided stays. */
export function withholdScores<Figures extends Evaluation>(evaluation: Figures, withheld: Withheld): Figures {
  const graders = new Set([...gradersIn(withheld)].filter((name) => ownOf(evaluation.graders, name)?.score));
  if (graders.size === 0) return evaluation;

  const hiding = <Score, Result extends { score?: Score }>(
    all: Record<string, Result>,
    hide: (score: Score) => Score,
  ) =>
    Object.fromEntries(
      Object.entries(all).map(([name, one]) => [
        name,
        one.score && graders.has(name) ? { ...one, score: hide(one.score) } : one,
      ]),
    );
  const reworded = new Map<string, string>();
  function rule(shown: RuleResult): RuleResult {
    const hidden = withholdRule(shown, graders);
    if (hidden !== shown) for (const say of [ruleMessage, worseMessage]) reworded.set(say(shown), say(hidden));
    return hidden;
  }
  const rules = { rules: evaluation.rules.map(rule), score_drops: evaluation.score_drops.map(rule) };
  const isShown = (id: string) => !withheld.get(id)?.some((name) => graders.has(name));
  function told<Said extends { message: string; cases?: string[] }>(said: Said): Said {
    const message = reworded.get(said.message);
    return message ? { ...said, message, cases: said.cases?.filter(isShown) } : said;
  }
  return {
    ...evaluation,
    ...rules,
    reasons: evaluation.reasons.map(told),
    warnings: evaluation.warnings.map(told),
    blocking_cases: evaluation.blocking_cases.filter(isShown),
    graders: hiding(evaluation.graders, withoutScores),
    slices: evaluation.slices.map((slice) => ({ ...slice, graders: hiding(slice.graders, withoutMeans) })),
  };
}
