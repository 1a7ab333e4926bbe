import { NotReleasedError } from '../../../app/errors';
import { release } from '../../../app/people/release';
import { outlook } from '../../../app/people/waiting';
import { oneLine } from '../../../common/printable';
import { plural } from '../../../common/words';
import { shortSeal } from '../../../gate/seal/short-seal';
import { stated } from '../../../review/fields';
import type { Handler } from '../../action';
import { DECISION_STATUS, STATUS } from '../../status';
import { statusLines } from './answer-text';

export const releaseCommand: Handler<{ as?: string }, [string]> = async ({ workspace, args: [id], flags, answer }) => {
  try {
    const { run, record, replaces } = await release(workspace, id, {
      by: flags.as === undefined ? null : stated(flags.as),
    });
    const { suite, systems } = run.plan;
    const fixes = record.fixed.length > 0 ? ` It fixed ${plural(record.fixed.length, 'case')}.` : '';
    const seal = { hash: record.decision };
    await answer({ run: run.id, decision: 'pass', seal, released: true, replaces, record }, ({ colors }) => [
      `${colors.bold(colors.green('RELEASED'))}  run ${run.id}.${fixes}`,
      colors.dim(`seal ${shortSeal(seal.hash)}`),
      oneLine(
        `Its candidate, ${systems.candidate.name}, is now the released baseline of ${suite.name}` +
          `${replaces === null ? '' : `, in place of run ${replaces}`}.`,
      ),
    ]);
    return STATUS.ok;
  } catch (error) {
    if (!(error instanceof NotReleasedError)) throw error;
    const now = await outlook(workspace, error.run);
    await answer({ ...now, released: false }, (screen) => [...statusLines(now, screen), 'It is not released.']);
    return DECISION_STATUS[error.decision];
  }
};
