/** Says which of a layer's dimensions leads, how much of the margin they explain together, and what deletion shows. */

import { mean, median, range, sum } from '../../core/arrays.js';
import { counted, percent, rounded } from '../../core/words.js';
import { plainLabel } from '../../data/labels.js';
import { DELETED_SHARES, type DeletionCurves, type Explanation } from '../../explain/explanation.js';
import { shareWords } from '../../explain/verdict.js';
import { sideOf } from '../../stats/comparisons.js';
import { type Estimate, FEWEST_INDEPENDENT, groupedSignedMean } from '../../stats/intervals.js';
import { type ExplanationStudy, meanDeletion, strongestFirst } from './attributions.js';

type Study = Pick<ExplanationStudy, 'by' | 'explanations' | 'groups'> & { layer?: string | null };

function isTestable(groups: readonly number[]): boolean {
  return new Set(groups).size >= FEWEST_INDEPENDENT;
}

/** A two-sided test of the winner against the second is enough to verify its rank (Hung and Fithian, 2019). */
function leader({ explanations }: Study, groups: readonly number[]): string[] {
  const sizes = explanations[0].players.map((_, player) =>
    explanations.map(({ players }) => Math.abs(players[player].shap)),
  );
  const [first, second] = range(sizes.length).sort((a, b) => mean(sizes[b]) - mean(sizes[a]));
  const total = sum(sizes.map(mean));
  if (second === undefined || total === 0) return [];
  const share = `Dimension ${first} has the largest values in ${explanations.length === 1 ? 'this text' : 'these texts'}: ${rounded(mean(sizes[first]))} on average, or ${percent(mean(sizes[first]) / total)} of all.`;
  if (!isTestable(groups))
    return [`${share} A test of that lead needs ${FEWEST_INDEPENDENT} separate texts or groups.`];
  const lead = groupedSignedMean(
    sizes[first].map((size, text) => size - sizes[second][text]),
    groups,
  );
  const [low, high] = lead.interval.map((end) => rounded(end));
  return [
    `${share} It ${sideOf(lead) > 0 ? 'leads' : 'is not shown to lead'} the next, dimension ${second}: the difference is ${rounded(lead.value)} (95% interval ${low} to ${high}).`,
  ];
}

/** The share is the slope through the origin of what the dimensions explain against what there is to explain. */
function coverage({ explanations, layer }: Study, groups: readonly number[]): string[] {
  if (explanations.some(({ backgroundValue }) => backgroundValue === undefined)) return [];
  const gaps = explanations.map(({ value, backgroundValue }) => value - Number(backgroundValue));
  const explained = explanations.map(({ value, baseValue }) => value - baseValue);
  const square = mean(gaps.map((gap) => gap * gap));
  if (square === 0) return [];
  const share = mean(gaps.map((gap, text) => gap * explained[text])) / square;
  const influences = gaps.map((gap, text) => share + (gap * (explained[text] - share * gap)) / square);
  const [low, high] = groupedSignedMean(influences, groups).interval.map(percent);
  const dimensions = `${counted(explanations[0].players.length, 'dimension')} of layer ${layer}`;
  return [
    `Together, the ${dimensions} explain ${percent(share)}${isTestable(groups) ? ` (95% interval ${low} to ${high})` : ''} of how far a text’s margin lies from that of the background texts, which is ${rounded(mean(gaps.map(Math.abs)))} on average.`,
  ];
}

export function dimensionVerdicts(study: Study): string[] {
  if (study.by !== 'dimension') return [];
  const groups = study.groups ?? range(study.explanations.length);
  return [...coverage(study, groups), ...leader(study, groups)];
}

/** One step is tested, and always the same, so there is no choice to correct for. */
const TESTED_STEP = 3;

/** Estimates the mean margin after ranked deletion minus that after random deletion. Every text needs its curves. */
export function compareDeletion(explanations: readonly Explanation[], groups: readonly number[]): Estimate {
  const differences = explanations.map(({ deletion }) => {
    const { ranked, random } = deletion as DeletionCurves;
    return ranked[TESTED_STEP] - random[TESTED_STEP];
  });
  return groupedSignedMean(differences, groups);
}

/** Tests whether removing the players with the largest values lowers the margin more than removing random ones. */
export function deletionVerdicts({
  by,
  explanations,
  groups = range(explanations.length),
}: ExplanationStudy): string[] {
  const share = DELETED_SHARES[TESTED_STEP];
  const typicalPlayers = median(explanations.map((explanation) => strongestFirst(explanation).length));
  if (typicalPlayers * share < 1 || !explanations.every(({ deletion }) => deletion)) return [];
  const curve = meanDeletion(explanations);
  const { ranked, random } = curve[TESTED_STEP];
  const removal = `Removing about ${Math.round(100 * share)}% of the ${by}s, those with the largest values, takes the mean margin from ${rounded(curve[0].ranked)} to ${rounded(ranked)}. Removing as many at random takes it to ${rounded(random)}.`;
  const { size } = new Set(groups);
  if (!isTestable(groups))
    return [`${removal} A test of that difference needs ${FEWEST_INDEPENDENT} separate texts or groups.`];
  const difference = compareDeletion(explanations, groups);
  const [low, high] = difference.interval.map((end) => rounded(end));
  const finding = ['beats', 'is not shown to beat', 'is worse than'][sideOf(difference) + 1];
  const units = size < groups.length ? `${counted(size, 'group')} of texts` : counted(size, 'text');
  return [
    `The ranking of the ${by}s ${finding} a random one. ${removal} The paired difference in margin is ${rounded(difference.value)} (95% interval ${low} to ${high}, over ${units}).`,
  ];
}

/** A language model's reasons are for a choice among its answers, which it may not be making, or not well. */
export function answerVerdicts({
  explanations,
  classes,
}: Pick<ExplanationStudy, 'explanations' | 'classes'>): string[] {
  const shares = explanations.flatMap(({ share }) => share ?? []);
  if (shares.length === 0) return [];
  const labelled = explanations.filter(({ label }) => classes.map(plainLabel).includes(plainLabel(label)));
  const right = labelled.filter(({ label, predicted }) => plainLabel(label) === plainLabel(predicted));
  const accuracy = ` Among them, it is right on ${right.length} of ${counted(labelled.length, 'labelled text')}.`;
  return [
    `${shareWords(mean(shares))}${shares.length > 1 ? ', on average' : ''}.${labelled.length > 0 ? accuracy : ''}`,
  ];
}
