import { readSealStatus } from '../../decisions/seal-status';
import { newestDelivery, openDelivery } from '../../store/deliveries';
import type { StoredRun } from '../../store/runs';
import type { Db } from '../../store/store';
import { markOf, type Target, targetsOf, untoldDecisions } from './targets';

export interface TargetState extends Target {
  /** `superseded`: a newer run speaks for the commit or the pull request. */
  state: 'told' | 'owed' | 'superseded';
  attempts: number;
  /** Why the last attempt failed. */
  error: string | null;
}

export async function targetStates(db: Db, run: StoredRun, now: Date): Promise<TargetState[]> {
  const states: TargetState[] = [];
  for (const target of targetsOf(run.plan)) {
    await openDelivery(db, run, target.name, target.place);
    const { id, told, attempts, error } = await newestDelivery(db, target.place);
    const owed = target.webhook
      ? (await untoldDecisions(db, run, target.webhook, told)).length > 0
      : told !== markOf(await readSealStatus(db, run, now));
    states.push({ ...target, state: id !== run.id ? 'superseded' : owed ? 'owed' : 'told', attempts, error });
  }
  return states;
}

export const isOwed = ({ state }: TargetState) => state === 'owed';
