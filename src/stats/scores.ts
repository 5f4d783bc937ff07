/** How well logits predict labels. A score is null where the cases cannot define it. */
import { mean, positionsByKey, range, sum } from '../core/arrays.js';
import { type Matrix, rowOf } from '../core/matrix.js';
import { logitMargin, logSumExp, predictedClass, softmax } from './softmax.js';

/** One class against the rest. */
export interface ClassScores {
  texts: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
  auroc: number | null;
  /** The share of the class that is caught while at most 1% or 5% of the other texts are. */
  detectionAt1: number | null;
  detectionAt5: number | null;
}

export interface ReliabilityBin {
  texts: number;
  confidence: number;
  accuracy: number;
}

export interface Scores {
  texts: number;
  accuracy: number;
  /** Wilson's 95% interval. */
  accuracyInterval: [number, number];
  /** Means over the classes for which they are defined. */
  f1: number | null;
  auroc: number | null;
  logLoss: number;
  /** The expected calibration error of the predicted class's probability. */
  calibrationError: number;
  reliability: ReliabilityBin[];
  /** Counts by true class, then predicted class. */
  confusion: number[][];
  classes: ClassScores[];
}

export const Z_95 = 1.959963984540054;
const RELIABILITY_BINS = 10;

export function wilsonInterval(share: number, count: number): [number, number] {
  const slack = Z_95 ** 2 / count;
  const reach = Math.sqrt(slack * share * (1 - share) + slack ** 2 / 4);
  return [
    Math.max(0, (share + slack / 2 - reach) / (1 + slack)),
    Math.min(1, (share + slack / 2 + reach) / (1 + slack)),
  ];
}

/** The corners of the ROC curve as counts, from the highest score down. Ties make one corner. */
function rocCorners(scores: number[], isPositive: boolean[]): { caught: number; mistaken: number }[] {
  const corners = [{ caught: 0, mistaken: 0 }];
  for (const [, rows] of [...positionsByKey(scores)].sort((a, b) => b[0] - a[0])) {
    const positives = rows.filter((row) => isPositive[row]).length;
    const { caught, mistaken } = corners[corners.length - 1];
    corners.push({ caught: caught + positives, mistaken: mistaken + rows.length - positives });
  }
  return corners;
}

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

function scoreClass(
  logits: Float64Array[],
  labels: readonly number[],
  confusion: number[][],
  label: number,
): ClassScores {
  const hits = confusion[label][label];
  const texts = sum(confusion[label]);
  const others = labels.length - texts;
  const predicted = sum(confusion.map((counts) => counts[label]));
  const corners = rocCorners(
    logits.map((own) => logitMargin(own, label)),
    labels.map((actual) => actual === label),
  );
  const area = sum(
    corners
      .slice(1)
      .map(
        ({ caught, mistaken }, before) =>
          ((mistaken - corners[before].mistaken) * (caught + corners[before].caught)) / 2,
      ),
  );
  const detectionAt = (percent: number): number | null =>
    others > 0
      ? ratio(corners.findLast(({ mistaken }) => 100 * mistaken <= percent * others)?.caught ?? 0, texts)
      : null;
  return {
    texts,
    precision: ratio(hits, predicted),
    recall: ratio(hits, texts),
    f1: ratio(2 * hits, texts + predicted),
    auroc: ratio(area, texts * others),
    detectionAt1: detectionAt(1),
    detectionAt5: detectionAt(5),
  };
}

function reliabilityOf(confidences: number[], isRight: number[]): ReliabilityBin[] {
  const bins = positionsByKey(
    confidences.map((confidence) => Math.min(RELIABILITY_BINS - 1, Math.floor(confidence * RELIABILITY_BINS))),
  );
  return [...bins.values()]
    .map((rows) => ({
      texts: rows.length,
      confidence: mean(rows.map((row) => confidences[row])),
      accuracy: mean(rows.map((row) => isRight[row])),
    }))
    .sort((a, b) => a.confidence - b.confidence);
}

/** The mean cross-entropy, in which each text counts by its class's weight. */
export function logLoss(logits: Matrix, labels: readonly number[], classWeights?: readonly number[]): number {
  const weights = labels.map((label) => classWeights?.[label] ?? 1);
  return (
    sum(labels.map((label, row) => weights[row] * (logSumExp(rowOf(logits, row)) - rowOf(logits, row)[label]))) /
    sum(weights)
  );
}

export function accuracyOf(logits: Matrix, labels: readonly number[]): number {
  return mean(labels.map((label, row) => Number(predictedClass(rowOf(logits, row)) === label)));
}

export function scoreLogits(logits: Matrix, labels: readonly number[]): Scores {
  const rows = range(logits.rows).map((row) => rowOf(logits, row));
  const predictions = rows.map(predictedClass);
  const confusion = range(logits.columns).map(() => new Array<number>(logits.columns).fill(0));
  for (const [row, label] of labels.entries()) confusion[label][predictions[row]]++;
  const classes = range(logits.columns).map((label) => scoreClass(rows, labels, confusion, label));
  const macro = (name: 'f1' | 'auroc'): number | null => {
    const defined = classes.flatMap((scores) => scores[name] ?? []);
    return ratio(sum(defined), defined.length);
  };
  const accuracy = accuracyOf(logits, labels);
  const reliability = reliabilityOf(
    rows.map((own, row) => softmax(own)[predictions[row]]),
    labels.map((label, row) => Number(label === predictions[row])),
  );
  return {
    texts: labels.length,
    accuracy,
    accuracyInterval: wilsonInterval(accuracy, labels.length),
    f1: macro('f1'),
    auroc: macro('auroc'),
    logLoss: logLoss(logits, labels),
    calibrationError:
      sum(reliability.map((bin) => bin.texts * Math.abs(bin.accuracy - bin.confidence))) / labels.length,
    reliability,
    confusion,
    classes,
  };
}
