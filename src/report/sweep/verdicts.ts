/** Puts the analysis's findings into sentences. Each finding rests on a test or an interval. */

import type { Analysis } from '../../analysis/results.js';
import { counted, rounded } from '../../core/words.js';
import { layerList, named, passing, peakOf, smallestP } from '../kit/layer-words.js';
import { overUnits } from '../kit/unit-words.js';
import { classDifferences, lengthName, separation } from './class-verdicts.js';
import { loopVerdict, ringVerdict } from './loop-verdicts.js';

function clusters({ layers, rows, largestGroup }: Analysis): string[] {
  if (!layers[0].tests.clusters) return [];
  const found = passing(layers, 'clusters');
  if (found.length > 0)
    return [
      `The ${rows.length} texts fall into clusters that stay apart for longer than the null’s at ${layerList(found, layers)} (${smallestP(layers, 'clusters')}).${largestGroup > 2 ? ` The null ignores groups, which hold up to ${largestGroup} texts here and may themselves be the clusters.` : ''}`,
    ];
  const longest = layers.flatMap(({ merges }) => merges.slice(0, 1));
  const lone = longest.filter(({ rows }) => rows.length === 1).length;
  return [
    `No layer has clusters that exceed the null (${smallestP(layers, 'clusters')}). In ${lone} of ${counted(layers.length, 'layer')}, the longest H0 bar only splits off one text.`,
  ];
}

export function lengthConfound(analysis: Analysis): string[] {
  const { layers } = analysis;
  const found = passing(layers, 'length');
  const most = peakOf(found, 'lengthCorrelation');
  if (!most) return [];
  return [
    `The first principal component correlates with the texts’ ${lengthName(analysis)} at ${layerList(found, layers)} (${smallestP(layers, 'length')}${overUnits(analysis.lengthUnits)}), by up to ${rounded(most.value, 2)} at layer ${most.layer}.`,
  ];
}

function withinNote({ within }: Analysis): string[] {
  if (!within) return [];
  const leftOut =
    within.leftOut > 0
      ? ` That leaves out ${counted(within.leftOut, 'text')} with no value there, or one that no other text has.`
      : '';
  return [`All this is after taking out the mean of each value of ${named(within.column)}.${leftOut}`];
}

export function verdicts(analysis: Analysis): string[] {
  if (analysis.layers.length === 0) return ['All texts are one point in every layer, so there is no shape to measure.'];
  return [
    ...ringVerdict(analysis),
    // Whoever asks about a cycle needs no labels.
    ...(analysis.cycle && analysis.label?.texts === 0 ? [] : separation(analysis)),
    loopVerdict(analysis),
    ...clusters(analysis),
    ...classDifferences(analysis),
    ...lengthConfound(analysis),
    ...withinNote(analysis),
    ...(analysis.duplicates.length > 0
      ? [
          `Left out of the analysis: ${counted(analysis.duplicates.length, 'text')} with the same states as an earlier one, to rounding. Different texts get the same if they differ only past the token limit, or in words that the model cannot spell.`,
        ]
      : []),
  ];
}
