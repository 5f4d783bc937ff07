/** t-SNE. Like UMAP it is for looking at, and never for homology: both invent rings and gaps. */
import { createRequire } from 'node:module';
import { range } from '../core/arrays.js';
import { centred, type Matrix, matrixFromRows, radiusOf, rowOf } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { TSNE_SETTINGS } from './layout-settings.js';

interface Tsne {
  init(input: { data: number[][]; type: 'dense' }): void;
  run(): unknown;
  getOutput(): number[][];
}

/** The library has absolute tolerances, so it gets a cloud of unit size. */
function atUnitSize(points: Matrix): Matrix {
  const offsets = centred(points);
  const size = radiusOf(offsets) || 1;
  return { ...offsets, data: offsets.data.map((value) => value / size) };
}

export function tsneLayout(points: Matrix, seed: number): Matrix {
  const Model: new (settings: object) => Tsne = createRequire(import.meta.url)('tsne-js');
  const tsne = new Model({
    ...TSNE_SETTINGS,
    perplexity: Math.min(TSNE_SETTINGS.perplexity, (points.rows - 1) / 3),
    // Gradients shrink with the number of points, so a fixed rate throws a small cloud's points about.
    learningRate: points.rows / 4,
  });
  const cloud = atUnitSize(points);
  // tsne-js takes no seed, and draws only here.
  const unseeded = Math.random;
  Math.random = seededRandom(seed, 'tsne');
  try {
    tsne.init({ data: range(points.rows).map((row) => Array.from(rowOf(cloud, row))), type: 'dense' });
  } finally {
    Math.random = unseeded;
  }
  tsne.run();
  return matrixFromRows(tsne.getOutput());
}
