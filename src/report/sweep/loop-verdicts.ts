/** Puts the findings about loops and rings into sentences. Each finding rests on a test. */

import { type Analysis, FEWEST_TESTED, isAhead, type LayerAnalysis, type Lead } from '../../analysis/results.js';
import { LEAD_TESTS, LEADING_RATIO, LONE_RATIO } from '../../analysis/test-names.js';
import { commonest, sum } from '../../core/arrays.js';
import { counted, inWords, percent, rounded } from '../../core/words.js';
import { COMPLEX_NAMES, COMPLEXES, type Complex } from '../../topology/diagram.js';
import { layerList, named, passing, peakOf, smallestP } from '../kit/layer-words.js';
import { pValue, withInterval } from '../kit/numbers.js';

import { overUnits } from '../kit/unit-words.js';

const MOST_NAMED = 3;

export function leadWords({ ratio, view }: Lead): string {
  const contrast =
    ratio >= LONE_RATIO ? 'the only loop to speak of' : `${rounded(ratio, 2)} times as long as the second`;
  return `${contrast}, on the ${view === 'states' ? 'states' : 'states’ directions'}`;
}

function leadSentence({ layers, rows }: Analysis, complex: Complex): string {
  const [found, name] = [passing(layers, LEAD_TESTS[complex]), COMPLEX_NAMES[complex]];
  const best = peakOf(found, `${complex}LeadRatio`);
  if (best)
    return `One ${name} loop stands out at ${layerList(found, layers)} (${smallestP(layers, LEAD_TESTS[complex])}, over ${rows.length} texts). At layer ${best.layer} it is ${leadWords(best.leads?.[complex] as Lead)}.`;
  const most = peakOf(layers, `${complex}LeadRatio`)?.value ?? 1;
  const reason =
    most < LEADING_RATIO
      ? `the longest is at most ${rounded(most, 2)} times the second, where ${LEADING_RATIO} times is needed`
      : layers.some(({ leads }) => isAhead(leads?.[complex] as Lead))
        ? smallestP(layers, LEAD_TESTS[complex])
        : 'the longest is far ahead only where it jumps a wide gap, as on an open curve';
  return `No ${name} loop stands out in any layer (${reason}).`;
}

/** A long loop that does not stand out is what a lattice has, and is no ring. */
function crowdedLoops(layers: LayerAnalysis[], complex: Complex): string[] {
  const standsOut = ({ tests }: LayerAnalysis): boolean => COMPLEXES.some((own) => tests[LEAD_TESTS[own]]?.significant);
  const found = passing(layers, `${complex}Loop`).filter((layer) => !standsOut(layer));
  if (found.length === 0) return [];
  const isCrowded = ({
    loops: {
      [complex]: [first, second],
    },
  }: LayerAnalysis): boolean => second !== undefined && first.death - first.birth < 2 * (second.death - second.birth);
  const meaning = found.every(isCrowded)
    ? 'there are many loops of about one length, as crossed templates make'
    : 'it does not stand out as one closed loop';
  return [
    `The longest ${COMPLEX_NAMES[complex]} bar is longer than noise makes it at ${layerList(found, layers)} (${smallestP(found, `${complex}Loop`)}), but ${meaning}, so that shows no ring.`,
  ];
}

export function angleWords({ angleColumns = [] }: LayerAnalysis, most = Infinity): string {
  const found = angleColumns.filter(({ significant }) => significant);
  if (angleColumns.length === 0) return 'The run has no column to test against the angles.';
  if (found.length === 0)
    return `The angle is not shown to predict any of the run’s ${counted(angleColumns.length, 'column')}.`;
  const parts = found
    .slice(0, most)
    .map(
      ({ column, observed, nullMean, correctedP, units }) =>
        `${named(column)} (${percent(observed)} of variance in common, where shuffles give ${percent(nullMean)}; corrected ${pValue(correctedP)}${overUnits(units)})`,
    );
  const more =
    found.length > most ? [`${found.length - most} more, less well, which the loop’s entry in the report lists`] : [];
  return `The angle predicts ${inWords([...parts, ...more])}.`;
}

