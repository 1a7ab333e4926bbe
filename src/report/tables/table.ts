import { count } from '../../common/words';
import type { MetricInfo } from '../../compare/metrics/catalogue';
import type { MetricResult, MetricValue, Paired } from '../../compare/types';
import { FINDING_WORDS, inUnit, points } from '../figures';

export type Tone = 'good' | 'bad' | 'caution';

/** Plain text, which each format escapes. `detail` is said more quietly. */
export type Cell = string | { text: string; detail?: string | string[]; tone?: Tone };

export const detailsOf = (cell: Cell) => (typeof cell === 'string' ? [] : [cell.detail ?? []].flat().filter(Boolean));

export interface Column {
  title: string;
  figures?: true;
}

/** A share, or a pass rate's move from the baseline to the candidate. */
export type Plot = { share: number } | { from: number | null; to: number | null };

/** A part of the report that Markdown and HTML share. */
export interface Table {
  title: string;
  /** How to read it, for someone new to evaluations. */
  lead?: string;
  columns: Column[];
  /** Most important first, since a format may show only some. */
  rows: Cell[][];
  /** How many rows there are, when `rows` has only the first. */
  total?: number;
  /** One for each row, for a format that draws. */
  plots?: Plot[];
}

/** No format shows more, so no more are put into words. */
const MOST_ROWS = 500;

export const words = (...titles: string[]): Column[] => titles.map((title) => ({ title }));

export const figures = (...titles: string[]): Column[] => titles.map((title) => ({ title, figures: true }));

export function rowsOf<Item>(
  items: Item[],
  row: (item: Item) => Cell[],
  plot?: (item: Item) => Plot,
): Pick<Table, 'rows' | 'total' | 'plots'> {
  const first = items.slice(0, MOST_ROWS);
  return { rows: first.map(row), total: items.length, plots: plot && first.map(plot) };
}

/** Leaves out the columns that compare, for a run without a baseline. */
export function without(titles: string[], table: Table): Table {
  const kept = (_: unknown, index: number) => !titles.includes(table.columns[index]?.title ?? '');
  return { ...table, columns: table.columns.filter(kept), rows: table.rows.map((row) => row.filter(kept)) };
}

/** A figure never stands without its denominator. */
export function measured(metric: MetricValue | null | undefined, unit: MetricInfo['unit']): Cell {
  if (!metric) return '–';
  const { value, n, interval, note } = metric;
  if (value === null) return { text: 'unknown', detail: note };
  const range = interval?.map((end) => inUnit(end, unit)).join(' to ') ?? '';
  return { text: inUnit(value, unit), detail: [`n = ${count(n)}`, range] };
}

/** Beside a baseline, the change carries the interval, and n is left out where it is the row's count of `cases`. */
export function passRates(rates: MetricResult | undefined, compared: boolean, cases?: number): Cell[] {
  return [rates?.baseline, rates?.candidate].map((rate) => {
    if (!rate || !compared) return measured(rate, 'share');
    return rate.n === cases ? inUnit(rate.value, 'share') : measured({ ...rate, interval: null }, 'share');
  });
}

export const move = (rates: MetricResult | undefined): Plot => ({
  from: rates?.baseline?.value ?? null,
  to: rates?.candidate.value ?? null,
});

export function finding({ difference, interval, finding: found }: Paired): Cell {
  if (difference === null) return '–';
  if (found === 'no_case_changed') return 'none';
  const tone = found === 'better' ? 'good' : found === 'worse' ? 'bad' : undefined;
  const range = interval ? `${points(interval[0])} to ${points(interval[1])}` : '';
  return { text: `${points(difference)} points`, detail: [FINDING_WORDS[found], range], tone };
}

export const flipCounts = ({ fixed, regressed }: Paired): Cell[] => [
  count(fixed),
  { text: count(regressed), tone: regressed > 0 ? 'bad' : undefined },
];
