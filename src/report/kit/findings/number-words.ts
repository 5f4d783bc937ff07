/** The words of the tests of a number's trend and periods. */
import type { Period } from '../../../analysis/details.js';
import { FEWEST_CYCLES, FEWEST_NUMBERS } from '../../../analysis/limits.js';
import { isSharp } from '../../../analysis/numbers/number-line.js';
import type { Analysis, LayerAnalysis } from '../../../analysis/results.js';
import { positionsByKey, sum } from '../../../core/arrays.js';
import { brief, inWords, percent } from '../../../core/words.js';
import { FEWEST_ITEMS } from '../../../data/item-columns.js';
import { LEVEL } from '../../../stats/significance.js';
import { bestOf, layerList, named, passing } from '../layer-words.js';
import { fixed, withInterval } from '../numbers.js';
import type { Wording } from './wording.js';

const MOST_IN_CELL = 5;

function subject({ numbers }: Analysis): string {
  return `the ${numbers?.values.length} values of ${named(numbers?.column ?? '')}`;
}

function isLogarithmic({ trend }: LayerAnalysis): boolean {
  return Number(trend?.difference?.value) > 0;
}

function trendShares({ trend }: LayerAnalysis): string {
  const difference = withInterval(Number(trend?.difference?.value), trend?.difference?.interval);
  return `a logarithm explains ${fixed(trend?.logarithm)} of their variance and a line ${fixed(trend?.line)}, a difference of ${difference}`;
}

export const trendWords: Wording<'logarithmGain' | 'lineShare'> = {
  claim(analysis, found = []) {
    const [logarithmic, linear] = [found.filter(isLogarithmic), found.filter((own) => !isLogarithmic(own))];
    const [toLogarithm, toLine] = ['a logarithm more closely than a line', 'a line more closely than a logarithm'];
    if (found.length === 0) return `${subject(analysis)} follow a line or a logarithm more closely than the other`;
    if (logarithmic.length * linear.length === 0)
      return `${subject(analysis)} follow ${linear.length > 0 ? toLine : toLogarithm}`;
    return `${subject(analysis)} follow ${toLogarithm} (${layerList(logarithmic, analysis.layers)}), or the reverse,`;
  },
  size: trendShares,
  caveat: ({ numbers }) =>
    numbers?.units && `that counts the ${numbers.units.length} items or groups which they belong to`,
  untested(analysis) {
    const best = bestOf(analysis.layers, 'trend');
    if (analysis.numbers?.followsStrata)
      return `The shape of ${subject(analysis)} was not tested: the values of ${named(analysis.within?.column ?? '')} hold different ranges of them, so taking their means out would bend it. Give --within none.`;
    const count = analysis.numbers?.units?.length ?? FEWEST_ITEMS;
    if (count < FEWEST_ITEMS)
      return `A line and a logarithm were not compared: ${subject(analysis)} belong to fewer than ${FEWEST_ITEMS} separate items or groups.`;
    return (
      best &&
      `Over ${subject(analysis)}, a line and a logarithm have one shape. It explains up to ${fixed(best.value)} of their variance, at layer ${best.layer}.`
    );
  },
  more({ layers }) {
    const best = bestOf(layers, 'trend');
    if (!best?.trend?.difference) return [];
    return passing(layers, 'trend').length > 0
      ? ['That compares two straight directions, and does not show that either is the values’ whole shape.']
      : [`They differ most at layer ${best.layer}, where ${trendShares(best)}.`];
  },
  method: (analysis) =>
    `The centroids of ${subject(analysis)} were regressed on the number and on its logarithm, and the difference in explained variance has a jackknife interval over ${analysis.numbers?.units ? 'the items or groups that they belong to' : 'the values'}.`,
  column: 'log − line',
  cell: ({ trend }) => (trend && !trend.difference ? '–' : undefined),
  note: 'Log − line is the difference in explained variance.',
  figures: {
    logarithmGain: { name: 'logarithm', title: 'A logarithm against a line', axis: 'Difference in explained variance' },
    lineShare: { name: 'line', title: 'A line through the numbers', axis: 'Explained variance' },
  },
};

