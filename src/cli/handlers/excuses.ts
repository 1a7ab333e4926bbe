import { type ExcuseList, listExcuses, quarantine, waive } from '../../client/people/excuses';
import { withdraw } from '../../client/people/withdraw';
import { commandLine } from '../../common/command-line';
import { oneLine } from '../../common/printable';
import { shortHash } from '../../common/words';
import { hanging, type Screen } from '../../report/terminal';
import { stated } from '../../review/fields';
import type { Handler } from '../action';
import { printAnswered } from './answer-text';

interface ExcuseFlags {
  case: string[];
  owner: string;
  expires: string;
}

const optionsOf = <Flags extends ExcuseFlags>(flags: Flags) => ({
  ...flags,
  cases: flags.case,
  by: stated(flags.owner),
});

export const waiveCommand: Handler<ExcuseFlags & { impact: string; controls: string }, [string]> = async (call) =>
  printAnswered(call, await waive(call.workspace, call.args[0], optionsOf(call.flags)));

export const quarantineCommand: Handler<ExcuseFlags & { reason: string }, [string]> = async (call) =>
  printAnswered(call, await quarantine(call.workspace, call.args[0], optionsOf(call.flags)));

interface WithdrawFlags {
  case?: string[];
  as: string;
  note?: string;
}

export const withdrawCommand: Handler<WithdrawFlags, [string, string?]> = async (call) => {
  const { workspace, args, flags } = call;
  const options = { record: args[1], cases: flags.case, by: stated(flags.as), note: flags.note };
  await printAnswered(call, await withdraw(workspace, args[0], options));
};

type Listed = ExcuseList['waivers' | 'quarantines'][number];

function describeExcuse(excuse: Listed, screen: Screen): string[] {
  const { record, owner, expires, state, applied, identity, run } = excuse;
  const { bold, dim, yellow } = screen.colors;
  const states = {
    in_force: `in force until ${expires}`,
    lapsing: yellow(`lapses after ${expires}`),
    lapsed: `lapsed after ${expires}`,
    outdated: 'ended, as the case has changed',
    withdrawn: 'withdrawn',
  };
  const idle = !applied && (state === 'in_force' || state === 'lapsing') ? '; excuses nothing in this run' : '';
  const fields = {
    owner: `${owner} (${identity === 'suite' ? 'listed in the suite' : `given on run ${run}`})`,
    ...('reason' in excuse
      ? { reason: excuse.reason }
      : { graders: excuse.graders.join(', '), impact: excuse.impact, controls: excuse.controls }),
  };
  const kind = 'reason' in excuse ? 'quarantine' : 'waiver';
  return [
    `${bold(oneLine(excuse.case))}  ${kind} ${shortHash(record)}  ${states[state]}${idle}`,
    ...Object.entries(fields).map(([name, text]) => hanging(`  ${dim(name.padEnd(10))}`, oneLine(text), screen, 12)),
    '',
  ];
}

export const waiversCommand: Handler<{ all?: boolean }, [string]> = async ({ workspace, args, flags, answer }) => {
  const list = await listExcuses(workspace, args[0], flags);
  const excuses = [...list.waivers, ...list.quarantines];
  await answer(list, (screen) =>
    excuses.length === 0
      ? [`No waiver or quarantine ${flags.all ? 'was given' : 'holds'} for the cases of run ${list.run}.`]
      : [
          ...excuses.flatMap((excuse) => describeExcuse(excuse, screen)),
          `End one:  ${commandLine('withdraw', list.run, 'RECORD', '--as', 'NAME')}`,
        ],
  );
};
