/** Fits a linear probe to each layer, tests it against shuffled labels, and compares it with a probe on length. */
import { maximum, mean, range } from '../core/arrays.js';
import { type Matrix, matrixFromRows, selectRows } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import { accuracyEstimate, accuracyGains } from '../stats/cross-validated.js';
import { probeHits, repeatedFolds } from '../stats/probe.js';
import { type Statistic, statisticOf, testFamily } from '../stats/significance.js';
import { chanceAccuracy, type Design, groupOfRows, labellingsOf, type Shuffles } from './design.js';
import type { Analysis, LayerAnalysis } from './results.js';

export interface ProbeTask {
  /** These are the states of all analysed texts, with or without a class. */
  states: Matrix;
  design: Design;
  settings: Shuffles;
}

export interface LayerProbe extends Statistic {
  /** For each of the design's rows, the share of the repeats that gave it its own label. */
  hits: number[];
}

const MOST_KNOTS = 12;

export function probeLayer({ states, design, settings }: ProbeTask): LayerProbe {
  const folds = repeatedFolds(groupOfRows(design), seededRandom(settings.seed, 'probe folds'));
  const hits = probeHits(selectRows(states, design.rows), labellingsOf(design, settings), design.classes.length, folds);
  return { ...statisticOf(hits.map(mean)), hits: hits[0] };
}

/** Log length becomes a linear spline with a knot for each class, since a line would never pick a middle class. */
export function lengthFeatures(lengths: readonly number[], classCount: number): Matrix {
  const logs = lengths.map(Math.log1p);
  const [least, most, knots] = [Math.min(...logs), maximum(logs), Math.min(classCount, MOST_KNOTS)];
  const places = logs.map((log) => ((knots - 1) * (log - least)) / (most - least));
  return matrixFromRows(places.map((place) => range(knots).map((knot) => Math.max(0, 1 - Math.abs(place - knot)))));
}

/** Puts one probe for each layer into an analysis. `lengths` are those of the analysed texts, if they differ. */
export function withProbes(
  analysis: Analysis,
  probes: readonly LayerProbe[],
  { design, lengths, seed }: { design: Design; lengths?: number[]; seed: number },
): Analysis {
  const groups = groupOfRows(design);
  const tests = probes[0]?.drawn.length ? testFamily(probes) : [];
  const states = lengths && lengthFeatures(lengths, design.classes.length);
  const byLength = states && probeLayer({ states, design, settings: { permutations: 0, seed } }).hits;
  const gains =
    byLength &&
    accuracyGains(
      probes.map(({ hits }) => [byLength, hits]),
      groups,
      seededRandom(seed, 'gains'),
    );
  const layers = analysis.layers.map((layer, position): LayerAnalysis => {
    const { value, interval } = accuracyEstimate(probes[position].hits, groups);
    return {
      ...layer,
      measures: { ...layer.measures, probeAccuracy: value },
      tests: { ...layer.tests, ...(tests[position] && { probe: tests[position] }) },
      probeInterval: interval,
      gainOverLength: gains?.[position],
    };
  });
  const length = byLength && accuracyEstimate(byLength, groups);
  return {
    ...analysis,
    chanceAccuracy: chanceAccuracy(design),
    lengthAccuracy: length?.value ?? null,
    lengthInterval: length?.interval,
    layers,
  };
}
