import { changeWords } from '../cases/changes';
import { count, plural, someOf } from '../common/words';
import type { SetStatus } from '../datasets/set-status';
import type { Warning } from '../gate/types';
import type { ModelChange } from './model-changes';

// What a report warns of beyond the gate, from the suite's other runs. None of it bears on the decision.

const MOST_NAMED = 5;

export function modelWarning({ role, against, run, before, now, same_request }: ModelChange): Warning {
  const earlier = `${against === 'release' ? 'release' : 'run'} ${run} was served by ${before.join(', ')}`;
  const asked = same_request ? 'The suite asked for no other model.' : 'The suite now asks for another model.';
  return { code: 'model_changed', message: `The ${role} was served by ${now.join(', ')}, and ${earlier}. ${asked}` };
}

export function editWarnings({ unexplained_edits, unexplained_total }: SetStatus): Warning[] {
  if (unexplained_total === 0) return [];
  const failed = unexplained_edits.filter(({ failed_before }) => failed_before).length;
  const named = unexplained_edits
    .slice(0, MOST_NAMED)
    .map(({ id, change, failed_before }) => `${id} (${changeWords(change)}${failed_before ? ', failed before' : ''})`);
  const grave = failed > 0 ? `, ${count(failed)} of them after failing` : '';
  const edited = `${plural(unexplained_total, 'case')} changed with no reason on record${grave}`;
  return [{ code: 'unexplained_edits', message: `${edited}: ${someOf(named, MOST_NAMED, unexplained_total)}.` }];
}
