/**
 * Gives each point an angle on each of some Rips loops, from their cocycles (de Silva, Morozov and Vejdemo-Johansson, 2011),
 * which a lattice reduction parts (Scoccola et al., 2023).
 */
import { maximum, range } from '../../core/arrays.js';
import { Cholesky } from '../../core/cholesky.js';
import { dot, zeros } from '../../core/matrix.js';
import { UnionFind } from '../../core/union-find.js';
import type { Metric } from '../metric.js';

/** An angle needs signed whole coefficients, which lift from an odd prime and not from the engine's Z/2. */
const PRIME = 47;
/** Values that agree to this share are one value, rounded in two ways. */
const ROUNDING = 1e-9;
/** The graph's Laplacian is singular along constants, which only turn all angles alike. */
const RIDGE = 1e-7;

/** An edge's value under each living cocycle, from its lower vertex. A cocycle is named by the edge that bore it. */
type Annotation = Map<number, number>;

interface Edge {
  low: number;
  high: number;
  length: number;
  annotation?: Annotation;
}

function edgesUpTo({ size, squared, unit }: Metric, longest: number): Edge[] {
  const edges: Edge[] = [];
  for (let high = 0; high < size; high++) {
    for (let low = 0; low < high; low++) {
      const length = Math.sqrt(squared[high * size + low]) * unit;
      if (length <= longest) edges.push({ low, high, length });
    }
  }
  return edges.sort((a, b) => a.length - b.length);
}

function addMultiple(total: Annotation, factor: number, other: Annotation | undefined): Annotation {
  for (const [cocycle, value] of other ?? []) {
    const sum = ((total.get(cocycle) ?? 0) + (PRIME + factor) * value) % PRIME;
    if (sum === 0) total.delete(cocycle);
    else total.set(cocycle, sum);
  }
  return total;
}

/** A triangle whose boundary has this annotation ends the youngest cocycle in it. The others absorb that one. */
function endYoungest(boundary: Annotation, living: Map<number, Set<Edge>>): void {
  const youngest = Math.max(...boundary.keys());
  const inverse = range(PRIME).findIndex((factor) => (factor * (boundary.get(youngest) as number)) % PRIME === 1);
  for (const edge of living.get(youngest) as Set<Edge>) {
    const annotation = edge.annotation as Annotation;
    addMultiple(annotation, -(((annotation.get(youngest) as number) * inverse) % PRIME), boundary);
    for (const cocycle of boundary.keys()) living.get(cocycle)?.[annotation.has(cocycle) ? 'add' : 'delete'](edge);
    if (annotation.size === 0) edge.annotation = undefined;
  }
  living.delete(youngest);
}

/**
 * Annotates the edges by persistent cohomology (Dey, Fan and Wang, 2014), and lists the cocycles that are left. It stops
 * once only `wanted` of those that the first `needed` edges bore are left, since the later ones are zero on those edges.
 */
function annotate(edges: readonly Edge[], size: number, needed: number, wanted: number): number[] {
  const components = new UnionFind(size);
  const between = new Int32Array(size * size).fill(-1);
  const living = new Map<number, Set<Edge>>();
  for (const [position, edge] of edges.entries()) {
    if (position >= needed && [...living.keys()].filter((born) => born < needed).length <= wanted) break;
    const { low, high } = edge;
    if (!components.join(low, high)) {
      edge.annotation = new Map([[position, 1]]);
      living.set(position, new Set([edge]));
    }
    let firstApex = -1;
    for (let apex = 0; apex < size; apex++) {
      const first = between[low * size + apex];
      const second = between[high * size + apex];
      // A triangle that closes a tetrahedron with the first one can end nothing.
      if (first < 0 || second < 0 || (firstApex >= 0 && between[firstApex * size + apex] >= 0)) continue;
      if (firstApex < 0) firstApex = apex;
      const boundary = addMultiple(new Map(edge.annotation), high < apex ? 1 : -1, edges[second].annotation);
      if (addMultiple(boundary, apex < low ? 1 : -1, edges[first].annotation).size > 0) endYoungest(boundary, living);
    }
    between[low * size + high] = between[high * size + low] = position;
  }
  return [...living.keys()];
}

function liftOf({ annotation }: Edge, cocycle: number): number {
  const residue = annotation?.get(cocycle) ?? 0;
  return residue > PRIME / 2 ? residue - PRIME : residue;
}

