/** Says at which step of a training its structure forms. */

import { asClaimed, openingIn } from '../../../analysis/claims.js';
import type { Analysis } from '../../../analysis/results.js';
import type { TestName } from '../../../analysis/tests.js';
import {
  type CellMeasure,
  layersPassing,
  onsetOf,
  type TrajectoryCell,
  type TrajectoryStep,
} from '../../../analysis/trajectory/results.js';
import { maximum } from '../../../core/arrays.js';
import { percent } from '../../../core/words.js';
import { capitalised, caveatOf, overWhat, unshownClause, unshownOf } from '../../kit/findings/sentences.js';
import { WORDS } from '../../kit/findings/test-words.js';
import { layerList, named, wasTested } from '../../kit/layer-words.js';
import { fixed } from '../../kit/numbers.js';

/** Gives nothing unless the last step passes the test. */
function onset(steps: readonly TrajectoryStep[], test: TestName, analysis: Analysis): string[] {
  const position = onsetOf(steps, test);
  if (position === undefined) return [];
  const at = (step: TrajectoryStep): string => layerList(layersPassing(step, test), step.layers);
  const [before, first, last] = [steps[position - 1], steps[position], steps[steps.length - 1]];
  const when = first === last ? `at the last step, ${last.step},` : `from step ${first.step} on,`;
  const start = before ? `but that is not shown at step ${before.step}` : 'which is the first';
  const where = at(first) === at(last) ? `at ${at(first)}` : `first at ${at(first)}, and in the end at ${at(last)}`;
  const sentence = `${capitalised(WORDS[test].claim(analysis))} ${when} ${start}: ${where}${overWhat(analysis, test)}${caveatOf(analysis, test)}.`;
  return [[sentence, ...(test === 'clusters' ? clusterSizes(steps) : [])].join(' ')];
}

/** The layer with the most of a measure, or with a `sign` of -1 the least. */
function extreme({ layers }: TrajectoryStep, measure: CellMeasure, sign = 1): TrajectoryCell | undefined {
  return layers
    .filter((cell) => cell[measure] !== undefined)
    .sort((a, b) => sign * (Number(b[measure]) - Number(a[measure])))[0];
}

/** The test cannot tell whether the clusters are the classes, or a few texts that have moved away. */
function clusterSizes(steps: readonly TrajectoryStep[]): string[] {
  const position = onsetOf(steps, 'clusters');
  const sizes = [...new Set(position === undefined ? [] : [steps[position], steps[steps.length - 1]])].map((step) => {
    const widest = extreme({ ...step, layers: layersPassing(step, 'clusters') }, 'clusterGap');
    const mix = widest?.clusterLabel
      ? `; ${widest.clusterLabelTexts} of the smaller are ${named(widest.clusterLabel)}`
      : '';
    return `${widest?.smallerCluster} and ${widest?.largerCluster} texts at step ${step.step} (layer ${widest?.layer}${mix})`;
  });
  return sizes.length > 0 ? [`The two that merge first have ${sizes.join(', and ')}.`] : [];
}

function drift(steps: readonly TrajectoryStep[]): string[] {
  const [first, last] = [steps[0], steps[steps.length - 1]];
  const [widest, furthest] = [extreme(last, 'betweenClassShare'), extreme(last, 'ckaWithStart', -1)];
  const shares = steps.map(({ layers }) => layers.find(({ layer }) => layer === widest?.layer)?.betweenClassShare);
  const start = shares.findIndex((share) => share !== undefined);
  const before = shares[start];
  const gains = shares.map((share, position) => Number(share) - Number(shares[position - 1]) || 0);
  const steepest = gains.indexOf(maximum(gains));
  const when =
    steepest > 0 && steps.length > 2
      ? `, rising most between steps ${steps[steepest - 1].step} and ${steps[steepest].step}`
      : '';
  const changes = [
    widest &&
      before !== undefined &&
      `the share of variance between the classes goes from ${percent(before)} to ${percent(Number(widest.betweenClassShare))} at layer ${widest.layer}${when}`,
    furthest && `the CKA with step ${first.step} is down to ${fixed(furthest.ckaWithStart)} at layer ${furthest.layer}`,
  ].filter(Boolean);
  return changes.length > 0
    ? [`By step ${last.step}, ${changes.join('; ')}. That describes these texts, and is not tested.`]
    : [];
}

/** Every step has the texts and units of the last one's analysis. */
export function trajectoryVerdicts(steps: readonly TrajectoryStep[], last: Analysis): string[] {
  const unshown = unshownOf(asClaimed(last), openingIn(last.layers));
  const untested = wasTested(last.layers, 'probe') ? undefined : WORDS.probe.untested?.(last);
  return [
    ...openingIn(last.layers).flatMap((test) => onset(steps, test, last)),
    ...(unshown.length > 0
      ? [
          `At the last step, ${steps[steps.length - 1].step}, ${unshownClause(last, unshown, (test) => overWhat(last, test))}.`,
        ]
      : []),
    ...(untested ? [untested] : []),
    ...drift(steps),
  ];
}

/** The first row holds the headings. Each cell is the best layer's. */
export function trajectoryRows(steps: readonly TrajectoryStep[]): string[][] {
  const cell = (step: TrajectoryStep, measure: CellMeasure, sign = 1): string => {
    const best = extreme(step, measure, sign);
    return best ? `${fixed(best[measure])} (${best.layer})` : '–';
  };
  const probe = extreme(steps[0], 'probeR2') ? 'probeR2' : 'probeAccuracy';
  return [
    ['step', 'best probe', 'most between classes', 'least CKA with start', 'layers with clusters'],
    ...steps.map((step) => [
      String(step.step),
      cell(step, probe),
      cell(step, 'betweenClassShare'),
      step === steps[0] ? '' : cell(step, 'ckaWithStart', -1),
      layersPassing(step, 'clusters').length > 0
        ? layerList(layersPassing(step, 'clusters'), step.layers).replace(/^\w+ /, '')
        : '',
    ]),
  ];
}
