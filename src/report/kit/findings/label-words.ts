/** The words of the tests of the label and of length. */

import { FEWEST_GROUPS, MAX_CLASSES } from '../../../analysis/design.js';
import { FEWEST_REGRESSED, LARGEST_RATIO } from '../../../analysis/limits.js';
import { type Analysis, type LayerAnalysis, shapeClasses } from '../../../analysis/results.js';
import { maximum, sum } from '../../../core/arrays.js';
import { counted, inWords, percent, rounded } from '../../../core/words.js';
import { FEWEST_ITEMS } from '../../../data/item-columns.js';
import { FEWEST_ITEMS_OF_CLASS } from '../../../data/items.js';
import { numberIn } from '../../../data/labels.js';
import { FOLDS } from '../../../stats/folds.js';
import type { Estimate } from '../../../stats/intervals.js';
import { repeatsFor } from '../../../stats/probe.js';
import { bestOf, layerList, named, passing, wasTested } from '../layer-words.js';
import { fixed, withInterval } from '../numbers.js';
import { NO_ITEMS, unitWords } from '../unit-words.js';
import type { Peak, Wording } from './wording.js';

const MOST_NAMED = 4;

function namesOf(classes: readonly { name: string }[]): string {
  return classes.length > MOST_NAMED
    ? `${classes.length} classes`
    : `class${classes.length > 1 ? 'es' : ''} ${inWords(classes.map(({ name }) => named(name)))}`;
}

function isNumeric({ label }: Analysis): boolean {
  return label.kind === 'numbers';
}

function probed(analysis: Analysis): string {
  return isNumeric(analysis) ? `the numbers of ${named(analysis.label.column)}` : `the ${namesOf(analysis.classes)}`;
}

/** The probes on length and on words, each with the layers whose probe is shown to beat it. */
function baselinesOf(analysis: Analysis): (Estimate & { name: string; beaten: LayerAnalysis[] })[] {
  const { layers, lengthAccuracy, lengthR2, wordsAccuracy, wordsR2, lengthUnit } = analysis;
  const all = [
    [`length in ${lengthUnit} alone`, lengthAccuracy ?? lengthR2, analysis.lengthInterval, 'gainOverLength'],
    ['a bag of words', wordsAccuracy ?? wordsR2, analysis.wordsInterval, 'gainOverWords'],
  ] as const;
  return all.flatMap(([name, value, interval, gain]) => {
    const beaten = passing(layers, 'probe').filter((layer) => Number(layer[gain]?.interval[0]) > 0);
    return value === undefined || !interval ? [] : [{ name, value, interval, beaten }];
  });
}

function scoreAt({ value, probeInterval }: Peak, analysis: Analysis): string {
  const chance = isNumeric(analysis) ? 0 : Number(analysis.chanceAccuracy);
  const doubt = !probeInterval || probeInterval[0] > chance ? '' : ', which that interval does not clear';
  return `its ${isNumeric(analysis) ? 'R²' : 'accuracy'} is ${withInterval(value, probeInterval)}, and chance gives ${fixed(chance)}${doubt}`;
}

function whyUnprobed({ label, unclassed }: Analysis): string {
  if (label.kind === 'numbers')
    return `No probe was fitted to the numbers of ${named(label.column)}: that takes two values and ${FEWEST_REGRESSED} separate texts or groups.`;
  if (label.texts === 0 && unclassed.noLabel > 0)
    return 'No classes were compared, since no text has a label. Name the column of labels with --label-column.';
  return `No classes were compared: that takes two labels with ${FEWEST_GROUPS} separate texts or groups each among the analysed texts.${unclassed.rareLabels.some((name) => !Number.isNaN(numberIn(name))) ? ' If the labels are amounts, add --label-kind numbers.' : ''}`;
}

/** Says why the label has no tests, in words that follow "was not tested". */
function whyUntested({ units, label }: Analysis): string {
  if (units?.ignored)
    return ` over the ${unitWords(units)} that it belongs to, so its score may only show that those are told apart: run analyze with --force.`;
  if (!units?.tooFew) return ', so it shows nothing yet: run analyze with --force and --permutations 99.';
  const each = label.kind === 'numbers' ? '' : `, with ${FEWEST_ITEMS_OF_CLASS} in each class`;
  return `: the label belongs to ${unitWords(units)}, and a test takes ${FEWEST_ITEMS} separate ones${each}. Its score can only show that those are told apart. ${NO_ITEMS}`;
}

