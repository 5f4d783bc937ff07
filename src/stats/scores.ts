/** Scores how well logits predict labels. A score is null where the cases cannot define it. */
import { firstAtLeast, mean, positionsByKey, range, sum } from '../core/arrays.js';
import { type Matrix, rowOf } from '../core/matrix.js';
import { groupedShare, type Interval } from './intervals.js';
import { logitMargins, logSumExp, predictedClass } from './softmax.js';

export { wilsonInterval } from './intervals.js';

/** Scores one class against the rest. */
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
  /** The interval is absent from the results of versions that did not record it. */
  interval?: Interval;
}

export interface Scores {
  texts: number;
  accuracy: number;
  /** Wilson's 95% interval, which allows for groups. */
  accuracyInterval: Interval;
  /** These two are means over the classes for which they are defined. */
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

const RELIABILITY_BINS = 10;

function ratio(part: number, whole: number): number | null {
  return whole > 0 ? part / whole : null;
}

/** `margins` has a row for each text. */
function scoreClass(
  margins: Float64Array[],
  labels: readonly number[],
  confusion: number[][],
  label: number,
): ClassScores {
  const hits = confusion[label][label];
  const predicted = sum(confusion.map((counts) => counts[label]));
  const own: number[] = [];
  const rest: number[] = [];
  for (let row = 0; row < labels.length; row++) (labels[row] === label ? own : rest).push(margins[row][label]);
  const [texts, others] = [own.length, rest.length];
  const rising = Float64Array.from(rest).sort();
  const countBelow = (margin: number): number => firstAtLeast(others, (place) => rising[place], margin);
  const countAbove = (margin: number): number => firstAtLeast(others, (place) => -rising[others - 1 - place], -margin);
  // Mann and Whitney's count of pairs in the right order, in which a tie is half.
  const area = sum(own.map((margin) => (others + countBelow(margin) - countAbove(margin)) / 2));
  const detectionAt = (percent: number): number | null =>
    others > 0
      ? ratio(own.filter((margin) => 100 * (others - countBelow(margin)) <= percent * others).length, texts)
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

function reliabilityOf(confidences: number[], isRight: boolean[], groups: readonly number[]): ReliabilityBin[] {
  const bins = positionsByKey(
    confidences.map((confidence) => Math.min(RELIABILITY_BINS - 1, Math.floor(confidence * RELIABILITY_BINS))),
  );
  return [...bins.values()]
    .map((rows) => {
      const { value, interval } = groupedShare(
        rows.map((row) => isRight[row]),
        rows.map((row) => groups[row]),
      );
      return { texts: rows.length, confidence: mean(rows.map((row) => confidences[row])), accuracy: value, interval };
    })
    .sort((a, b) => a.confidence - b.confidence);
}

/** Each text counts by its class's weight. */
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

export function predictionsOf(logits: Matrix): number[] {
  return range(logits.rows).map((row) => predictedClass(rowOf(logits, row)));
}

export function confidencesOf(logits: Matrix): number[] {
  return predictionsOf(logits).map((label, row) => Math.exp(rowOf(logits, row)[label] - logSumExp(rowOf(logits, row))));
}

/** Texts that share a number in `groups` are not independent. */
export function scoreLogits(
  logits: Matrix,
  labels: readonly number[],
  groups: readonly number[] = range(labels.length),
): Scores {
  const margins = range(logits.rows).map((row) => logitMargins(rowOf(logits, row)));
  const predictions = predictionsOf(logits);
  const confusion = range(logits.columns).map(() => new Array<number>(logits.columns).fill(0));
  for (const [row, label] of labels.entries()) confusion[label][predictions[row]]++;
  const classes = range(logits.columns).map((label) => scoreClass(margins, labels, confusion, label));
  const macro = (name: 'f1' | 'auroc'): number | null => {
    const defined = classes.flatMap((scores) => scores[name] ?? []);
    return ratio(sum(defined), defined.length);
  };
  const isRight = labels.map((label, row) => label === predictions[row]);
  const { value: accuracy, interval: accuracyInterval } = groupedShare(isRight, groups);
  const reliability = reliabilityOf(confidencesOf(logits), isRight, groups);
  return {
    texts: labels.length,
    accuracy,
    accuracyInterval,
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
