/** Compares the best of many cross-validated classifiers against chance and baselines, with allowance for the choice. */
import { maximum, sum } from '../core/arrays.js';
import { type Comparisons, compareClassifier, hitsOf, sideOf, type TestTexts } from './comparisons.js';

/**
 * Each fold's texts train the other folds' classifiers, so accuracy varies more than on held-out texts. With this
 * factor, shuffled labels beat chance about as rarely as they do in a held-out test: `bench/claims.js` measures it.
 */
const VARIANCE_FACTOR = 1.5;

/** Each setting and baseline is given as its predictions. Only the baseline that is furthest from beaten is kept. */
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
