/** Measures how far a cloud's longest loop is ahead of its second. */
import { range } from '../../core/arrays.js';
import { barsOf, type Diagram } from '../../topology/diagram.js';
import type { Metric } from '../../topology/metric.js';
import type { Lead } from '../details.js';
import { LONE_RATIO } from '../limits.js';

export function leadOf(loops: Diagram): Omit<Lead, 'view'> {
  const [[birth, death] = [0, 0], second = [0, 0]] = barsOf(loops).sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  const [longest, next] = [death - birth, second[1] - second[0]];
  return { birth, death, lead: longest - next, ratio: Math.min(LONE_RATIO, longest / next || 0) };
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
