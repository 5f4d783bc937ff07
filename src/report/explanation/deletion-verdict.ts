/** Tests whether removing the players with the largest values lowers the margin more than removing random ones. */
import { median, range } from '../../core/arrays.js';
import { counted, rounded } from '../../core/words.js';
import { DELETED_SHARES, type DeletionCurves, type Explanation } from '../../explain/explanation.js';
import { sideOf } from '../../stats/comparisons.js';
import { type Estimate, FEWEST_INDEPENDENT, groupedSignedMean } from '../../stats/intervals.js';
import { type ExplanationStudy, meanDeletion, strongestFirst } from './attributions.js';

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
  if (size < FEWEST_INDEPENDENT)
    return [`${removal} A test of that difference needs ${FEWEST_INDEPENDENT} separate texts or groups.`];
  const difference = compareDeletion(explanations, groups);
  const [low, high] = difference.interval.map((end) => rounded(end));
  const finding = ['beats', 'is not shown to beat', 'is worse than'][sideOf(difference) + 1];
  const units = size < groups.length ? `${counted(size, 'group')} of texts` : counted(size, 'text');
  return [
    `The ranking of the ${by}s ${finding} a random one. ${removal} The paired difference in margin is ${rounded(difference.value)} (95% interval ${low} to ${high}, over ${units}).`,
  ];
}
