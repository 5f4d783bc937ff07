/** UMAP and t-SNE. They are for looking at, and never for homology: both invent rings and gaps. */
import { createRequire } from 'node:module';
import { UMAP } from 'umap-js';
import { range } from '../core/arrays.js';
import { centred, dot, type Matrix, matrixFromRows, rowOf, squaredDistances } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { TSNE_SETTINGS, UMAP_SETTINGS } from './layout-settings.js';
import { nestedRows } from './linear-algebra.js';

interface Tsne {
  init(input: { data: number[][]; type: 'dense' }): void;
  run(): unknown;
  getOutput(): number[][];
}

/** With fewer points, neighbourhoods mean nothing. */
export const FEWEST_POINTS = 5;

/** Both libraries have absolute tolerances, so they get a cloud of unit size. */
function atUnitSize(points: Matrix): Matrix {
  const offsets = centred(points);
  const size = Math.sqrt(dot(offsets.data, offsets.data) / points.rows) || 1;
  return { ...offsets, data: offsets.data.map((value) => value / size) };
}

export function umapLayout(points: Matrix, seed: number): Matrix {
  const cloud = atUnitSize(points);
  const squared = squaredDistances(cloud);
  const nNeighbors = Math.min(UMAP_SETTINGS.nNeighbors, points.rows - 1);
  const neighbours = range(points.rows).map((row) => {
    const from = rowOf(squared, row);
    const others = range(points.rows).filter((other) => other !== row);
    return [row, ...others.sort((a, b) => from[a] - from[b])].slice(0, nNeighbors);
  });
  const umap = new UMAP({ ...UMAP_SETTINGS, nNeighbors, random: seededRandom(seed, 'umap') });
  umap.setPrecomputedKNN(
    neighbours,
    neighbours.map((others, row) => others.map((other) => Math.sqrt(rowOf(squared, row)[other]))),
  );
  return matrixFromRows(umap.fit(nestedRows(cloud)));
}

export function tsneLayout(points: Matrix, seed: number): Matrix {
  const Model: new (settings: object) => Tsne = createRequire(import.meta.url)('tsne-js');
  const tsne = new Model({
    ...TSNE_SETTINGS,
    perplexity: Math.min(TSNE_SETTINGS.perplexity, (points.rows - 1) / 3),
    // Gradients shrink with the number of points, so a fixed rate throws a small cloud's points about.
    learningRate: points.rows / 4,
  });
  // tsne-js takes no seed, and draws only here.
  const unseeded = Math.random;
  Math.random = seededRandom(seed, 'tsne');
  try {
    tsne.init({ data: nestedRows(atUnitSize(points)), type: 'dense' });
  } finally {
    Math.random = unseeded;
  }
  tsne.run();
  return matrixFromRows(tsne.getOutput());
}
