import { InputError } from '../common/errors';
import type { GraderInfo } from '../model/verdict';

export interface Cause {
  /** What is stored, and what reports count by. */
  cause: string;
  /** A `stage` is the first step of a pipeline that went wrong. */
  kind: 'cause' | 'stage';
  meaning: string;
}

/** It puts the case in the calibration backlog. */
const GRADER_WRONG = 'grader wrong';

const MEANINGS = {
  'retrieval missed': 'The search did not find the page that holds the answer.',
  'retrieved but ignored': 'The search found the page, and the answer does not follow it.',
  'source wrong': 'The source is wrong or out of date.',
  'prompt unclear': 'The instructions allow this answer.',
  'policy gap': 'Nobody has decided what should happen here.',
  'case wrong': 'The case expects the wrong thing.',
  [GRADER_WRONG]: 'The grader misjudged this output.',
};

const USUAL_STAGES = [
  'ocr',
  'document classification',
  'prompt interpretation',
  'number normalization',
  'schema parsing',
  'post-processing',
];

const spelling = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '')
    .replace('isation', 'ization');

const asStage = (cause: string): Cause => ({ cause, kind: 'stage', meaning: 'This step was the first to go wrong.' });

/** The causes to choose from: the fixed ones, the stages that a suite's graders name, and then the usual stages. */
export function causesFor(graders: Record<string, Pick<GraderInfo, 'stage'>> = {}): Cause[] {
  const all = [
    ...Object.entries(MEANINGS).map(([cause, meaning]): Cause => ({ cause, kind: 'cause', meaning })),
    ...Object.values(graders).flatMap(({ stage }) => (stage === undefined ? [] : [asStage(stage)])),
    ...USUAL_STAGES.map(asStage),
  ];
  return all.filter((one, at) => all.findIndex(({ cause }) => spelling(cause) === spelling(one.cause)) === at);
}

/** The one spelling of a cause as a person typed it, so that `Grader_wrong` and `grader wrong` are counted together. */
export function readCause(typed: string | undefined, graders: Parameters<typeof causesFor>[0]): string | undefined {
  if (typed === undefined || typed.trim() === '') return undefined;
  const causes = causesFor(graders);
  const found = causes.find(({ cause }) => spelling(cause) === spelling(typed));
  if (found) return found.cause;
  const listed = (kind: Cause['kind']) => causes.flatMap((one) => (one.kind === kind ? [one.cause] : [])).join(', ');
  throw new InputError(
    `${JSON.stringify(typed.slice(0, 80))} is not a cause. Other words belong in the note.\n` +
      `Causes: ${listed('cause')}.\nStages: ${listed('stage')}.`,
  );
}
