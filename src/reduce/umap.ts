/** UMAP (McInnes, Healy and Melville, 2018) by umap-js, on exact neighbours. It is for looking at, and never for homology. */
import { UMAP } from 'umap-js';
import { largestMagnitude, range } from '../core/arrays.js';
import { type Matrix, matrixFromRows, rowOf, squaredDistances } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { nearestOthers } from './distortion.js';
import { UMAP_SETTINGS } from './layout-settings.js';

/** The library's own random start reaches this far. */
const START_RADIUS = 10;

/** `start` has two columns, such as the first principal components. One with no extent is of a single point, and is kept. */
export function umapLayout(points: Matrix, start: Matrix, seed: number): Matrix {
  const extent = largestMagnitude(start.data);
  if (extent === 0) return start;
  const squared = squaredDistances(points);
  // The library searches for each neighbourhood's width from 1, so distances are given in units of the largest.
  const unit = largestMagnitude(squared.data);
  const nNeighbors = Math.min(UMAP_SETTINGS.nNeighbors, points.rows - 1);
  const neighbours = range(points.rows).map((row) => [row, ...nearestOthers(squared, row, nNeighbors - 1)]);
  const distances = neighbours.map((own, row) => own.map((other) => Math.sqrt(rowOf(squared, row)[other] / unit)));
  const umap = new UMAP({ ...UMAP_SETTINGS, nNeighbors, random: seededRandom(seed, 'umap') });
  umap.setPrecomputedKNN(neighbours, distances);
  // Given neighbours, it only counts the points.
  const epochs = umap.initializeFit(range(points.rows).map(() => []));
  // It has no option for a start, but moves these very rows.
  for (const [row, place] of umap.getEmbedding().entries())
    for (const [axis, value] of rowOf(start, row).entries()) place[axis] = (START_RADIUS * value) / extent;
  for (let epoch = 0; epoch < epochs; epoch++) umap.step();
  return matrixFromRows(umap.getEmbedding());
}
