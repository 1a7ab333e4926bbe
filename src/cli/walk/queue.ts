import type { Waiting } from '../../gate/types';
import type { Hashed } from '../../model/records';

/** One thing that waits for the person, and what they have made of it so far. */
export interface Stop {
  item: Waiting;
  /** Their answers in this walk, as they were committed. */
  given: Hashed[];
  cause?: string;
  note?: string;
}

const keyOf = (item: Waiting) =>
  JSON.stringify(item.kind === 'verdict' ? [item.case, item.grader, item.output_hash] : [item.case]);

/** The stops of a walk, in order, and the person's place among them. */
export class Queue {
  stops: Stop[] = [];
  at = 0;
  private open = new Set<string>();

  get current(): Stop | undefined {
    return this.stops[this.at];
  }

  isOpen = ({ item }: Stop): boolean => this.open.has(keyOf(item));

  /** Takes in what waits now. What others have settled goes, and what an answer has opened stays with its case. */
  update(waiting: Waiting[]): void {
    const { current } = this;
    const now = new Map(waiting.map((item) => [keyOf(item), item]));
    this.open = new Set(now.keys());
    const kept = this.stops.filter((stop) => stop === current || stop.given.length > 0 || this.isOpen(stop));
    for (const stop of kept) {
      stop.item = now.get(keyOf(stop.item)) ?? stop.item;
      now.delete(keyOf(stop.item));
    }
    const added = [...now.values()].map((item): Stop => ({ item, given: [] }));
    const isAlike = ({ item }: Stop) => item.case === current?.item.case;
    this.at = current ? kept.indexOf(current) : 0;
    const end = kept.findIndex((stop, at) => at > this.at && !isAlike(stop));
    const [behind, ahead] = end === -1 ? [kept, []] : [kept.slice(0, end), kept.slice(end)];
    this.stops = [...behind, ...added.filter(isAlike), ...ahead, ...added.filter((stop) => !isAlike(stop))];
  }

  /** After an answer: on to the next stop that is open, or past the end. */
  advance(): void {
    const next = this.stops.findIndex((stop, at) => at > this.at && this.isOpen(stop));
    this.at = next === -1 ? this.stops.length : next;
  }
}