/** Finds the turns at the vertices whose differences best match the cocycle, which spreads its one turn evenly. */
function harmonicTurns(edges: readonly Edge[], cocycle: number, size: number): Float64Array {
  const laplacian = zeros(size, size);
  const divergence = new Float64Array(size);
  for (const edge of edges) {
    const [{ low, high }, lifted] = [edge, liftOf(edge, cocycle)];
    laplacian.data[low * size + high] = laplacian.data[high * size + low] = -1;
    laplacian.data[low * size + low]++;
    laplacian.data[high * size + high]++;
    divergence[low] += lifted;
    divergence[high] -= lifted;
  }
  return (Cholesky.of(laplacian, RIDGE) as Cholesky).solve(divergence);
}

/** Averages each turn over a ball, with weights that fall to its rim, as Perea's sparse coordinates (2020) do. */
function averagedTurns(turns: Float64Array, edges: readonly Edge[], cocycle: number, radius: number): Float64Array {
  const [shifts, weights] = [turns.map(() => 0), turns.map(() => radius)];
  for (const edge of edges) {
    const { low, high, length } = edge;
    const weight = Math.max(0, radius - length);
    const shift = weight * (liftOf(edge, cocycle) + turns[high] - turns[low]);
    shifts[low] += shift;
    shifts[high] -= shift;
    weights[low] += weight;
    weights[high] += weight;
  }
  return turns.map((turn, vertex) => turn + shifts[vertex] / weights[vertex]);
}

/** A cocycle's smoothest values on the edges, and the turns at the vertices that go with them. */
interface Coordinate {
  steps: Float64Array;
  turns: Float64Array;
}

/** A sum of two angles is an angle too. This takes whole multiples of each from the others, for as long as that smooths them. */
function reduceLattice(coordinates: Coordinate[]): void {
  for (let isChanged = true; isChanged; ) {
    isChanged = false;
    for (const own of coordinates) {
      for (const other of coordinates.filter((each) => each !== own)) {
        const share = dot(own.steps, other.steps) / dot(other.steps, other.steps);
        if (!(Math.abs(share) > 0.5 + ROUNDING)) continue;
        for (const part of ['steps', 'turns'] as const)
          own[part] = own[part].map((value, at) => value - Math.round(share) * other[part][at]);
        isChanged = true;
      }
    }
  }
}

function anglesByRow({ size, squared, rows }: Metric, turns: Float64Array, joined: readonly number[]): number[] {
  const byRow: number[] = [];
  for (const [vertex, row] of rows.entries()) {
    // An outlier that no edge joins to the loop takes the angle of the nearest point that is joined.
    const nearest = joined.reduce((a, b) => (squared[vertex * size + b] < squared[vertex * size + a] ? b : a));
    byRow[row] = turns[nearest];
  }
  return byRow.map((turn) => 2 * Math.PI * ((((turn - byRow[0]) % 1) + 1) % 1));
}

/**
 * Returns each row's angle in radians on each of the longest H1 bars, halfway through the life that they share. The first row
 * is at 0. A loop that exists only over Z/2, as in a projective plane, has no angles.
 */
export function circularCoordinates(metric: Metric, bars: readonly { birth: number; death: number }[]): number[][] {
  const [birth, death] = [maximum(bars.map((bar) => bar.birth)), Math.min(...bars.map((bar) => bar.death))];
  if (birth >= death) return bars.length > 1 ? bars.flatMap((bar) => circularCoordinates(metric, [bar])) : [];
  const [{ size }, edges, scale] = [metric, edgesUpTo(metric, death * (1 - ROUNDING)), (birth + death) / 2];
  const halfway = edges.filter(({ length }) => length <= scale);
  const living = annotate(edges, size, halfway.length, bars.length);
  const cocycles = bars.flatMap((bar) => {
    const place = living.findIndex((born) => Math.abs(edges[born].length / bar.birth - 1) < ROUNDING);
    return place < 0 ? [] : living.splice(place, 1);
  });
  const coordinates = cocycles.map((cocycle): Coordinate => {
    const turns = harmonicTurns(halfway, cocycle, size);
    return {
      steps: Float64Array.from(halfway, (edge) => liftOf(edge, cocycle) + turns[edge.high] - turns[edge.low]),
      turns: averagedTurns(turns, halfway, cocycle, scale / 2),
    };
  });
  reduceLattice(coordinates);
  const components = new UnionFind(size);
  for (const { low, high } of halfway) components.join(low, high);
  return coordinates.map(({ turns }, own) => {
    const root = components.rootOf(edges[cocycles[own]].low);
    return anglesByRow(
      metric,
      turns,
      range(size).filter((vertex) => components.rootOf(vertex) === root),
    );
  });
}
