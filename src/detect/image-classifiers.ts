/** Logistic regression, binning and an RBF SVM on persistence images, each scored on texts that it never saw. */
import { maximum, range, sum } from '../core/arrays.js';
import {
  addMultiple,
  centred,
  dot,
  type Matrix,
  rowOf,
  selectRows,
  squaredDistances,
  transpose,
} from '../core/matrix.js';
import { standardiser } from '../core/standardise.js';
import type { Fold } from '../stats/folds.js';
import { denseRows, fitLogistic, logitsOf, type SparseRow } from '../stats/logistic.js';
import { predictedClass } from '../stats/softmax.js';
import { fitSvmClassifier, type SvmKernel } from '../stats/svm.js';

export const CLASSIFIERS = ['logistic', 'binning', 'svm'] as const;
export type ImageClassifier = (typeof CLASSIFIERS)[number];

export interface Labelling {
  labels: number[];
  classCount: number;
  folds: Fold[];
}

/** One dimension's images, a text to a row. */
export interface Block {
  pixels: Matrix;
  squaredDistances: Float32Array;
}

/** Below this share of the brightest pixel, there is only the far tail of a Gaussian. */
const DARK = 1e-4;
/** scikit-learn's C. The SVM's is chosen within each training fold. */
const LOGISTIC_COST = 1;
const SVM_COSTS = [0.3, 3];
/** The fit stops when the mean loss's gradient is below this, a tenth of scikit-learn's tolerance. */
const LOGISTIC_TOLERANCE = 1e-5;

/** Drops the pixels that are dark in every image. */
export function blockOf(images: Matrix): Block {
  const least = DARK * maximum(images.data);
  const byPixel = transpose({ ...images, data: images.data.map((value) => (value > least ? value : 0)) });
  const lit = range(byPixel.rows).filter((pixel) => rowOf(byPixel, pixel).some((value) => value > 0));
  const pixels = transpose(selectRows(byPixel, lit));
  return { pixels, squaredDistances: Float32Array.from(squaredDistances(pixels).data) };
}

/** These factors give each block a total variance of 1 on the training texts. A constant block drops out. */
function scalesOf(blocks: readonly Block[], train: readonly number[]): number[] {
  return blocks.map(({ pixels }) => {
    const { data } = centred(selectRows(pixels, train));
    const deviation = Math.sqrt(dot(data, data) / train.length);
    return deviation > DARK * maximum(pixels.data) && deviation > 0 ? 1 / deviation : 0;
  });
}

type RowClassifier = (row: number) => number;

function logisticOn(
  rows: readonly SparseRow[],
  width: number,
  { train }: Fold,
  { labels, classCount }: Labelling,
): RowClassifier {
  const layer = fitLogistic({
    rows: train.map((row) => rows[row]),
    width,
    labels: train.map((row) => labels[row]),
    classWeights: range(classCount).map(() => 1),
    penalty: 1 / LOGISTIC_COST,
    tolerance: LOGISTIC_TOLERANCE * train.length,
  });
  return (row) => predictedClass(logitsOf(layer, [rows[row]]).data);
}

function logistic(blocks: readonly Block[], fold: Fold, labelling: Labelling): RowClassifier {
  const scales = scalesOf(blocks, fold.train);
  const rows = labelling.labels.map((_, row): SparseRow => {
    const [columns, values]: number[][] = [[], []];
    let start = 0;
    for (const [block, { pixels }] of blocks.entries()) {
      const image = rowOf(pixels, row);
      for (let pixel = 0; pixel < image.length; pixel++) {
        if (image[pixel] === 0) continue;
        columns.push(start + pixel);
        values.push(image[pixel] * scales[block]);
      }
      start += image.length;
    }
    return { columns: new Int32Array(columns), values: new Float64Array(values) };
  });
  return logisticOn(rows, sum(blocks.map(({ pixels }) => pixels.columns)), fold, labelling);
}

/** The class whose summed image, divided by its own total, has the largest dot product with the text's. */
function binning(blocks: readonly Block[], { train }: Fold, { labels, classCount }: Labelling): RowClassifier {
  const typical = range(classCount).map((label) => {
    const totals = blocks.map(({ pixels }) => {
      const total = new Float64Array(pixels.columns);
      for (const row of train) if (labels[row] === label) addMultiple(total, 1, rowOf(pixels, row));
      return total;
    });
    const mass = sum(totals.map(sum)) || 1;
    return totals.map((total) => total.map((value) => value / mass));
  });
  return (row) =>
    predictedClass(
      Float64Array.from(typical, (images) =>
        sum(blocks.map(({ pixels }, block) => dot(images[block], rowOf(pixels, row)))),
      ),
    );
}

function radialKernel(blocks: readonly Block[], train: readonly number[]): SvmKernel {
  const size = blocks[0].pixels.rows;
  const weights = scalesOf(blocks, train).map((scale) => scale ** 2 / blocks.length);
  const values = new Float32Array(size * size);
  for (const [block, { squaredDistances: squared }] of blocks.entries()) {
    const weight = weights[block];
    for (let cell = 0; cell < values.length; cell++) values[cell] += weight * squared[cell];
  }
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      // Most texts have no voids, and so are at distance 0 in H2.
      const squared = values[row * size + column];
      values[row * size + column] = values[column * size + row] = squared === 0 ? 1 : Math.exp(-squared);
    }
  }
  return { size, values };
}

function svm(blocks: readonly Block[], fold: Fold, { labels, folds }: Labelling): RowClassifier {
  const kernel = radialKernel(blocks, fold.train);
  // The next fold's texts are among this one's training texts, and choose the cost.
  const held = new Set(folds[(folds.indexOf(fold) + 1) % folds.length].test);
  const inner = fold.train.filter((row) => !held.has(row));
  const hits = SVM_COSTS.map((cost) => {
    const predict = fitSvmClassifier(kernel, inner, labels, cost);
    return [...held].filter((row) => predict(row) === labels[row]).length;
  });
  return fitSvmClassifier(kernel, fold.train, labels, SVM_COSTS[hits.indexOf(maximum(hits))]);
}

/** Each text's class, as predicted from the other folds. */
function overFolds({ labels, folds }: Labelling, fitFold: (fold: Fold) => RowClassifier): number[] {
  const predictions = new Array<number>(labels.length);
  for (const fold of folds) {
    const predict = fitFold(fold);
    for (const row of fold.test) predictions[row] = predict(row);
  }
  return predictions;
}

export function crossPredict(classifier: ImageClassifier, blocks: readonly Block[], labelling: Labelling): number[] {
  return overFolds(labelling, (fold) => ({ logistic, binning, svm })[classifier](blocks, fold, labelling));
}

/** The baseline without images: logistic regression on one standardised number for each text. */
export function crossPredictByNumber(values: readonly number[], labelling: Labelling): number[] {
  const column = { rows: values.length, columns: 1, data: Float64Array.from(values) };
  return overFolds(labelling, (fold) =>
    logisticOn(denseRows(standardiser(selectRows(column, fold.train))(column)), 1, fold, labelling),
  );
}
