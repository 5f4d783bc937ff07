/** What the analysis found, in plain sentences. */
import { FEWEST_GROUPS } from '../analysis/design.js';
import {
  type Analysis,
  differsInShape,
  FEWEST_TESTED,
  type LayerAnalysis,
  type Measure,
  type TestName,
} from '../analysis/results.js';
import { maximum, sum } from '../core/arrays.js';
import { counted, percent, rounded, shortened } from '../core/words.js';
import { wilsonInterval } from '../stats/scores.js';
import { COMPLEX_NAMES, COMPLEXES } from '../topology/diagram.js';
import { fixed, layerList, pValue } from './test-words.js';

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

function separation({ layers, rows, classes, chanceAccuracy, lengthAccuracy }: Analysis): string {
  const [best, widest] = [peakOf(layers, 'probeAccuracy'), peakOf(layers, 'betweenClassShare')];
  if (!best)
    return `No classes were compared: that takes two labels with ${FEWEST_GROUPS} separate texts or groups each.`;
  const texts = sum(classes.map((own) => own.texts));
  const names = new Intl.ListFormat('en-GB').format(classes.map(nameOf));
  const accuracies = `at layer ${best.layer}, with an accuracy of ${fixed(best.value)}; chance gives ${fixed(chanceAccuracy)}${lengthAccuracy === null ? '' : `, and length alone ${fixed(lengthAccuracy)}`}`;
  const isClear = wilsonInterval(best.value, texts)[0] > Number(chanceAccuracy);
  return [
    isClear
      ? `A linear probe tells the classes ${names} apart best ${accuracies}.`
      : `In no layer does a linear probe tell the classes ${names} apart clearly better than chance. It does best ${accuracies}.`,
    widest &&
      `At most ${percent(widest.value)} of the variance lies between them, at layer ${widest.layer} (${percent((classes.length - 1) / (texts - 1))} by chance).`,
    texts < rows.length &&
      `Left out of all that compares classes: ${counted(rows.length - texts, 'text')} with no label or a rarer one.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function loops({ layers, rows }: Analysis): string {
  const tested = COMPLEXES.filter((complex) => layers[0].tests[`${complex}Loop`]);
  if (tested.length === 0)
    return `Loops were not tested against the null${rows.length < FEWEST_TESTED ? `, which takes ${FEWEST_TESTED} distinct texts` : ''}, so none of them is a finding.`;
  const smallestP = (name: TestName): string =>
    pValue(Math.min(...layers.map(({ tests }) => tests[name]?.correctedP ?? 1)));
  const sentences = tested.map((complex) => {
    const found = passing(layers, `${complex}Loop`);
    const chance = `(smallest corrected ${smallestP(`${complex}Loop`)})`;
    return found.length === 0
      ? `No ${COMPLEX_NAMES[complex]} loop exceeds the null in any layer ${chance}.`
      : `The longest ${COMPLEX_NAMES[complex]} loop exceeds the null at ${layerList(found)} ${chance}.`;
  });
  return sentences.join(' ');
}

function clusters({ layers, largestGroup }: Analysis): string[] {
  if (!layers[0].tests.clusters) return [];
  const found = passing(layers, 'clusters');
  if (found.length > 0)
    return [
      `The texts fall into clusters that stay apart for longer than the null’s at ${layerList(found)}.${largestGroup > 2 ? ` The null ignores groups, which hold up to ${largestGroup} texts here and may themselves be the clusters.` : ''}`,
    ];
  const longest = layers.flatMap(({ merges }) => merges.slice(0, 1));
  const lone = longest.filter(({ rows }) => rows.length === 1).length;
  return [
    `No layer has clusters that exceed the null. In ${lone} of ${counted(layers.length, 'layer')}, the longest H0 bar only splits off one text.`,
  ];
}

function classDifferences({ layers, classes, classSize }: Analysis): string[] {
  if (!layers[0].tests.spread) return [];
  const [spread, shape] = [passing(layers, 'spread'), layers.filter(differsInShape)];
  const widest = peakOf(spread, 'spreadRatio');
  const classWith = (value: number): string => nameOf(classes[widest?.classSpreads.indexOf(value) ?? 0]);
  const bySpread = widest
    ? `The classes differ in spread at ${layerList(spread)}: at layer ${widest.layer}, ${classWith(Math.min(...widest.classSpreads))} is ${percent(1 - 1 / widest.value)} tighter than ${classWith(maximum(widest.classSpreads))}.`
    : 'No layer shows a difference in spread between the classes.';
  const byShape =
    shape.length > 0 ? `they differ in shape at ${layerList(shape)}` : 'no layer shows a difference in shape';
  return [`${bySpread} With spread taken out, ${byShape}. Both tests took ${classSize} texts of each class.`];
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
    ...(analysis.duplicates.length > 0
      ? [
          `Left out of the analysis: ${counted(analysis.duplicates.length, 'text')} with the same states as an earlier one.`,
        ]
      : []),
  ];
}
