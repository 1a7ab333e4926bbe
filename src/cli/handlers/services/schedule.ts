import {
  changeSchedule,
  createSchedule,
  listSchedules,
  type ScheduleChange,
  type ScheduleOptions,
} from '../../../app/schedules/schedule';
import type { ScheduleView } from '../../../app/schedules/view';
import { oneLine } from '../../../common/printable';
import { sealedWords } from '../../../report/conclusion';
import { minute } from '../../../report/figures';
import { clip, columns, inDecisionColor, type Screen } from '../../../report/terminal';
import type { Handler } from '../../action';

const nextTime = ({ paused, next_at }: ScheduleView) => (paused ? 'paused' : next_at ? minute(next_at) : 'never');

function troubles({ name, suite, queue, served, failure }: ScheduleView): string[] {
  const lines = [
    failure && `${name} could not start its last run: ${failure}`,
    !served && `No worker serves ${suite} for ${name}. In the suite's folder, start: docket worker --queue ${queue}`,
  ];
  return lines.flatMap((line) => (line ? oneLine(line) : []));
}

const nextRun = (view: ScheduleView) => (view.paused ? 'It is paused.' : `Next run: ${nextTime(view)} UTC.`);

export const createCommand: Handler<ScheduleOptions, [string, string?]> = async ({
  workspace,
  args,
  flags,
  answer,
}) => {
  const [name, suite] = args;
  const view = await createSchedule(workspace, { ...flags, name, suite });
  await answer(view, () => [
    oneLine(`Schedule ${name} runs ${view.suite} against its release: ${view.when}. ${nextRun(view)}`),
    ...troubles(view),
  ]);
};

function row(view: ScheduleView, screen: Screen): string[] {
  const { last_run: last } = view;
  const run = last?.run ?? '';
  const decided = last?.decision && { ...last, decision: last.decision };
  const outcome = decided ? inDecisionColor(decided, sealedWords(decided).toLowerCase(), screen) : run && 'working';
  return [view.name, clip(oneLine(view.suite), 24), view.queue, oneLine(view.when), nextTime(view), run, outcome];
}

export const listCommand: Handler<object> = async ({ workspace, answer }) => {
  const schedules = await listSchedules(workspace);
  await answer({ schedules }, (screen) => {
    if (schedules.length === 0) return ['No schedules yet. `docket schedule create` makes one.'];
    const header = ['schedule', 'suite', 'queue', 'when', 'next (UTC)', 'last run', 'decision'].map(screen.colors.dim);
    return [...columns([header, ...schedules.map((view) => row(view, screen))]), ...schedules.flatMap(troubles)];
  });
};

const DONE: Record<ScheduleChange, (view: ScheduleView) => string[]> = {
  pause: ({ name }) => [`Schedule ${name} is paused. Runs that have started go on.`],
  unpause: (view) => [`Schedule ${view.name} goes on. ${nextRun(view)}`, ...troubles(view)],
  trigger: (view) => [
    `Schedule ${view.name} starts a run now. See it with: docket runs`,
    ...troubles({ ...view, failure: null }),
  ],
  remove: ({ name }) => [`Schedule ${name} is removed. Its runs stay.`],
};

export const changeCommand =
  (change: ScheduleChange): Handler<object, [string]> =>
  async ({ workspace, args: [name], answer }) => {
    const view = await changeSchedule(workspace, name, change);
    await answer(change === 'remove' ? { name, removed: true } : view, () => DONE[change](view));
  };