function leftOut({ rows, classes, unclassed, units, label, contradicted = [] }: Analysis): string[] {
  if (label.kind === 'numbers')
    return [
      ...(rows.length > label.texts
        ? [
            `Left out of it: ${counted(rows.length - label.texts, 'text')} with no number, or whose copies have different ones.`,
          ]
        : []),
      'If the numbers name classes, give --label-kind classes.',
    ];
  const texts = rows.length - sum(classes.map((own) => own.texts));
  if ((classes.length === 0 && contradicted.length === 0) || texts === 0) return [];
  const reasons: [number, string][] = [
    [unclassed.noLabel, 'with no label'],
    [contradicted.length, 'whose copies have different labels'],
    [
      unclassed.fewGroups,
      `whose label has fewer than ${FEWEST_GROUPS} separate texts or groups${units?.columns.length ? `, or one item,` : ''} among those analysed, such as ${unclassed.rareLabels.map(named).join(', ')}`,
    ],
    [unclassed.manyLabels, `with other labels than the ${MAX_CLASSES} that are the most to be compared`],
  ];
  reasons.push([texts - sum(reasons.map(([count]) => count)), 'of no compared class']);
  const parts = reasons.filter(([count]) => count > 0).map(([count, reason]) => `${counted(count, 'text')} ${reason}`);
  return [`Left out of all that compares classes: ${parts.join('; ')}.`];
}

function shuffling({ largestGroup }: Analysis): string {
  return `permutations of the labels${largestGroup > 1 ? ' within mixed groups and of whole single-label groups' : ''}`;
}

export const probeWords: Wording<'probeAccuracy' | 'probeR2'> = {
  claim: (analysis) =>
    isNumeric(analysis)
      ? `a linear probe predicts ${probed(analysis)} better than shuffled ones`
      : `a linear probe tells ${probed(analysis)} apart better than shuffled labels`,
  size: scoreAt,
  leftOut,
  caveat(analysis) {
    const unbeaten = baselinesOf(analysis).flatMap(({ name, beaten }) => (beaten.length === 0 ? name : []));
    return unbeaten.length > 0 ? `no layer is shown to beat ${unbeaten.join(', or ')}` : undefined;
  },
  untested(analysis) {
    if (bestOf(analysis.layers, 'probe'))
      return `The linear probe of ${probed(analysis)} was not tested${whyUntested(analysis)}`;
    // Whoever asks about a cycle needs no labels.
    return analysis.cycle && analysis.label.texts === 0 ? undefined : whyUnprobed(analysis);
  },
  more(analysis) {
    const { layers } = analysis;
    const [best, isFound] = [bestOf(layers, 'probe'), passing(layers, 'probe').length > 0];
    const againstBaselines = baselinesOf(analysis).map(
      ({ name, value, interval, beaten }) =>
        `On ${name}, it gives ${withInterval(value, interval)}${beaten.length > 0 ? `, which the probe beats at ${layerList(beaten, layers)}` : ''}.`,
    );
    return [
      ...(best && !isFound ? [`At layer ${best.layer}, ${scoreAt(best, analysis)}.`] : []),
      ...(best && layers.length > 1 ? ['That is the best of several layers, so a little high.'] : []),
      ...(isFound ? againstBaselines : []),
    ];
  },
  method(analysis) {
    const { label, classes, layers, wordsInterval, outdated } = analysis;
    if (outdated?.includes('probe'))
      return `Probes are logistic regressions (C = 1) on the standardised full states, scored in ${FOLDS} folds that keep groups whole.`;
    const repeats = repeatsFor(isNumeric(analysis) ? label.texts : sum(classes.map(({ texts }) => texts)));
    return [
      `Probes are ridge ${isNumeric(analysis) ? 'regressions' : 'classifiers'} on the standardised full states (penalty equal to their width), scored in ${repeats} repeats of ${FOLDS} folds that keep groups whole${wasTested(layers, 'probe') ? `, and tested by ${shuffling(analysis)}` : ''}.`,
      ...(isNumeric(analysis) ? [] : ['Their 95% intervals are Wilson’s, at twice the variance between groups.']),
      ...(wordsInterval
        ? ['The same probe was fitted to a bag of words: which of the commonest words each whole text has.']
        : []),
    ].join(' ');
  },
  column: 'probe',
  cell: ({ measures }) => (measures.probeR2 === undefined ? undefined : `R² ${fixed(measures.probeR2)}`),
  figures: {
    probeAccuracy: { name: 'probe', title: 'Linear probe', axis: 'Cross-validated accuracy', scale: 'free' },
    probeR2: { name: 'regression', title: 'Linear probe of the numbers', axis: 'Cross-validated R²', scale: 'free' },
  },
};

