/** Numbers that sum up a diagram. */
import { firstAtLeast, range } from '../core/arrays.js';
import { barCount, type Diagram } from './diagram.js';

export interface DiagramMeasures {
  /** All bars, the one that never dies included. The other measures take finite bars only. */
  bars: number;
  totalPersistence: number;
  longestPersistence: number;
  /** Shannon entropy, in nats, of the bars' shares of the total. */
  entropy: number;
}

export function measureDiagram(diagram: Diagram): DiagramMeasures {
  const lengths = new Float64Array(barCount(diagram))
    .map((_, bar) => diagram[2 * bar + 1] - diagram[2 * bar])
    .filter((length) => length > 0 && length < Infinity);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return {
    bars: barCount(diagram),
    totalPersistence: total,
    longestPersistence: lengths.reduce((longest, length) => Math.max(longest, length), 0),
    entropy: lengths.reduce((entropy, length) => entropy + (length / total) * Math.log(total / length), 0),
  };
}

/** How many bars are alive at each diameter: born at or before it, and dying after it. */
export function bettiNumbers(diagram: Diagram, diameters: readonly number[]): number[] {
  const order = range(diameters.length).sort((a, b) => diameters[a] - diameters[b]);
  const sorted = order.map((position) => diameters[position]);
  const diameterAt = (step: number): number => sorted[step];
  const changes = new Int32Array(sorted.length + 1);
  for (let bar = 0; bar < barCount(diagram); bar++) {
    changes[firstAtLeast(sorted.length, diameterAt, diagram[2 * bar])]++;
    changes[firstAtLeast(sorted.length, diameterAt, diagram[2 * bar + 1])]--;
  }
  const counts = new Array<number>(sorted.length);
  let alive = 0;
  order.forEach((position, step) => {
    alive += changes[step];
    counts[position] = alive;
  });
  return counts;
}
