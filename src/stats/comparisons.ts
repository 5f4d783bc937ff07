/** Compares a classifier against chance and against its baselines, all on the same texts. */
import { maximum, mean, sum } from '../core/arrays.js';
import { type Allowances, balancedAccuracy, type Estimate, pairedDifference, type Units } from './intervals.js';

export interface TestTexts {
  labels: readonly number[];
  /** Texts that share a number are not independent. */
  groups: readonly number[];
  /** The items that the labels belong to, if there are any. */
  items?: Units;
}

export interface BaselineComparison {
  name: string;
  accuracy: number;
  /** The classifier's accuracy minus the baseline's. */
  difference: Estimate;
}

export interface Comparisons {
  /** Counts the independent groups that the texts form. */
  groups: number;
  items?: Units;
  balancedAccuracy: Estimate;
  /** The most that answers unrelated to the labels give on average, however unequal the classes are. */
  chance: number;
  baselines: BaselineComparison[];
}

/** Gives 1 for each right prediction, and 0 for each wrong one. */
export function hitsOf(predictions: readonly number[], labels: readonly number[]): number[] {
  return predictions.map((label, row) => Number(label === labels[row]));
}

/** `baselines` has each one's predictions under its name. */
export function compareClassifier(
  predictions: readonly number[],
  baselines: Record<string, readonly number[]>,
  { labels, groups: given, items }: TestTexts,
  allowances?: Allowances,
): Comparisons {
  // Items that it has learnt from are no evidence, so they count as one, whose intervals have no ends.
  const groups = items?.tooFew ? given.map(() => 0) : given;
  const hits = hitsOf(predictions, labels);
  return {
    groups: new Set(given).size,
    ...(items && { items }),
    balancedAccuracy: balancedAccuracy(hits, labels, groups, allowances),
    chance: 1 / new Set(labels).size,
    baselines: Object.entries(baselines).map(([name, own]) => {
      const rival = hitsOf(own, labels);
      return { name, accuracy: mean(rival), difference: pairedDifference(hits, rival, groups, allowances) };
    }),
  };
}

/** Tells where an interval lies from a value: 1 if wholly above, −1 if wholly below, and otherwise 0. */
export function sideOf({ interval: [low, high] }: Estimate, value = 0): -1 | 0 | 1 {
  if (low > value) return 1;
  return high < value ? -1 : 0;
}

export function beatsChance({ balancedAccuracy, chance }: Comparisons): boolean {
  return sideOf(balancedAccuracy, chance) > 0;
}

/**
 * Each fold's texts train the other folds' classifiers, so accuracy varies more than on held-out texts. With this
 * factor, shuffled labels beat chance about as rarely as they do in a held-out test: `bench/claims.js` measures it.
 */
const VARIANCE_FACTOR = 1.5;

/**
 * Compares the best of many cross-validated classifiers against chance and baselines, with allowance for the choice.
 * Each setting and baseline is given as its predictions. Only the baseline that is furthest from beaten is kept.
 */
export function compareBest(
  settings: readonly (readonly number[])[],
  baselines: Record<string, readonly number[]>,
  texts: TestTexts,
): { position: number; comparisons: Comparisons } {
  const hits = settings.map((predictions) => sum(hitsOf(predictions, texts.labels)));
  const position = hits.indexOf(maximum(hits));
  const choices = Math.max(settings.length, Object.keys(baselines).length);
  const all = compareClassifier(settings[position], baselines, texts, { choices, varianceFactor: VARIANCE_FACTOR });
  const [closest] = all.baselines.toSorted(
    (a, b) => sideOf(a.difference) - sideOf(b.difference) || b.accuracy - a.accuracy,
  );
  return { position, comparisons: { ...all, baselines: [closest] } };
}
