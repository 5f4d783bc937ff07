/** Puts the findings about the classes into sentences. Each finding rests on a test or an interval. */

import { FEWEST_GROUPS, MAX_CLASSES } from '../../analysis/design.js';
import { type Analysis, type LayerAnalysis, shapeClasses } from '../../analysis/results.js';
import { FEWEST_REGRESSED, LARGEST_RATIO, SHAPE_TESTS } from '../../analysis/test-names.js';
import { maximum, sum } from '../../core/arrays.js';
import { counted, inWords, percent } from '../../core/words.js';
import { FEWEST_ITEMS } from '../../data/item-columns.js';
import { FEWEST_ITEMS_OF_CLASS } from '../../data/items.js';
import { numberIn } from '../../data/labels.js';
import type { Estimate } from '../../stats/intervals.js';
import { layerList, named, passing, peakOf, SHAPE_STATISTICS, smallestP } from '../kit/layer-words.js';
import { fixed, withInterval } from '../kit/numbers.js';
import { NO_ITEMS, overUnits, unitWords } from '../kit/unit-words.js';

const MOST_NAMED = 4;

function namesOf(classes: readonly { name: string }[]): string {
  return classes.length > MOST_NAMED
    ? `${classes.length} classes`
    : `class${classes.length > 1 ? 'es' : ''} ${inWords(classes.map(({ name }) => named(name)))}`;
}

export function lengthName({ lengthUnit }: Analysis): string {
  return lengthUnit ? `length in ${lengthUnit}` : 'length';
}

/** The probes on length and on words, each with the layers whose probe is shown to beat it. */
export function baselinesOf(analysis: Analysis): (Estimate & { name: string; beaten: LayerAnalysis[] })[] {
  const { layers, lengthAccuracy, lengthR2, wordsAccuracy, wordsR2 } = analysis;
  const all = [
    [`${lengthName(analysis)} alone`, lengthAccuracy ?? lengthR2, analysis.lengthInterval, 'gainOverLength'],
    ['a bag of words', wordsAccuracy ?? wordsR2, analysis.wordsInterval, 'gainOverWords'],
  ] as const;
  return all.flatMap(([name, value, interval, gain]) => {
    const beaten = passing(layers, 'probe').filter((layer) => Number(layer[gain]?.interval[0]) > 0);
    return value === undefined || !interval ? [] : [{ name, value, interval, beaten }];
  });
}

function againstBaselines(analysis: Analysis): string {
  const sentences = baselinesOf(analysis).map(({ name, value, interval, beaten }) => {
    const outcome =
      beaten.length === 0
        ? 'which no layer is shown to beat'
        : `which the probe beats at ${layerList(beaten, analysis.layers)}`;
    return ` On ${name}, it gives ${withInterval(value, interval)}, ${outcome}.`;
  });
  return sentences.join('');
}

/** Says why the label has no tests, in words that follow "was not tested". */
function whyUntested({ units, label }: Analysis): string {
  if (units?.ignored)
    return ` over the ${unitWords(units)} that it belongs to, so its score may only show that those are told apart: run analyze with --force.`;
  if (!units?.tooFew) return ', so it shows nothing yet: run analyze with --force and --permutations 99.';
  const each = label?.kind === 'numbers' ? '' : `, with ${FEWEST_ITEMS_OF_CLASS} in each class`;
  return `: the label belongs to ${unitWords(units)}, and a test takes ${FEWEST_ITEMS} separate ones${each}. Its score can only show that those are told apart. ${NO_ITEMS}`;
}

function probe(analysis: Analysis): string {
  const { layers, classes, chanceAccuracy } = analysis;
  const found = passing(layers, 'probe');
  const best = peakOf(found.length > 0 ? found : layers, 'probeAccuracy');
  if (!best && analysis.unclassed?.noLabel === analysis.rows.length)
    return 'No classes were compared, since no text has a label. Name the column of labels with --label-column.';
  if (!best)
    return `No classes were compared: that takes two labels with ${FEWEST_GROUPS} separate texts or groups each among the analysed texts.${analysis.unclassed?.rareLabels.some((name) => !Number.isNaN(numberIn(name))) ? ' If the labels are amounts, add --label-kind numbers.' : ''}`;
  const accuracy = `Its accuracy reaches ${withInterval(best.value, best.probeInterval)}, at layer ${best.layer}${layers.length > 1 ? ' (the best of several layers, so a little high)' : ''}; always naming the commonest class gives ${fixed(chanceAccuracy)}`;
  if (!best.tests.probe)
    return `The linear probe of the ${namesOf(classes)} was not tested${whyUntested(analysis)} ${accuracy}.`;
  const chance = smallestP(layers, 'probe') + overUnits(analysis.units);
  if (found.length === 0)
    return `In no layer is a linear probe’s accuracy for the ${namesOf(classes)} shown to be above that for shuffled labels (${chance}). ${accuracy}.`;
  const isAhead = Number(best.probeInterval?.[0]) > Number(chanceAccuracy);
  return `A linear probe tells the ${namesOf(classes)} apart better than shuffled labels at ${layerList(found, layers)} (${chance}). ${accuracy}${isAhead ? '' : ', which that interval does not clear'}.${againstBaselines(analysis)}`;
}

