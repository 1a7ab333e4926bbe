/** Neumaier's compensated sum: a million thirds add up as exactly as one does. */
export class Sum {
  private rounded = 0;
  private lost = 0;

  add(value: number): void {
    const next = this.rounded + value;
    this.lost += Math.abs(this.rounded) >= Math.abs(value) ? this.rounded - next + value : value - next + this.rounded;
    this.rounded = next;
  }

  get total(): number {
    return Number.isFinite(this.rounded) ? this.rounded + this.lost : this.rounded;
  }
}

/** Unknown as soon as one of the values is. */
export function sumKnown(values: Iterable<number | null>): number | null {
  const sum = new Sum();
  for (const value of values) {
    if (value === null) return null;
    sum.add(value);
  }
  return sum.total;
}
