/** The few sentences that open the page. Each is the short form of a verdict, and rests on the same test. */

import type { Analysis } from '../../../analysis/results.js';
import { LEAD_TESTS, SHAPE_TESTS, type TestName } from '../../../analysis/test-names.js';
import type { Interventions } from '../../../intervene/results.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../../topology/diagram.js';
import { MOST_HEADLINES, named, passing, peakOf, whereFound } from '../../kit/layer-words.js';
import { fixed, withInterval } from '../../kit/numbers.js';
import { overUnits, unitWords } from '../../kit/unit-words.js';
import { baselinesOf, lengthName } from '../class-verdicts.js';
import { lengthUnit, type Study } from '../study.js';
import { useHeadline } from '../use/verdicts.js';

/** From the strongest finding down. What most runs show says least, and a test that found nothing comes last. */
const STRENGTHS = [
  'ring',
  'use',
  'loop',
  'order',
  'probe',
  'clusters',
  'shape',
  'length',
  'spread',
  'nothing',
] as const;

interface Headline {
  strength: (typeof STRENGTHS)[number];
  sentence: string;
}

function ring(analysis: Analysis): Headline[] {
  if (!analysis.cycle) return [];
  const values = `The ${analysis.cycle.values.length} values of ${named(analysis.cycle.column)}`;
  const [closed, ordered] = [whereFound(analysis.layers, 'ring'), whereFound(analysis.layers, 'order')];
  if (closed) return [{ strength: 'ring', sentence: `${values} close into a ring ${closed}.` }];
  if (!ordered)
    return [{ strength: 'nothing', sentence: `${values} are not shown to lie in their order in any layer.` }];
  return [
    { strength: 'order', sentence: `${values} lie in their order ${ordered}, but are not shown to close into a ring.` },
  ];
}

function probe(analysis: Analysis): Headline[] {
  const { layers, label, chanceAccuracy, units } = analysis;
  const isNumeric = label?.kind === 'numbers';
  const found = passing(layers, 'probe');
  const best = peakOf(found.length > 0 ? found : layers, isNumeric ? 'probeR2' : 'probeAccuracy');
  if (!best) return [];
  const subject = isNumeric ? `the numbers of ${named(label.column)}` : 'the labels';
  const untested = units?.tooFew ? `, since they belong to only ${unitWords(units)}` : '';
  if (!best.tests.probe)
    return [{ strength: 'nothing', sentence: `The probe of ${subject} was not tested${untested}.` }];
  if (found.length === 0)
    return [
      {
        strength: 'nothing',
        sentence: `In no layer is a linear probe shown to read ${subject} better than shuffled ones${overUnits(units)}.`,
      },
    ];
  const chance = isNumeric ? 0 : chanceAccuracy;
  const peak = layers.length > 1 ? [' of up to', ` at the best, layer ${best.layer}`] : [' of', ''];
  const score = `${isNumeric ? 'an R²' : 'an accuracy'}${peak[0]} ${withInterval(best.value, best.probeInterval)}${peak[1]}`;
  const isClear = Number(best.probeInterval?.[0]) > Number(chance);
  const rivals = [
    `chance gives ${fixed(chance)}${isClear ? '' : ', which that interval does not clear'}`,
    ...baselinesOf(analysis).map(
      ({ name, value, beaten }) =>
        `${name} ${fixed(value)}${beaten.length > 0 ? '' : ', which no layer is shown to beat'}`,
    ),
  ];
  const sentence = `A linear probe reads ${subject} ${whereFound(layers, 'probe')}${overUnits(units)}, with ${score}; ${rivals.join('; ')}.`;
  return [{ strength: 'probe', sentence }];
}

function loop(analysis: Analysis): Headline {
  const tested = COMPLEXES.filter((complex) => analysis.layers[0].tests[LEAD_TESTS[complex]]);
  if (tested.length === 0)
    return { strength: 'nothing', sentence: 'Loops were not tested, so none of them is a finding.' };
  const places = tested.flatMap((complex) => {
    const where = whereFound(analysis.layers, LEAD_TESTS[complex]);
    return where ? `in ${COMPLEX_NAMES[complex]} ${where}` : [];
  });
  const among = ` among the ${analysis.rows.length} ${analysis.cycle ? 'single ' : ''}texts`;
  if (places.length > 0) return { strength: 'loop', sentence: `One loop stands out${among} ${places.join(', and ')}.` };
  const names = tested.map((complex) => COMPLEX_NAMES[complex]).join(' or ');
  const nor =
    analysis.layers[0].tests.clusters && !whereFound(analysis.layers, 'clusters')
      ? ', and no clusters exceed the null'
      : '';
  return { strength: 'nothing', sentence: `No ${names} loop stands out${among} in any layer${nor}.` };
}

function useSentence(results: Interventions, analysis: Analysis): string {
  const isDoubtful = ['confounded', 'none'].includes(results.control.kind) && results.layers.some(({ used }) => used);
  const sentence = useHeadline(results, analysis);
  return isDoubtful
    ? `${sentence.slice(0, -1)}, unless it only goes together with the label that the model learnt.`
    : sentence;
}

function lesser(analysis: Analysis): Headline[] {
  const groups = analysis.largestGroup > 2 ? ', which may only be their groups' : '';
  const wordings: [Headline['strength'], TestName[], (where: string) => string][] = [
    ['clusters', ['clusters'], (where) => `The ${analysis.rows.length} texts fall into clusters ${where}${groups}.`],
    [
      'shape',
      [...SHAPE_TESTS],
      (where) => `With spread taken out, the classes differ in shape ${where}${overUnits(analysis.units)}.`,
    ],
    [
      'length',
      ['length'],
      (where) =>
        `The first principal component follows the texts’ ${lengthName(analysis)} ${where}${overUnits(analysis.lengthUnits)}.`,
    ],
    ['spread', ['spread'], (where) => `The classes differ in spread ${where}${overUnits(analysis.units)}.`],
  ];
  return wordings.flatMap(([strength, tests, say]) => {
    const where = whereFound(analysis.layers, ...tests);
    return where ? [{ strength, sentence: say(where) }] : [];
  });
}

/** Each question that the run asked is answered, even with no. Lesser findings take any room that is left. */
export function headlines(study: Study): string[] {
  const analysis = { ...study.analysis, lengthUnit: lengthUnit(study) };
  if (analysis.layers.length === 0) return ['All texts are one point in every layer, so there is no shape to measure.'];
  const uses = Object.values(study.interventions).map(
    (results): Headline => ({
      strength: results.layers.some(({ used }) => used) ? 'use' : 'nothing',
      sentence: useSentence(results, analysis),
    }),
  );
  return [
    ...ring(analysis),
    ...uses.slice(0, 1),
    ...probe(analysis),
    loop(analysis),
    ...uses.slice(1),
    ...lesser(analysis),
  ]
    .slice(0, MOST_HEADLINES)
    .sort((a, b) => STRENGTHS.indexOf(a.strength) - STRENGTHS.indexOf(b.strength))
    .map(({ sentence }) => sentence);
}
