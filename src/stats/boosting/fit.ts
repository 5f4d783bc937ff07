/** Fits an Explainable Boosting Machine (Lou, Caruana et al.): shapes first, then the most promising pairs, in bags. */
import { deviation, mean, range, sum } from '../../core/arrays.js';
import { type Matrix, rowOf, transpose } from '../../core/matrix.js';
import { seededRandom } from '../../core/random.js';
import { groupedFolds } from '../folds.js';
import { type Bag, type BinnedTable, boostTables, histogramOf } from './cyclic-boosting.js';
import { type Axis, type BoostedModel, cellOf, importanceOf, logOdds, type Term, weightedMean } from './model.js';
import { bestStump } from './stumps.js';

export interface BoostingSettings {
  bags: number;
  pairs: number;
  seed: number;
}

export interface Cases {
  features: Matrix;
  /** Each label is 0 or 1. */
  labels: readonly number[];
  groups: readonly number[];
}

const BINS = { shape: 128, pair: 32 };
const SMOOTHING_ROUNDS = 75;
/** Pairs are sought among this many of the most important features. */
const PAIR_CANDIDATES = 50;

/** Makes at most `bins` of about equal size, with cuts halfway between neighbouring values. */
function axisOf(feature: number, values: Float64Array, bins: number): Axis {
  const sorted = values.toSorted();
  const changes = range(sorted.length).filter((at) => at > 0 && sorted[at] > sorted[at - 1]);
  const cuts: number[] = [];
  let start = 0;
  for (const at of changes) {
    if (changes.length >= bins && at - start < (sorted.length - start) / (bins - cuts.length)) continue;
    cuts.push((sorted[at - 1] + sorted[at]) / 2);
    start = at;
  }
  return { feature, cuts };
}

function tableOf(axes: Axis[], features: Matrix): BinnedTable {
  const [rows, columns = 1] = axes.map(({ cuts }) => cuts.length + 1);
  return { rows, columns, cells: Uint16Array.from(range(features.rows), (row) => cellOf(axes, rowOf(features, row))) };
}

/** Each bag holds out a fifth of the groups. */
function bagsOf({ labels, groups }: Cases, { bags, seed }: BoostingSettings): Bag[] {
  const made: Bag[] = [];
  while (made.length < bags) {
    const folds = groupedFolds(labels, groups, seededRandom(seed, `bag ${made.length}`));
    made.push(...folds.map(({ train, test }) => ({ train: Int32Array.from(train), held: Int32Array.from(test) })));
  }
  return made.slice(0, bags);
}

/** Averages and centres the bags' scores. The offset is what centring took away. */
function averaged(axes: Axis[], { cells }: BinnedTable, byBag: Float64Array[]): { term: Term; offset: number } {
  const counts = Array.from(byBag[0], () => 0);
  for (const cell of cells) counts[cell]++;
  const offsets = byBag.map((scores) => weightedMean(counts, (cell) => scores[cell]));
  const byCell = counts.map((_, cell) => byBag.map((scores, bag) => scores[cell] - offsets[bag]));
  return { term: { axes, counts, scores: byCell.map(mean), spreads: byCell.map(deviation) }, offset: mean(offsets) };
}

/** The FAST algorithm picks the pairs whose four quadrants best fit what the shapes leave over. */
function promisingPairs(model: BoostedModel, { features }: Cases, labels: Uint8Array, count: number): Axis[][] {
  const columns = transpose(features);
  const everyone = Int32Array.from(range(features.rows));
  const odds = Float64Array.from(everyone, (row) => Math.exp(logOdds(model, rowOf(features, row))));
  const axes = model.terms
    .toSorted((a, b) => importanceOf(b) - importanceOf(a))
    .slice(0, count > 0 ? PAIR_CANDIDATES : 0)
    .map(({ axes: [{ feature }] }) => axisOf(feature, rowOf(columns, feature), BINS.pair));
  return axes
    .flatMap((first, place) => axes.slice(place + 1).map((second) => [first, second]))
    .map((pair) => ({ pair, gain: bestStump(histogramOf(tableOf(pair, features), everyone, labels, odds))?.gain ?? 0 }))
    .filter(({ gain }) => gain > 0)
    .sort((a, b) => b.gain - a.gain)
    .slice(0, count)
    .map(({ pair }) => pair);
}

/** `onBag` hears of each bag twice: for its shapes, and for its pairs. */
export function fitBoostedModel(cases: Cases, settings: BoostingSettings, onBag = (): void => {}): BoostedModel {
  const { features } = cases;
  const labels = Uint8Array.from(cases.labels);
  const priorOdds = sum(labels) / (labels.length - sum(labels));
  const bags = bagsOf(cases, settings).map((bag) => ({
    ...bag,
    odds: new Float64Array(labels.length).fill(priorOdds),
  }));
  const model: BoostedModel = { intercept: Math.log(priorOdds), terms: [] };
  const addTerms = (terms: Axis[][], smoothing: number): void => {
    const tables = terms.map((axes) => tableOf(axes, features));
    const fitted = bags.map((bag, position) => {
      const random = seededRandom(settings.seed, `cuts ${position}`);
      const scores = boostTables(tables, bag, labels, bag.odds, { smoothing, random });
      onBag();
      return scores;
    });
    for (const [position, axes] of terms.entries()) {
      const { term, offset } = averaged(
        axes,
        tables[position],
        fitted.map((scores) => scores[position]),
      );
      model.intercept += offset;
      if (term.scores.some((score) => score !== 0)) model.terms.push(term);
    }
  };

  const columns = transpose(features);
  const shapes = range(features.columns).map((feature) => [axisOf(feature, rowOf(columns, feature), BINS.shape)]);
  addTerms(
    shapes.filter(([{ cuts }]) => cuts.length > 0),
    SMOOTHING_ROUNDS,
  );
  addTerms(promisingPairs(model, cases, labels, settings.pairs), 0);
  return model;
}