export const betweenClassesWords: Wording<'betweenClassShare'> = {
  claim: () => 'the share of the variance between the classes exceeds that for shuffled labels',
  size: ({ value, tests }) =>
    `it is ${percent(value)}, where shuffles give ${percent(tests.betweenClasses?.nullMean ?? null)}`,
  method: (analysis) => `The share of variance between classes was tested by ${shuffling(analysis)}.`,
  column: 'between classes',
  figures: { betweenClassShare: { name: 'between-classes', title: 'Variance between classes', axis: 'Share' } },
};

export const spreadWords: Wording<'spreadRatio'> = {
  claim: () => 'the classes differ in spread',
  size({ value, classSpreads, tests }, analysis) {
    const [tightest, loosest] = [Math.min(...classSpreads), maximum(classSpreads)].map((spread) =>
      named(shapeClasses(analysis)[classSpreads.indexOf(spread)].name),
    );
    if (value >= LARGEST_RATIO) return `all the texts of ${tightest} have one state`;
    return `the mean distance in ${tightest} is ${percent(1 - 1 / value)} less than in ${loosest}, where shuffles give ${percent(1 - Math.exp(-Number(tests.spread?.nullMean)))}`;
  },
  more({ layers, classes, classSize, units }) {
    if (!wasTested(layers, 'spread')) return [];
    const small = classes.filter(({ tooSmallForShape }) => tooSmallForShape);
    const from =
      units && units.count < units.texts ? `, from ${small.length > 0 ? 'some of the ' : ''}${unitWords(units)}` : '';
    const without =
      small.length > 0 ? `, and left out the ${namesOf(small)}, with under a third of the second largest’s texts` : '';
    return [`The tests of spread and shape took ${classSize} texts of each class${from}${without}.`];
  },
  method: (analysis) =>
    `With ${analysis.classSize} texts each, the classes were brought together and tested for spread (the log ratio of their mean distances in the full states), by ${shuffling(analysis)}.`,
  column: 'spread ratio',
  figures: {
    spreadRatio: {
      name: 'spread',
      title: 'Loosest over tightest class',
      axis: 'Ratio of mean distances',
      scale: 'free',
    },
  },
};

export function shapeWords(statistic: string, column: string): Wording<never> {
  return {
    claim: () => `the classes differ in ${statistic} once spread is taken out`,
    method: () =>
      'They were also brought to one spread before the reduction, and tested for shape (total H0 persistence, and the L1 distance between Betti-1 curves) as one family.',
    column,
    note: 'Differences between classes in total H0 and Betti-1 curves are in standard deviations above shuffled labels.',
    figures: {},
  };
}

export const lengthWords: Wording<'lengthCorrelation'> = {
  claim: ({ lengthUnit }) => `the first principal component follows the texts’ length in ${lengthUnit}`,
  size: ({ value }) => `they correlate by ${rounded(value, 2)}`,
  method: ({ lengthUnits }) =>
    `The first principal component’s correlation with length was tested by permutations of the lengths among ${lengthUnits?.columns.length ? `the ${unitWords(lengthUnits)}` : 'groups of one size'}.`,
  column: 'length',
  figures: {
    lengthCorrelation: { name: 'length', title: 'First component and text length', axis: 'Absolute correlation' },
  },
};