/** A layer's verdict may have been corrected across tests since its periods were, and they must bear the same. */
export function periodsIn({ periods = [], tests }: LayerAnalysis): Period[] {
  const factor = Number(tests.periods?.correctedP) / Math.min(...periods.map(({ p }) => p));
  return periods.filter(({ p, significant }) => significant && factor * p <= LEVEL * (1 + 1e-9));
}

function periodName({ numbers }: Pick<Analysis, 'numbers'>, period: number): string {
  return `${numbers?.stretch && isSharp(numbers.stretch, period) ? '' : 'about '}${brief(period)}`;
}

/** Gives a phrase such as "10 (with its harmonics 5 and 2)". */
function periodList(analysis: Analysis, periods: readonly Period[]): string {
  const roots = positionsByKey(periods.map(({ period, harmonicOf }) => harmonicOf ?? period));
  const families = Array.from(roots, ([root, places]) => {
    const harmonics = places.flatMap((place) =>
      periods[place].harmonicOf ? periodName(analysis, periods[place].period) : [],
    );
    const [name, word] = [periodName(analysis, root), harmonics.length > 1 ? 'harmonics' : 'harmonic'];
    if (harmonics.length === places.length) return `${inWords(harmonics)} (${word} of ${name})`;
    return harmonics.length > 0 ? `${name} (with its ${word} ${inWords(harmonics)})` : name;
  });
  return inWords(families);
}

export const periodWords: Wording<'periodicShare' | 'periodRatio'> = {
  claim: (analysis) => `${subject(analysis)} have a period`,
  size(best, analysis) {
    const periods = periodsIn(best);
    const share = sum(periods.map((own) => own.share));
    return `${percent(share)} of their variance repeats with the period${periods.length > 1 ? 's' : ''} ${periodList(analysis, periods)}`;
  },
  untested: ({ numbers }) =>
    numbers && !numbers.stretch && !numbers.followsStrata
      ? `No period of ${named(numbers.column)} was looked for: that takes ${FEWEST_NUMBERS} values that lie about evenly.`
      : undefined,
  leftOut({ numbers, cycle }) {
    if (!numbers?.stretch) return [];
    const [{ values }, { from, to }] = [numbers, numbers.stretch];
    const words = `Periods were looked for only among the ${to - from} values from ${brief(values[from])} to ${brief(values[to - 1])}, which lie about evenly.`;
    const short =
      numbers.cyclePeriod &&
      !cycle &&
      `A period of ${brief(numbers.cyclePeriod)} has too few remainders for a test of their order.`;
    return [...(to - from < values.length ? [words] : []), ...(short ? [short] : [])];
  },
  more(analysis) {
    const [{ layers }, tried = []] = [analysis, analysis.numbers?.stretch?.periods];
    const all = [...new Set(layers.flatMap(periodsIn).map(({ period }) => period))].sort((a, b) => b - a);
    const where = all.map((period) => {
      const found = layers.filter((layer) => periodsIn(layer).some((own) => own.period === period));
      return `${periodName(analysis, period)} at ${layerList(found, layers)}`;
    });
    const caution = 'A tokenizer that splits digits makes a period of 10 by itself, which --random-weights would show.';
    return [
      ...(tried.length > 0
        ? [
            `Periods from ${brief(tried[tried.length - 1])} to ${brief(tried[0])} were tried. A shorter one could pass for a longer.`,
          ]
        : []),
      ...(where.length > 0 ? [`Those that pass are ${where.join('; ')}.`, caution] : []),
    ];
  },
  method: (analysis) =>
    `After a line and a logarithm were taken out, ${analysis.numbers?.stretch?.periods.length} periods that come round at least ${FEWEST_CYCLES} times were each tested against the five frequencies on either side, by a saddlepoint approximation with those frequencies’ covariance, and Bonferroni’s correction.`,
  column: 'periods',
  cell(layer) {
    const names = periodsIn(layer).map(({ period }) => brief(period));
    return [...names.slice(0, MOST_IN_CELL), ...(names.length > MOST_IN_CELL ? ['…'] : [])].join(', ') || '–';
  },
  figures: {
    periodicShare: { name: 'periods', title: 'Variance in periods that stand out', axis: 'Share' },
    periodRatio: { name: 'period-ratio', title: 'The spectrum’s highest peak', axis: 'Power over that beside it' },
  },
};
