import type { JsonObject } from '../../../common/json';
import { type Check, Unconvertible } from '../conversion';

// promptfoo has no kind of assertion that only measures, so people write one that cannot fail.

export const ABOUT_TRACKED =
  'Graders named …_score keep a score and give no verdict, since their assertions could not fail. They have max_drop: false, so a lower mean blocks no run. Higher counts as better, unless you set better: lower.';

/** With a threshold of 0, every score of these passes. A cosine can be lower, and code or `llm-rubric` can still say no. */
export const PASSED_AT_ZERO = /^(g-eval$|classifier$|bleu$|gleu$|rouge-|context-|(answer|conversation)-relevance$)/;

const SAYS_PASS = /\bpass"?: *true\s*[,}]/;
/** As in `"score": 0-2` or `score: <number>`. With a plain number there, the reply is only an example. */
const OPEN_SCORE = /\bscore"?: *(?!\s*\d+(\.\d+)?\s*[,}])\S/;
const ALWAYS = /\balways pass\b/gi;

const unescaped = (prompt: string) => prompt.replace(/\\+"/g, '"').replace(/\\+n/g, '\n');

/** Whether a rubric's prompt, as it is written, shows the judge no reply but a pass. */
export function showsOnlyPass(prompt: string): boolean {
  const text = unescaped(prompt);
  return SAYS_PASS.test(text) && !/false|fail/i.test(text);
}

/** Whether it also leaves no doubt that this is meant: the score is left open, and nothing says what passes. */
export function asksOnlyForScore(prompt: string): boolean {
  const text = unescaped(prompt);
  const rest = text.replace(new RegExp(SAYS_PASS, 'g'), '').replace(ALWAYS, '');
  return showsOnlyPass(prompt) && OPEN_SCORE.test(text) && !/\bpass/i.test(rest);
}

const RANGE = String.raw`(?<![\d.])(-?\d+)(?:\.0)? ?(?:-|–|to|and) ?\+?(\d+)(?:\.0)?(?!\.?\d)`;
const STATES_SCALE = [
  String.raw`\bscore"?: *[<"[(]?[a-z ]*${RANGE}`,
  String.raw`\b(?:scale (?:of|from)|score (?:from|between)) ${RANGE}`,
  `${RANGE} scale`,
].map((source) => new RegExp(source, 'gi'));

/** Each different pair of a lowest and a highest score that a rubric names. */
export function scalesIn(prompt: string): [number, number][] {
  const found = STATES_SCALE.flatMap((pattern) => [...unescaped(prompt).matchAll(pattern)]);
  const scales = found.map(([, lowest, highest]): [number, number] => [Number(lowest), Number(highest)]);
  return [...new Map(scales.filter(([lowest, highest]) => lowest < highest).map((one) => [String(one), one])).values()];
}

function withoutVerdict({ threshold: _threshold, ...grader }: JsonObject): JsonObject {
  return { ...grader, max_drop: false };
}

/** The check as one that keeps its score, and that neither a case nor the gate goes by. */
export function asTracked({ grader, fixed, ...check }: Check): Check {
  if (grader.type === 'pairwise' || grader.categories || grader.preset === 'refusal')
    throw new Unconvertible('its judge gives no score here');
  return { ...check, grader: withoutVerdict(grader), fixed: fixed && withoutVerdict(fixed), isTracked: true };
}
