/** Says whether a classifier beats chance and its baselines. Unfavourable findings come first. */
import { counted } from '../../core/words.js';
import { type BaselineComparison, beatsChance, type Comparisons, sideOf } from '../../stats/comparisons.js';
import { type Estimate, FEWEST_INDEPENDENT } from '../../stats/intervals.js';
import { NO_ITEMS, unitWords } from './unit-words.js';

/** This is shown for results of earlier versions, which made no such tests. */
export const UNTESTED =
  'This result was saved without a test against chance or baselines. Add --force to make it again with them.';

/** Gives a phrase such as "0.750 (95% interval 0.601 to 0.856)". */
export function describeInterval({ value, interval: [low, high] }: Estimate): string {
  // A balanced accuracy that equals the plain one must not round the other way for noise in its sum.
  return `${Number(value.toPrecision(12)).toFixed(3)} (95% interval ${low.toFixed(3)} to ${high.toFixed(3)})`;
}

/** Gives a phrase such as "40 test texts from new.csv in 20 groups". */
export function describeTestTexts(texts: number, groups = texts, file?: string | null): string {
  return `${counted(texts, 'test text')}${file ? ` from ${file}` : ''}${groups < texts ? ` in ${counted(groups, 'group')}` : ''}`;
}

/** Says so if the texts are only a sample of the input. */
export function sampleFinding(input: string, sampled: { texts: number; of: number } | undefined): string[] {
  if (!sampled || sampled.texts === sampled.of) return [];
  return [
    `All this rests on a sample of ${sampled.texts.toLocaleString('en-US')} of the ${counted(sampled.of, 'text')} of ${input}.`,
  ];
}

function againstBaseline(subject: string, { name, accuracy, difference }: BaselineComparison): string {
  const relation = ['is worse than', 'is not shown to be better than', 'is better than'][sideOf(difference) + 1];
  return `${subject} ${relation} ${name}, whose accuracy is ${accuracy.toFixed(3)}: the paired difference in accuracy is ${describeInterval(difference)}.`;
}

/** `subject` starts each sentence, and `tested` names what it was tested on. */
export function classifierVerdicts(subject: string, tested: string, comparisons: Comparisons | undefined): string[] {
  if (!comparisons) return [UNTESTED];
  const { groups, items, balancedAccuracy, chance, baselines } = comparisons;
  if (items?.tooFew)
    return [
      `${subject} is not shown to beat chance or its baselines: the labels belong to ${unitWords(items)}, which could not be held out. Its scores on ${tested} can only show that those are told apart. ${NO_ITEMS}`,
    ];
  const texts = items ? `${tested}, of ${unitWords(items)} that it did not learn from` : tested;
  if (groups < FEWEST_INDEPENDENT)
    return [
      `${subject} is not shown to beat chance or its baselines: a test needs ${FEWEST_INDEPENDENT} separate texts or groups, and there are only ${texts}.`,
    ];
  const isAbove = beatsChance(comparisons);
  const ofChance = `${subject} ${isAbove ? 'beats' : 'is not shown to beat'} chance: on ${texts}, its balanced accuracy is ${describeInterval(balancedAccuracy)}, and chance is ${chance.toFixed(3)}.`;
  const [worse, unclear, better] = [-1, 0, 1].map((side) =>
    baselines.filter(({ difference }) => sideOf(difference) === side).map((own) => againstBaseline(subject, own)),
  );
  return isAbove ? [...worse, ...unclear, ofChance, ...better] : [ofChance, ...worse, ...unclear, ...better];
}
