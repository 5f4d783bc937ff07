/** Fits a linear probe of classes or numbers to each layer, tests it against shuffled labels, and compares it with probes on length and on words. */
import { deviation, maximum, mean, positionsByKey, range } from '../core/arrays.js';
import { type Matrix, matrixFromRows, selectRows } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { accuracyEstimate, accuracyGains, explainedEstimate } from '../stats/cross-validated.js';
import type { Estimate } from '../stats/intervals.js';
import { probeErrors, probeHits, repeatedFolds } from '../stats/probe.js';
import { type Statistic, statisticOf, testFamily } from '../stats/significance.js';
import { valuesWithin, withinStrata } from './columns.js';
import { groupOfRows, labellingsOf, type Shuffleable, type Shuffles } from './design.js';
import type { Analysis, LayerAnalysis } from './results.js';

export interface ProbeTask {
  /** These are the states of all analysed texts, with or without a label. */
  states: Matrix;
  design: Shuffleable;
  settings: Shuffles;
}

export interface LayerProbe extends Statistic {
  /** For each of the design's rows, the share of the repeats that gave it its own class, or 1 minus its squared error in variances of the numbers. */
  hits: number[];
}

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

export function probeLayer({ states, design, settings }: ProbeTask): LayerProbe {
  const folds = repeatedFolds(groupOfRows(design), seededRandom(settings.seed, 'probe folds'));
  const [features, labellings] = [selectRows(states, design.rows), labellingsOf(design, settings)];
  if (design.kind === 'numbers') {
    const targets = labellings.map((labels) => targetsOf(design, labels));
    const hits = probeErrors(features, targets, folds).map((errors) => errors.map((error) => 1 - error));
    return { ...statisticOf(hits.map(mean)), hits: hits[0] };
  }
  const hits = probeHits(features, labellings, maximum(design.labels) + 1, folds);
  // Where units differ in size, a shuffle can make one class commoner, and so easier to guess.
  const chances = labellings.map(chanceAccuracy);
  return { ...statisticOf(hits.map((own, draw) => mean(own) + (chances[0] - chances[draw]))), hits: hits[0] };
}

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

/** Puts one probe for each layer into an analysis. */
export function withProbes(
  analysis: Analysis,
  probes: readonly LayerProbe[],
  { design, lengths, texts, strata, seed }: Surface & { design: Shuffleable; seed: number },
): Analysis {
  const isNumeric = design.kind === 'numbers';
  const tests = probes[0]?.drawn.length ? testFamily(probes) : [];
  const [byLength, byWords] = [lengths && lengthFeatures(lengths, design), texts && wordFeatures(texts)].map(
    (features) => {
      if (!features) return undefined;
      const states = strata ? withinStrata(features, strata) : features;
      const { hits } = probeLayer({ states, design, settings: { permutations: 0, seed } });
      const pairs = probes.map((own): [number[], number[]] => [hits, own.hits]);
      return { ...estimateOf(design, hits), gains: probeGains(design, pairs, seed) };
    },
  );
  const layers = analysis.layers.map((layer, position): LayerAnalysis => {
    const { value, interval } = estimateOf(design, probes[position].hits);
    return {
      ...layer,
      measures: { ...layer.measures, [isNumeric ? 'probeR2' : 'probeAccuracy']: value },
      tests: { ...layer.tests, ...(tests[position] && { probe: tests[position] }) },
      probeInterval: interval,
      gainOverLength: byLength?.gains[position],
      gainOverWords: byWords?.gains[position],
    };
  });
  const scores = isNumeric
    ? { lengthR2: byLength?.value, wordsR2: byWords?.value }
    : {
        chanceAccuracy: chanceAccuracy(design.labels),
        lengthAccuracy: byLength?.value ?? null,
        wordsAccuracy: byWords?.value,
      };
  const intervals = { lengthInterval: byLength?.interval, wordsInterval: byWords?.interval };
  return { ...analysis, units: design.units, ...scores, ...intervals, layers };
}
