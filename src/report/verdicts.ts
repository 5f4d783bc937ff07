/** What the analysis found, in plain sentences. */
import { FEWEST_GROUPS } from '../analysis/design.js';
import { type Analysis, differsInShape, type LayerAnalysis, type Measure, type TestName } from '../analysis/results.js';
import { maximum } from '../core/arrays.js';
import { percent, rounded, shortened } from '../core/words.js';
import { COMPLEX_NAMES, COMPLEXES } from '../topology/diagram.js';
import { fixed, layerList, pValue } from './test-words.js';

/** In mean distances. Noise without a hole has no Rips loops of this length. */
const RING = 0.4;

/** The layer with the most of a measure, and how much. */
export function peakOf(
  layers: readonly LayerAnalysis[],
  measure: Measure,
): (LayerAnalysis & { value: number }) | undefined {
  const measured = layers.flatMap((layer) => {
    const value = layer.measures[measure];
    return value === undefined ? [] : [{ ...layer, value }];
  });
  return measured.sort((a, b) => b.value - a.value)[0];
}

function nameOf({ name }: { name: string }): string {
  return `“${shortened(name, 40)}”`;
}

function passing(layers: readonly LayerAnalysis[], name: TestName): LayerAnalysis[] {
  return layers.filter(({ tests }) => tests[name]?.significant);
}

function separation({ layers, classes, chanceAccuracy, lengthAccuracy }: Analysis): string {
  const [best, widest] = [peakOf(layers, 'probeAccuracy'), peakOf(layers, 'betweenClassShare')];
  if (!best)
    return `No classes were compared: that takes two labels with ${FEWEST_GROUPS} separate texts or groups each.`;
  const byLength = lengthAccuracy === null ? '' : `, and length alone ${fixed(lengthAccuracy)}`;
  const share = widest
    ? ` At most ${percent(widest.value)} of the variance lies between them, at layer ${widest.layer}.`
    : '';
  return `A linear probe tells the classes ${new Intl.ListFormat('en-GB').format(classes.map(nameOf))} apart best at layer ${best.layer}, with an accuracy of ${fixed(best.value)}; chance gives ${fixed(chanceAccuracy)}${byLength}.${share}`;
}

function loops({ layers }: Analysis): string {
  const tested = COMPLEXES.filter((complex) => layers[0].tests[`${complex}Loop`]);
  if (tested.length === 0) return 'Loops were not tested against the null, so none of them is a finding.';
  const smallestP = (name: TestName): string =>
    pValue(Math.min(...layers.map(({ tests }) => tests[name]?.correctedP ?? 1)));
  const sentences = tested.map((complex) => {
    const found = passing(layers, `${complex}Loop`);
    const chance = `(smallest corrected ${smallestP(`${complex}Loop`)})`;
    return found.length === 0
      ? `No ${COMPLEX_NAMES[complex]} loop exceeds the null in any layer ${chance}.`
      : `The longest ${COMPLEX_NAMES[complex]} loop exceeds the null at ${layerList(found)} ${chance}.`;
  });
  return [...sentences, ...hollowness(layers)].join(' ');
}

function hollowness(layers: readonly LayerAnalysis[]): string[] {
  const hollow = layers.filter(
    ({ tests: { ripsLoop } }) => ripsLoop && !ripsLoop.significant && ripsLoop.nullMean > RING,
  );
  if (hollow.length === 0) return [];
  return [
    `At ${layerList(hollow)} the null is itself a ring, as it keeps the texts’ distances from the mean, so the test cannot judge a loop around the mean: look at the map.`,
  ];
}

function clusters({ layers }: Analysis): string[] {
  if (!layers[0].tests.clusters) return [];
  const found = passing(layers, 'clusters');
  if (found.length > 0)
    return [`The texts fall into clusters that stay apart for longer than the null’s at ${layerList(found)}.`];
  const longest = layers.flatMap(({ merges }) => merges.slice(0, 1));
  const lone = longest.filter(({ rows }) => rows.length === 1).length;
  return [
    `No layer has clusters that exceed the null. In ${lone} of ${layers.length}, the longest H0 bar only splits off one text.`,
  ];
}

function classDifferences({ layers, classes }: Analysis): string[] {
  if (!layers[0].tests.spread) return [];
  const [spread, shape] = [passing(layers, 'spread'), layers.filter(differsInShape)];
  const widest = peakOf(spread, 'spreadRatio');
  const classWith = (value: number): string => nameOf(classes[widest?.classSpreads.indexOf(value) ?? 0]);
  const bySpread = widest
    ? `The classes differ in spread at ${layerList(spread)}: at layer ${widest.layer}, ${classWith(Math.min(...widest.classSpreads))} is ${percent(1 - 1 / widest.value)} tighter than ${classWith(maximum(widest.classSpreads))}.`
    : 'No layer shows a difference in spread between the classes.';
  const byShape =
    shape.length > 0 ? `they differ in shape at ${layerList(shape)}` : 'no layer shows a difference in shape';
  return [`${bySpread} With spread taken out, ${byShape}.`];
}

function lengthConfound({ layers }: Analysis): string[] {
  const most = peakOf(layers, 'lengthCorrelation');
  if (!most) return [];
  return [
    `The first principal component tracks text length most at layer ${most.layer}, with a correlation of ${rounded(most.value, 2)}.`,
  ];
}

export function verdicts(analysis: Analysis): string[] {
  if (analysis.layers.length === 0) return ['All texts are one point in every layer, so there is no shape to measure.'];
  return [
    separation(analysis),
    loops(analysis),
    ...clusters(analysis),
    ...classDifferences(analysis),
    ...lengthConfound(analysis),
  ];
}
