/** Measures how far a cloud's longest loops are ahead of the rest. Lengths are in mean distances. */
import { range } from '../../core/arrays.js';
import { barsOf, type Complex, type Diagram } from '../../topology/diagram.js';
import type { Metric } from '../../topology/metric.js';
import type { LoopView } from '../details.js';
import { LONE_RATIO } from '../limits.js';

const MOST_LOOPS = 3;

export interface Bar {
  birth: number;
  death: number;
}

interface Rule {
  /** This is added to the next loop's length, which steadies the ratio where that loop is short by chance. */
  floor: number;
  threshold: number;
}

/** These were tuned on the bank of controls, with other seeds than the benchmarks use. */
export const LEAD_RULES: Record<Complex, Record<LoopView, Rule>> = {
  rips: {
    states: { floor: 0.2, threshold: 0.75 },
    denoised: { floor: 0.2, threshold: 1.1 },
    directions: { floor: 0.05, threshold: 2 },
  },
  alpha: {
    states: { floor: 0.2, threshold: 0.8 },
    denoised: { floor: 0.2, threshold: 1.1 },
    directions: { floor: 0.02, threshold: 1.8 },
  },
};
/** Chance seldom makes several long loops, so they need only this share of the threshold. */
const OF_SEVERAL = 0.8;
/** With a floor, long loops would pass the threshold even beside others as long. A sparse torus has a long third by chance. */
const LEAST_DROPS = [1.25, 1.25, 2];
/** A loop's closing gap must be under these shares of its birth and of its length. */
const WIDEST_GAP = { ofBirth: 0.35, ofLength: 0.25 };
/** Rays leave wide gaps between their directions, so with this many points a loop of those need only outlast its gap. */
const FEWEST_IN_RAYS = 80;

/** A loop takes this many places, and each further loop a few more. Three classes, or two crossed factors, make a loop of fewer. */
const PLACES = { first: 7, further: 3 };

export function lengthOf({ birth, death }: Bar): number {
  return death - birth;
}

/** Gives one more than can stand out, longest first. Those that the cloud lacks have no length. */
export function longestBars(loops: Diagram): Bar[] {
  const bars = barsOf(loops).sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  return range(MOST_LOOPS + 1).map((rank) => ({ birth: bars[rank]?.[0] ?? 0, death: bars[rank]?.[1] ?? 0 }));
}

/** The length of the last of `count` loops over that of the next. */
export function dropAfter(bars: readonly Bar[], count: number): number {
  return Math.min(LONE_RATIO, lengthOf(bars[count - 1]) / lengthOf(bars[count]) || 0);
}

/** Scores the claims of one, two and three loops. A score of 1 is at the threshold. */
export function leadScores(bars: readonly Bar[], { floor, threshold }: Rule): number[] {
  return range(MOST_LOOPS).map((rank) => {
    const score = lengthOf(bars[rank]) / (lengthOf(bars[rank + 1]) + floor) / threshold / (rank > 0 ? OF_SEVERAL : 1);
    const drop = dropAfter(bars, rank + 1) / LEAST_DROPS[rank];
    return drop < 1 ? Math.min(score, drop) : score;
  });
}

/** Measures by how much the edge that closes a loop is longer than any other link that the loop needs. */
export function closingGap({ size, squared, unit }: Metric, birth: number): number {
  const wanted = (birth / unit) ** 2;
  const edge = squared.reduce(
    (best, value, at) => (Math.abs(value - wanted) < Math.abs(squared[best] - wanted) ? at : best),
    0,
  );
  const [start, end] = [Math.floor(edge / size), edge % size];
  // Prim's tree grows from one end of that edge until it meets the other, by the shortest links that there are.
  const reach = squared.slice(start * size, (start + 1) * size);
  const outside = new Set(range(size));
  let longest = 0;
  while (outside.has(end)) {
    const next = [...outside].reduce((a, b) => (reach[b] < reach[a] ? b : a));
    longest = Math.max(longest, reach[next]);
    outside.delete(next);
    for (const vertex of outside) reach[vertex] = Math.min(reach[vertex], squared[next * size + vertex]);
  }
  return Math.max(0, birth - Math.sqrt(longest) * unit);
}

/** Thins the points until no two are within this distance. */
export function placesOf({ size, squared, unit, rows }: Metric, radius: number): number[] {
  const kept: number[] = [];
  for (const vertex of range(size))
    if (kept.every((other) => squared[vertex * size + other] > (radius / unit) ** 2)) kept.push(vertex);
  return kept.map((vertex) => rows[vertex]);
}

/** An open curve that passes near itself has a long loop too, but has to jump a wide gap. */
export function closedLoops(bars: readonly Bar[], metric: Metric, view: LoopView): number {
  const ofLength = view === 'directions' && metric.size >= FEWEST_IN_RAYS ? 1 : WIDEST_GAP.ofLength;
  const open = bars
    .slice(0, MOST_LOOPS)
    .findIndex(
      (bar) => !(closingGap(metric, bar.birth) < Math.min(ofLength * lengthOf(bar), WIDEST_GAP.ofBirth * bar.birth)),
    );
  const room = 1 + Math.floor((placesOf(metric, bars[0].birth / 2).length - PLACES.first) / PLACES.further);
  return Math.max(0, Math.min(room, open < 0 ? MOST_LOOPS : open));
}
