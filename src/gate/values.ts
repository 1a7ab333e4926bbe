import type { PerRole, Role } from '../common/role';
import { percentile, type Values } from '../stats/percentile';
import { type Gauge, type Lean, opposite, type Part } from './gauge';
import type { Row } from './rows';
import { Sum } from './sums';

export const P95 = 95;

/** Frequencies are fractions with small denominators; digits past these are rounding. */
const LOSS_DIGITS = 1e9;

/** A metric's value and its denominator. */
export interface Value {
  value: number | null;
  n: number;
  /** Some answer came without it. */
  unreported?: true;
}

/** Adds up parts without keeping them. */
class Total {
  private readonly sum = new Sum();
  private readonly values: Values[] = [];
  private n = 0;
  private unreported = false;

  add(part: Part | null): void {
    if (!part) return;
    if (part.unknown) this.unreported = true;
    if (part.values) this.values.push(part.values);
    this.sum.add(part.sum);
    this.n += part.cases;
  }

  read({ kind }: Gauge): Value {
    const { n } = this;
    const sum = this.sum.total;
    if (this.unreported) return { value: null, n: 0, unreported: true };
    if (n === 0) return { value: null, n };
    if (kind === 'p95') return { value: percentile(this.values, P95).value, n };
    if (kind === 'loss') return { value: Math.round(sum * LOSS_DIGITS) / LOSS_DIGITS + 0, n };
    return { value: kind === 'count' || kind === 'sum' ? sum : sum / n, n };
  }
}

export function valueIn(gauge: Gauge, rows: readonly Row[], role: Role, lean: Lean): Value {
  const total = new Total();
  for (const row of rows) total.add(gauge.part(row, role, lean));
  return total.read(gauge);
}

/** Both roles' values over the complete pairs, and candidate less baseline. The baseline leans against the candidate. */
export function pairedValues(
  gauge: Gauge,
  rows: readonly Row[],
  lean: Lean,
): PerRole<Value> & { difference: number | null } {
  const against = opposite(lean);
  const [before, after] = [new Total(), new Total()];
  for (const row of rows) {
    const first = gauge.part(row, 'baseline', against);
    const second = first && gauge.part(row, 'candidate', lean);
    if (!second) continue;
    before.add(first);
    after.add(second);
  }
  const [baseline, candidate] = [before.read(gauge), after.read(gauge)];
  const difference = baseline.value === null || candidate.value === null ? null : candidate.value - baseline.value;
  return { baseline, candidate, difference };
}
