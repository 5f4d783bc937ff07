/** Measures how far a cloud's longest loop is ahead of its second, and tests that against rotated clouds. */
import { range } from '../../core/arrays.js';
import { type Matrix, rowOf } from '../../core/matrix.js';
import { isOnePoint } from '../../reduce/reduce.js';
import { drawsWanted, type Statistic, type Test, testFamily } from '../../stats/significance.js';
import { unitRows } from '../../topology/cloud/directions.js';
import { barsOf, type Complex, type Diagram } from '../../topology/diagram.js';
import type { Metric } from '../../topology/metric.js';
import { type CloudRecipe, cloudOf } from '../cloud.js';
import { isAhead, type Lead } from '../results.js';
import { LONE_RATIO } from '../test-names.js';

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

/**
 * Reduces the states' directions from the origin, if they have any. Scaling centred states would bend an open curve
 * into a horseshoe, so rows are scaled first, and standardised states have no directions.
 */
export async function directionsCloud(states: Matrix, { reduction }: CloudRecipe): Promise<Matrix | undefined> {
  if (reduction.standardize) return undefined;
  for (let row = 0; row < states.rows; row++) if (rowOf(states, row).every((value) => value === 0)) return undefined;
  const directions = unitRows(states);
  return isOnePoint(directions) ? undefined : cloudOf(directions, { reduction, metric: 'euclidean' });
}

/** Each layer's leads in one draw of the null, by complex and then by view. */
export type DrawnLeads = Partial<Record<Complex, number[]>>[];

/** `draws` is indexed by draw, layer and view. */
function membersOf(layers: readonly Lead[][], draws: readonly number[][][]): (Statistic & { lead: Lead })[] {
  return layers.flatMap((views, layer) =>
    views.map((lead, view) => ({
      lead,
      observed: lead.lead,
      drawn: draws.map((draw) => draw[layer][view]),
      isRival: !isAhead(lead),
    })),
  );
}

/** With no loop that is ahead and closed, no draw could change the verdict, so none is wanted. */
export function leadDrawsWanted(layers: readonly Lead[][], draws: readonly number[][][], planned: number): number {
  return planned > 0 && layers.flat().some(isAhead) ? drawsWanted(membersOf(layers, draws), { planned }) : 0;
}

const NOT_AHEAD: Test = {
  observed: 0,
  nullMean: null,
  effect: null,
  p: 1,
  correctedP: 1,
  significant: false,
  limit: null,
  draws: 0,
};

/** Corrects over all layers and views, and gives each layer its best view. */
export function testLeads(
  layers: readonly Lead[][],
  draws: readonly number[][][],
  planned?: number,
): { lead: Lead; test: Test }[] {
  const members = membersOf(layers, draws);
  const tests = draws.length > 0 ? testFamily(members, { planned }) : [];
  return layers.map((views) => {
    const outcomes = views.map((lead) => {
      const test = tests[members.findIndex((member) => member.lead === lead)];
      if (!test || !isAhead(lead)) return { lead, test: { ...NOT_AHEAD, observed: lead.lead } };
      return { lead, test: { ...test, p: Math.min(1, views.length * test.p, test.correctedP) } };
    });
    return outcomes.sort(
      (a, b) =>
        a.test.correctedP - b.test.correctedP ||
        Number(isAhead(b.lead)) - Number(isAhead(a.lead)) ||
        b.lead.ratio - a.lead.ratio,
    )[0];
  });
}