function regression(analysis: Analysis, column: string): string {
  const { layers, units } = analysis;
  const found = passing(layers, 'probe');
  const best = peakOf(found.length > 0 ? found : layers, 'probeR2');
  const numbers = `the numbers of ${named(column)}`;
  if (!best)
    return `No probe was fitted to ${numbers}: that takes two values and ${FEWEST_REGRESSED} separate texts or groups.`;
  const chance = smallestP(layers, 'probe') + overUnits(units);
  const outcome = !best.tests.probe
    ? `The linear probe of ${numbers} was not tested${whyUntested(analysis)}`
    : found.length > 0
      ? `A linear probe predicts ${numbers} better than shuffled ones at ${layerList(found, layers)} (${chance}).`
      : `In no layer is a linear probe shown to predict ${numbers} better than shuffled ones (${chance}).`;
  const heldOut = units?.columns.length && best.tests.probe ? 'items' : 'texts';
  const isDoubtful = found.length > 0 && Number(best.probeInterval?.[0]) <= 0;
  const lacking = analysis.rows.length - Number(analysis.label?.texts);
  return `${outcome} Its R² on held-out ${heldOut} reaches ${withInterval(best.value, best.probeInterval)}, at layer ${best.layer}${layers.length > 1 ? ' (the best of several layers, so a little high)' : ''}; always naming the mean gives 0${isDoubtful ? ', which that interval does not clear' : ''}.${found.length > 0 ? againstBaselines(analysis) : ''}${lacking > 0 ? ` Left out of it: ${counted(lacking, 'text')} with no number, or whose copies have different ones.` : ''} If the numbers name classes, give --label-kind classes.`;
}

function betweenClasses({ layers, units }: Analysis): string[] {
  const found = passing(layers, 'betweenClasses');
  const widest = peakOf(found, 'betweenClassShare');
  if (!widest) return [];
  return [
    `The share of the variance between the classes exceeds that for shuffled labels at ${layerList(found, layers)}${overUnits(units)}. It reaches ${percent(widest.value)} at layer ${widest.layer}, where shuffles give ${percent(widest.tests.betweenClasses?.nullMean ?? null)}.`,
  ];
}

function leftOut({ rows, classes, unclassed, units, contradicted = [] }: Analysis): string[] {
  const texts = rows.length - sum(classes.map((own) => own.texts));
  if ((classes.length === 0 && contradicted.length === 0) || texts === 0) return [];
  const reasons: [number, string][] = unclassed
    ? [
        [unclassed.noLabel, 'with no label'],
        [contradicted.length, 'whose copies have different labels'],
        [
          unclassed.fewGroups,
          `whose label has fewer than ${FEWEST_GROUPS} separate texts or groups${units?.columns.length ? `, or one item,` : ''} among those analysed, such as ${unclassed.rareLabels.map(named).join(', ')}`,
        ],
        [unclassed.manyLabels, `with other labels than the ${MAX_CLASSES} that are the most to be compared`],
      ]
    : [[texts, 'of no compared class']];
  const parts = reasons.filter(([count]) => count > 0).map(([count, reason]) => `${counted(count, 'text')} ${reason}`);
  return [`Left out of all that compares classes: ${parts.join('; ')}.`];
}

/** Says whether the label can be read from each layer. */
export function separation(analysis: Analysis): string[] {
  if (analysis.label?.kind === 'numbers') return [regression(analysis, analysis.label.column)];
  return [probe(analysis), [...betweenClasses(analysis), ...leftOut(analysis)].join(' ')].filter(Boolean);
}

function spread(analysis: Analysis): string {
  const { layers } = analysis;
  const found = passing(layers, 'spread');
  const [widest, chance] = [peakOf(found, 'spreadRatio'), smallestP(layers, 'spread')];
  if (!widest) return `No layer shows a difference in spread, the mean distance within a class (${chance}).`;
  const classWith = (value: number): string => named(shapeClasses(analysis)[widest.classSpreads.indexOf(value)].name);
  const [tightest, loosest] = [Math.min(...widest.classSpreads), maximum(widest.classSpreads)].map(classWith);
  const byChance = percent(1 - Math.exp(-Number(widest.tests.spread?.nullMean)));
  const contrast =
    widest.value >= LARGEST_RATIO
      ? `all the texts of ${tightest} have one state`
      : `${tightest} is ${percent(1 - 1 / widest.value)} tighter than ${loosest}, where shuffles give ${byChance}`;
  return `The classes differ in spread, the mean distance within a class, at ${layerList(found, layers)} (${chance}): at layer ${widest.layer}, ${contrast}.`;
}

function shape({ layers }: Analysis): string {
  const tested = SHAPE_TESTS.filter((name) => layers[0].tests[name]);
  const found = tested
    .filter((name) => passing(layers, name).length > 0)
    .map((name) => `${SHAPE_STATISTICS[name].name} at ${layerList(passing(layers, name), layers)}`);
  const names = new Intl.ListFormat('en-GB', { type: 'disjunction' });
  const outcome =
    found.length > 0
      ? `they differ in ${found.join(', and in ')}`
      : `no layer shows a difference in ${names.format(tested.map((name) => SHAPE_STATISTICS[name].name))}`;
  return `With spread taken out, ${outcome} (${smallestP(layers, ...tested)}).`;
}

/** Says whether the classes differ in spread or shape, apart from their means. */
export function classDifferences(analysis: Analysis): string[] {
  const { layers, classes, classSize, units } = analysis;
  if (!layers[0].tests.spread) return [];
  const small = classes.filter(({ tooSmallForShape }) => tooSmallForShape);
  const from =
    units && units.count < units.texts ? `, from ${small.length > 0 ? 'some of the ' : ''}${unitWords(units)}` : '';
  const without =
    small.length > 0 ? `, and left out the ${namesOf(small)}, with under a third of the second largest’s texts` : '';
  return [`${spread(analysis)} ${shape(analysis)} Both tests took ${classSize} texts of each class${from}${without}.`];
}
