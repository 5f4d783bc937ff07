/** The null: clouds with a layer's covariance and its texts' distances from the mean, and no other structure. */
import { range, sum } from '../core/arrays.js';
import {
  addMultiple,
  centred,
  columnMeans,
  dot,
  type Matrix,
  rowOf,
  rowProducts,
  transpose,
  zeros,
} from '../core/matrix.js';
import { sharedArray } from '../core/parallel.js';
import { seededRandom, shuffled } from '../core/random.js';
import { spanOf } from '../core/span.js';
import { gaussianMatrix, orthonormalise } from '../reduce/linear-algebra.js';
import {
  type CloudRecipe,
  cloudOf,
  clusterGap,
  clusterMerges,
  diagramsOf,
  longestBar,
  normalisedMetric,
} from './cloud.js';
import type { AnalysisSettings, NullTest } from './results.js';

export interface NullModel {
  /** [coordinates, texts − 1]: each coordinate's centred values, in an orthonormal basis of the centred vectors. */
  contrasts: Matrix;
  norms: number[];
  mean: Float64Array;
}

/** One draw's randomness, which all layers share. */
interface Rotation {
  /** [texts, texts − 1]: a uniformly random orthonormal basis of the centred vectors, in its columns. */
  frame: Matrix;
  /** Whose norm each row gets. */
  order: number[];
}

/** Whether the reduced cloud depends only on the distances between the states. */
function ignoresAxes({ reduction: { method, iterations }, metric }: CloudRecipe): boolean {
  return method === 'pca' || (method === 'subspace' && iterations > 0) || (method === 'none' && metric === 'euclidean');
}

/** Helmert's basis: each row against the mean of those before it. */
function contrastsOf(offsets: Matrix): Matrix {
  const contrasts = zeros(offsets.rows - 1, offsets.columns);
  const total = new Float64Array(offsets.columns);
  for (let count = 1; count < offsets.rows; count++) {
    addMultiple(total, 1, rowOf(offsets, count - 1));
    const weight = 1 / Math.sqrt(count * (count + 1));
    addMultiple(rowOf(contrasts, count - 1), weight, total);
    addMultiple(rowOf(contrasts, count - 1), -count * weight, rowOf(offsets, count));
  }
  return transpose(contrasts);
}

export function nullModelOf(states: Matrix, recipe: CloudRecipe): NullModel {
  const offsets = centred(states);
  // Fewer coordinates make every draw cheaper.
  const narrow = ignoresAxes(recipe) ? spanOf(offsets)?.coordinates : undefined;
  const contrasts = contrastsOf(narrow ?? offsets);
  const data = sharedArray(Float64Array, contrasts.data.length);
  data.set(contrasts.data);
  return {
    contrasts: { ...contrasts, data },
    norms: range(states.rows).map((row) => Math.sqrt(dot(rowOf(offsets, row), rowOf(offsets, row)))),
    mean: narrow ? new Float64Array(narrow.columns) : columnMeans(states),
  };
}

export function rotationOf(texts: number, seed: number, draw: number): Rotation {
  const random = seededRandom(seed, `null ${draw}`);
  const vectors = gaussianMatrix(texts - 1, texts, random);
  for (let row = 0; row < vectors.rows; row++) {
    const vector = rowOf(vectors, row);
    const centre = sum(vector) / texts;
    vector.set(vector.map((value) => value - centre));
  }
  return { frame: transpose(orthonormalise(vectors)), order: shuffled(range(texts), random) };
}

export function drawStates({ contrasts, norms, mean }: NullModel, { frame, order }: Rotation): Matrix {
  const states = rowProducts(frame, contrasts);
  for (let row = 0; row < states.rows; row++) {
    const state = rowOf(states, row);
    const stretch = norms[order[row]] / Math.sqrt(dot(state, state));
    for (let column = 0; column < state.length; column++) state[column] = mean[column] + stretch * state[column];
  }
  return states;
}

export interface DrawTask {
  /** One for each layer. */
  models: NullModel[];
  draw: number;
  recipe: CloudRecipe;
  settings: AnalysisSettings;
}

/** One layer's statistics in one draw. A test that has had all its draws is absent. */
export type DrawnStatistics = Partial<Record<NullTest, number>>;

export async function drawNull({ models, draw, recipe, settings }: DrawTask): Promise<DrawnStatistics[]> {
  const rotation = rotationOf(models[0].norms.length, settings.seed, draw);
  const layers: DrawnStatistics[] = [];
  for (const model of models) {
    const metric = normalisedMetric(await cloudOf(drawStates(model, rotation), recipe));
    layers.push({
      ...(draw < settings.draws && {
        ripsLoop: longestBar(diagramsOf(metric, 'rips')[1]),
        clusters: clusterGap(clusterMerges(metric)),
      }),
      ...(draw < settings.alphaDraws && { alphaLoop: longestBar(diagramsOf(metric, 'alpha')[1]) }),
    });
  }
  return layers;
}
