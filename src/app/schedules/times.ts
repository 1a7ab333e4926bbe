import type { ScheduleSpec } from '@temporalio/client';
import { IANAZone } from 'luxon';
import { InputError } from '../../common/errors';
import { durationMs } from '../../gate/rules/limits';

const SHORTEST_MS = 60_000;

export interface Times {
  /** Five fields, or a word such as `@daily`. */
  cron?: string;
  /** The zone that `cron` is read in. Default: UTC. */
  timezone?: string;
  /** A duration, such as `6h`. */
  every?: string;
}

/** The times in Temporal's form, and in words. */
export function readTimes({ cron, every, timezone }: Times): { spec: ScheduleSpec; when: string } {
  if (every !== undefined && cron === undefined) {
    const length = durationMs(every);
    if (length === null || length < SHORTEST_MS) {
      throw new InputError('--every takes a duration of a minute or more, such as 6h or 1d.');
    }
    if (timezone !== undefined) throw new InputError('--timezone goes with --cron.');
    return { spec: { intervals: [{ every: length }] }, when: `every ${every}` };
  }
  if (cron === undefined || every !== undefined) {
    throw new InputError('Say when, with either --every 1d or --cron "0 3 * * *".');
  }
  // Temporal would read a sixth field as the year, where other tools read seconds first.
  const fields = cron.trim().split(/\s+/);
  if (fields.length !== 5 && !/^@(hourly|daily|weekly|monthly|yearly)$/.test(cron.trim())) {
    throw new InputError('--cron takes five fields in quotes, such as "0 3 * * *": minute, hour, day, month, weekday.');
  }
  if (timezone !== undefined && !IANAZone.isValidZone(timezone)) {
    throw new InputError(`${JSON.stringify(timezone)} is not a time zone. Use a name such as Europe/Berlin.`);
  }
  const expression = fields.join(' ');
  return { spec: { cronExpressions: [expression], timezone }, when: `${expression} (${timezone ?? 'UTC'})` };
}
