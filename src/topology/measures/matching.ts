/** What the distances between diagrams share. */
import type { Diagram } from '../diagram.js';

export interface DiagramDistance {
  /** The cost of the best matching that was found. */
  distance: number;
  /** The true distance is at most this much less. */
  errorBound: number;
}

/** Once a distance has searched a tree this many times, it ends its round and gives its bound. */
export const SEARCH_BUDGET = 3e6;

export function finiteBars(diagram: Diagram): Diagram {
  return diagram.filter((_, at) => diagram[at | 1] < Infinity && diagram[at | 1] > diagram[at & ~1]);
}

/** Bars that never die match only each other, in order of birth. Returns nothing if their numbers differ. */
export function unendingGaps(first: Diagram, second: Diagram): number[] | undefined {
  const [own, other] = [first, second].map((bars) =>
    bars.filter((_, at) => at % 2 === 0 && bars[at + 1] === Infinity).sort(),
  );
  return own.length === other.length ? Array.from(own, (birth, bar) => Math.abs(birth - other[bar])) : undefined;
}
