/** Fits a linear probe of classes or numbers to each layer, tests it against shuffled labels, and compares it with probes on length and on words. */
import { deviation, maximum, mean, positionsByKey, range } from '../core/arrays.js';
import { type Matrix, matrixFromRows, selectRows } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { accuracyEstimate, accuracyGains, explainedEstimate } from '../stats/cross-validated.js';
import type { Estimate } from '../stats/intervals.js';
import { probeErrors, probeHits, repeatedFolds } from '../stats/probe.js';
import { statisticOf } from '../stats/significance.js';
import { valuesWithin, withinStrata } from './columns.js';
import { type Draws, groupOfRows, labellingsOf, type Shuffleable } from './design.js';
import type { LayerDetails } from './details.js';
import type { TestMethod } from './test-method.js';

const KNOTS = { ofNumbers: 4, most: 12 };
const MOST_WORDS = 2000;

function chanceAccuracy(labels: readonly number[]): number {
  return maximum(Array.from(positionsByKey(labels).values(), ({ length }) => length)) / labels.length;
}

/** The numbers lose their stratum's mean, as the states do, and are standardised. */
function targetsOf({ strata }: Shuffleable, labels: readonly number[]): number[] {
  const values = valuesWithin(labels, strata);
  const [centre, spread] = [mean(values), deviation(values) || 1];
  return values.map((value) => (value - centre) / spread);
}

/**
 * Scores the true labels and each shuffle. `hits` has, for each of the design's rows, the share of the repeats that gave it
 * its own class, or 1 minus its squared error in variances of the numbers.
 */
function probe(states: Matrix, design: Shuffleable, draws: Draws): { scores: number[]; hits: number[] } {
  const folds = repeatedFolds(groupOfRows(design), seededRandom(draws.seed, 'probe folds'));
  const [features, labellings] = [selectRows(states, design.rows), labellingsOf(design, draws)];
  if (design.kind === 'numbers') {
    const targets = labellings.map((labels) => targetsOf(design, labels));
    const hits = probeErrors(features, targets, folds).map((errors) => errors.map((error) => 1 - error));
    return { scores: hits.map(mean), hits: hits[0] };
  }
  const hits = probeHits(features, labellings, maximum(design.labels) + 1, folds);
  // Where units differ in size, a shuffle can make one class commoner, and so easier to guess.
  const chances = labellings.map(chanceAccuracy);
  return { scores: hits.map((own, draw) => mean(own) + (chances[0] - chances[draw])), hits: hits[0] };
}

/** It keeps the hits, for the baselines and for `compare`. */
export const probeTest: TestMethod<'probeAccuracy' | 'probeR2', number[]> = {
  over: 'label',
  opens: true,
  plan: 'permutations',
  isCheap: true,
  measures: ['probeAccuracy', 'probeR2'],
  controls: { finds: ['label'], mayFind: ['spread', 'shape'] },
  observe({ states, design: ofClasses, regression }, draws) {
    const design = ofClasses ?? regression;
    if (!design) return undefined;
    const { scores, hits } = probe(states, design, draws);
    const { value, interval } = estimateOf(design, hits);
    return {
      statistics: [statisticOf(scores)],
      measures: { [regression ? 'probeR2' : 'probeAccuracy']: value },
      details: { probeInterval: interval },
      kept: hits,
    };
  },
};

/** Log length becomes a linear spline with a knot for each class, since a line would never pick a middle class. */
function lengthFeatures(lengths: readonly number[], { kind, labels }: Shuffleable): Matrix {
  const logs = lengths.map(Math.log1p);
  const knots = kind === 'numbers' ? KNOTS.ofNumbers : Math.min(maximum(labels) + 1, KNOTS.most);
  const [least, most] = [Math.min(...logs), maximum(logs)];
  const places = logs.map((log) => ((knots - 1) * (log - least)) / (most - least));
  return matrixFromRows(places.map((place) => range(knots).map((knot) => Math.max(0, 1 - Math.abs(place - knot)))));
}

/** Marks which of the commonest words each text has. A word of one text, or of all, could tell nothing. */
function wordFeatures(texts: readonly string[]): Matrix | undefined {
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  // Segmenting takes time in the square of a string's length, so a text is cut at its spaces first.
  const wordsIn = (piece: string): string[] => Array.from(segmenter.segment(piece), ({ segment }) => segment);
  const bags = texts.map(
    (text) =>
      new Set(
        text
          .toLowerCase()
          .match(/\S{1,200}/gu)
          ?.flatMap(wordsIn),
      ),
  );
  const words = [...positionsByKey(bags.flatMap((bag) => [...bag]))]
    .filter(([, { length }]) => length > 1 && length < texts.length)
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MOST_WORDS);
  return words.length > 0 ? matrixFromRows(bags.map((bag) => words.map(([word]) => Number(bag.has(word))))) : undefined;
}

function estimateOf(design: Shuffleable, hits: readonly number[]): Estimate {
  const groups = groupOfRows(design);
  if (design.kind !== 'numbers') return accuracyEstimate(hits, groups, design.items && new Set(design.items).size);
  const errors = hits.map((hit) => 1 - hit);
  return explainedEstimate(errors, targetsOf(design, design.labels), groups);
}

/** The gain of the second hits over the first, in each pair. The intervals hold all together. */
export function probeGains(design: Shuffleable, pairs: [number[], number[]][], seed: number): Estimate[] {
  const largest = design.kind === 'numbers' ? Infinity : 1;
  return accuracyGains(pairs, groupOfRows(design), seededRandom(seed, 'gains'), largest);
}

/** The baselines read these, which have an entry for each analysed text. There are lengths only if they differ. */
export interface Surface {
  lengths?: readonly number[];
  texts?: readonly string[];
  strata?: readonly number[];
}

export interface Baselines {
  /** The accuracy of always naming the commonest class, and of a probe on length alone. */
  chanceAccuracy: number | null;
  lengthAccuracy: number | null;
  /** A numeric label has this in place of `lengthAccuracy`. */
  lengthR2?: number;
  lengthInterval?: [number, number];
  /** The same probe on a bag of the texts' words gives these. */
  wordsAccuracy?: number;
  wordsR2?: number;
  wordsInterval?: [number, number];
}

/** Sets each layer's `hits` beside those of the same probe on length and on words. */
export function againstBaselines(
  hits: readonly number[][],
  design: Shuffleable,
  { lengths, texts, strata }: Surface,
  seed: number,
): Baselines & { gains: Pick<LayerDetails, 'gainOverLength' | 'gainOverWords'>[] } {
  const [byLength, byWords] = [lengths && lengthFeatures(lengths, design), texts && wordFeatures(texts)].map(
    (features) => {
      if (!features) return undefined;
      const own = probe(strata ? withinStrata(features, strata) : features, design, { from: 0, to: 0, seed }).hits;
      const pairs = hits.map((ofLayer): [number[], number[]] => [own, ofLayer]);
      return { ...estimateOf(design, own), gains: probeGains(design, pairs, seed) };
    },
  );
  const scores =
    design.kind === 'numbers'
      ? { chanceAccuracy: null, lengthAccuracy: null, lengthR2: byLength?.value, wordsR2: byWords?.value }
      : {
          chanceAccuracy: chanceAccuracy(design.labels),
          lengthAccuracy: byLength?.value ?? null,
          wordsAccuracy: byWords?.value,
        };
  return {
    ...scores,
    lengthInterval: byLength?.interval,
    wordsInterval: byWords?.interval,
    gains: hits.map((_, layer) => ({ gainOverLength: byLength?.gains[layer], gainOverWords: byWords?.gains[layer] })),
  };
}
