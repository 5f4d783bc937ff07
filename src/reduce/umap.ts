/** UMAP (McInnes, Healy and Melville, 2018), on exact neighbours. It is for looking at, and never for homology. */
import { bisect, largestMagnitude, range, sum } from '../core/arrays.js';
import { type Matrix, rowOf, scaled, squaredDistances } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { UMAP_SETTINGS } from './layout-settings.js';

/** Two places at a squared distance s are alike by 1 / (1 + A sᴮ). These are the paper's values for a minimum distance of 0.1. */
const [A, B] = [1.577, 0.895];
const NEGATIVE_SAMPLES = 5;
const LARGEST_STEP = 4;
const START_RADIUS = 10;
/** Random points are taken in turn from a list of this many, a prime. */
const RANDOM_POINTS = 20_011;

const single = new Float32Array(1);
const bits = new Int32Array(single.buffer);
/** sᴮ by the top 16 bits of s in float32. `Math.pow` would be most of the time, and a random step needs no more digits. */
const powers = Float32Array.from({ length: 2 ** 15 }, (_, top) => {
  bits[0] = (top << 16) | 0x8000;
  return single[0] ** B;
});

function scaledPower(squared: number): number {
  single[0] = squared;
  return A * powers[bits[0] >> 16];
}

/** Each point's neighbours weigh log₂ k together, and the nearest weighs 1. Two points are joined if either joins the other. */
function fuzzyEdges(points: Matrix): { from: number; to: number; weight: number }[] {
  const { rows: size } = points;
  const [squared, count] = [squaredDistances(points), Math.min(UMAP_SETTINGS.nNeighbors, size - 1)];
  const weights = new Map<number, number>();
  for (const from of range(size)) {
    const row = rowOf(squared, from);
    const reach = row.toSorted()[count - 1];
    const near = range(size)
      .filter((to) => to !== from && row[to] <= reach)
      .slice(0, count - 1);
    const distances = near.map((to) => Math.sqrt(row[to]));
    const nearest = Math.min(...distances.filter((own) => own > 0));
    const gaps = distances.map((own) => Math.max(0, own - nearest));
    const weightsAt = (width: number): number[] => gaps.map((gap) => (gap > 0 ? Math.exp(-gap / width) : 1));
    const width = bisect((own) => sum(weightsAt(own)) >= Math.log2(count), 10 * Math.sqrt(reach));
    for (const [place, weight] of weightsAt(width).entries()) {
      for (const cell of [from * size + near[place], near[place] * size + from])
        weights.set(cell, 1 - (1 - weight) * (1 - (weights.get(cell) ?? 0)));
    }
  }
  return Array.from(weights, ([cell, weight]) => ({ from: Math.floor(cell / size), to: cell % size, weight }));
}

function clipped(step: number): number {
  return Math.abs(step) > LARGEST_STEP ? Math.sign(step) * LARGEST_STEP : step;
}

/** Draws two neighbours together, or pushes the first point away from any other. */
function move(places: Float64Array, from: number, to: number, rate: number, attracts: boolean): void {
  const x = places[2 * from] - places[2 * to];
  const y = places[2 * from + 1] - places[2 * to + 1];
  const squared = x * x + y * y;
  if (squared === 0) return;
  const power = scaledPower(squared);
  const force = attracts ? (-2 * B * power) / (squared * (1 + power)) : (2 * B) / ((0.001 + squared) * (1 + power));
  const stepX = rate * clipped(force * x);
  const stepY = rate * clipped(force * y);
  places[2 * from] += stepX;
  places[2 * from + 1] += stepY;
  if (!attracts) return;
  places[2 * to] -= stepX;
  places[2 * to + 1] -= stepY;
}

/** `start` has two columns, such as the first principal components. */
export function umapLayout(points: Matrix, start: Matrix, seed: number): Matrix {
  const [random, edges, { nEpochs }] = [seededRandom(seed, 'umap'), fuzzyEdges(points), UMAP_SETTINGS];
  const layout = scaled(start, START_RADIUS / (largestMagnitude(start.data) || 1));
  for (const at of layout.data.keys()) layout.data[at] += random() / 100;
  const others = Int32Array.from({ length: RANDOM_POINTS }, () => Math.floor(random() * points.rows));
  const credits = new Float64Array(edges.length);
  let next = 0;
  for (let epoch = 0; epoch < nEpochs; epoch++) {
    const rate = 1 - epoch / nEpochs;
    for (let edge = 0; edge < edges.length; edge++) {
      // An edge is taken in as large a share of the epochs as its weight.
      credits[edge] += edges[edge].weight;
      if (credits[edge] < 1) continue;
      credits[edge]--;
      move(layout.data, edges[edge].from, edges[edge].to, rate, true);
      for (let sample = 0; sample < NEGATIVE_SAMPLES; sample++) {
        next = next + 1 === RANDOM_POINTS ? 0 : next + 1;
        move(layout.data, edges[edge].from, others[next], rate, false);
      }
    }
  }
  return layout;
}