function angleSentences({ layers, unusableColumns = [] }: Analysis): string[] {
  const best = peakOf(
    layers.filter(({ angleColumns }) => angleColumns),
    'ripsLeadRatio',
  );
  if (!best) return [];
  const unusable = unusableColumns.map(({ column, fault }) => `${named(column)} ${fault}`);
  return [
    `Each text has an angle on the Rips loop of layer ${best.layer}. ${angleWords(best, MOST_NAMED)}`,
    ...(unusable.length > 0 ? [`Not tested against it: ${unusable.join('; ')}.`] : []),
  ];
}

export function loopVerdict(analysis: Analysis): string {
  const { layers, rows } = analysis;
  const tested = COMPLEXES.filter((complex) => layers[0].tests[`${complex}Loop`]);
  if (tested.length === 0)
    return `Loops were not tested against the null${rows.length < FEWEST_TESTED ? `, which takes ${FEWEST_TESTED} distinct texts` : ''}, so none of them is a finding.`;
  const leads = layers[0].leads
    ? tested.map((complex) => leadSentence(analysis, complex))
    : ['No loop was tested against the layer’s other loops, so none is a finding yet: run analyze with --force.'];
  const crowded = layers[0].leads ? tested.flatMap((complex) => crowdedLoops(layers, complex)) : [];
  const scope = analysis.cycle ? ['The single texts were searched for loops too, with no order given.'] : [];
  return [...scope, ...leads, ...angleSentences(analysis), ...crowded].join(' ');
}

/** Tells a ring from an order that stays open, and from one whose closing is in doubt. */
export function ringOutcome({
  tests,
  measures,
}: LayerAnalysis): 'a ring' | 'ordered but open' | 'ordered' | 'no order shown' {
  if (tests.ring?.significant) return 'a ring';
  if (!tests.order?.significant) return 'no order shown';
  return Number(measures.windingLifetime) > 0 ? 'ordered' : 'ordered but open';
}

export function ringVerdict({ layers, cycle, rows }: Analysis): string[] {
  if (!cycle) return [];
  const { column, period, values, texts } = cycle;
  const subject = `The ${values.length} values of ${named(column)}${/\d/.test(values[0]) ? `, on a period of ${period},` : ''}`;
  const lacking = rows.length - sum(texts);
  const leftOut = lacking > 0 ? [`Left out of this: ${counted(lacking, 'text')} with no value there.`] : [];
  const [rings, open, doubtful] = (['a ring', 'ordered but open', 'ordered'] as const).map((outcome) =>
    layers.filter((layer) => ringOutcome(layer) === outcome),
  );
  if (passing(layers, 'order').length === 0)
    return [
      [
        `${subject} are not shown to lie in their order in any layer (${smallestP(layers, 'order')}), so they form no ring.`,
        ...leftOut,
      ].join(' '),
    ];
  const best = peakOf(rings, 'windingLifetime');
  const gap = commonest(open.map(({ centroids }) => centroids?.weakestLink as number)) ?? 0;
  const sentences = [
    `${subject} lie in their order at ${layerList(passing(layers, 'order'), layers)} (${smallestP(layers, 'order')}).`,
    best
      ? `They close into a ring at ${layerList(rings, layers)} (${smallestP(layers, 'ring')}), which at layer ${best.layer} lasts ${withInterval(best.value, best.centroids?.windingInterval)} mean distances.`
      : `They are not shown to close into a ring in any layer (${smallestP(layers, 'ring')}).`,
    open.length > 0 &&
      `At ${layerList(open, layers)} they are ordered but open: no cycle goes round them, and the weakest link is ${open.length > 1 ? 'most often ' : ''}from ${named(values[gap])} to ${named(values[(gap + 1) % values.length])}.`,
    doubtful.length > 0 &&
      `At ${layerList(doubtful, layers)} a cycle goes round them, but an open curve could do that by chance.`,
  ];
  return [[...sentences.filter(Boolean), ...leftOut].join(' ')];
}
