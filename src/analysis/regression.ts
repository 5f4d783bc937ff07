/** Probes a numeric label by ridge regression, and tests that against shuffled labels. */

import { deviation, mean, positionsByKey } from '../core/arrays.js';
import { matrixFromRows, selectRows } from '../core/matrix.js';
import { seededRandom, shuffled } from '../core/random.js';
import { explainedEstimate } from '../stats/cross-validated.js';
import { probeErrors, repeatedFolds } from '../stats/probe.js';
import { type Statistic, statisticOf, testFamily } from '../stats/significance.js';
import { type Variable, withinStrata } from './columns.js';
import { groupOfRows, labellingsOf, type Shuffleable } from './design.js';
import { lengthFeatures, type ProbeTask } from './probes.js';
import type { Analysis, LayerAnalysis } from './results.js';
import { FEWEST_REGRESSED } from './test-names.js';

export interface LayerRegression extends Statistic {
  /** Each row's squared error, in variances of the label. */
  errors: number[];
}

const LENGTH_KNOTS = 4;

/** The labels lose their stratum's mean, as the states do, and are standardised. There is no design for one value, or for too few groups. */
export function regressionDesign(
  { rows, values: given }: Variable,
  groups: readonly number[],
  seed: number,
  strata?: readonly number[],
): Shuffleable | undefined {
  const column = matrixFromRows(given.map((value) => [value]));
  const values = strata
    ? [
        ...withinStrata(
          column,
          rows.map((row) => strata[row]),
        ).data,
      ]
    : given;
  const members = [...positionsByKey(rows.map((row) => groups[row])).values()];
  if (members.length < FEWEST_REGRESSED || new Set(values).size < 2) return undefined;
  const [centre, spread] = [mean(values), deviation(values)];
  return {
    rows,
    labels: values.map((value) => (value - centre) / spread),
    groups: shuffled(members, seededRandom(seed, 'class order')),
  };
}

export function regressLayer({
  states,
  design,
  settings,
}: Omit<ProbeTask, 'design'> & { design: Shuffleable }): LayerRegression {
  const folds = repeatedFolds(groupOfRows(design), seededRandom(settings.seed, 'probe folds'));
  const labellings = labellingsOf(design, settings);
  const errors = probeErrors(selectRows(states, design.rows), labellings, folds);
  return {
    ...statisticOf(errors.map((own, draw) => 1 - mean(own) / deviation(labellings[draw]) ** 2 || 0)),
    errors: errors[0],
  };
}

/** Puts one regression for each layer into an analysis. `lengths` are those of the analysed texts, if they differ. */
export function withRegressions(
  analysis: Analysis,
  regressions: readonly LayerRegression[],
  { design, lengths, seed }: { design: Shuffleable; lengths?: number[]; seed: number },
): Analysis {
  const tests = regressions[0]?.drawn.length ? testFamily(regressions) : [];
  const estimateOf = ({ errors }: LayerRegression) => explainedEstimate(errors, design.labels, groupOfRows(design));
  const layers = analysis.layers.map((layer, position): LayerAnalysis => {
    const { value, interval } = estimateOf(regressions[position]);
    return {
      ...layer,
      measures: { ...layer.measures, probeR2: value },
      tests: { ...layer.tests, ...(tests[position] && { probe: tests[position] }) },
      probeInterval: interval,
    };
  });
  const states = lengths && lengthFeatures(lengths, LENGTH_KNOTS);
  const byLength = states && estimateOf(regressLayer({ states, design, settings: { permutations: 0, seed } }));
  return { ...analysis, lengthR2: byLength?.value, lengthInterval: byLength?.interval, layers };
}
