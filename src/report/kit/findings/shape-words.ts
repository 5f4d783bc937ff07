/** The words of the tests of order, rings, loops and clusters. */

import { isAhead, type Lead } from '../../../analysis/details.js';
import { FEWEST_TESTED, LEADING_RATIO, LONE_RATIO } from '../../../analysis/limits.js';
import { OVER_SCALE } from '../../../analysis/measures/layer-measures.js';
import type { Analysis, LayerAnalysis } from '../../../analysis/results.js';
import { LEAD_TESTS } from '../../../analysis/tests.js';
import { commonest, sum } from '../../../core/arrays.js';
import { counted, inWords, percent, rounded } from '../../../core/words.js';
import { COMPLEX_NAMES, type Complex } from '../../../topology/diagram.js';
import { bestOf, layerList, named, passing, peakOf, wasTested } from '../layer-words.js';
import { pValue, withInterval } from '../numbers.js';
import { COMPLEX_COLOURS } from '../style.js';
import { overUnits } from '../unit-words.js';
import type { Wording } from './wording.js';

const MOST_NAMED = 3;

type Cycle = NonNullable<Analysis['cycle']>;

function valuesOf({ cycle }: Analysis): string {
  const { column, values, period } = cycle as Cycle;
  return `the ${values.length} values of ${named(column)}${/\d/.test(values[0]) ? `, on a period of ${period},` : ''}`;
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

export const orderWords: Wording<'orderliness'> = {
  claim: (analysis) => `${valuesOf(analysis)} lie in their order`,
  size: ({ value }) => `neighbours are ${percent(value)} closer than any two`,
  more({ cycle, rows }) {
    const lacking = cycle ? rows.length - sum(cycle.texts) : 0;
    return lacking > 0 ? [`Left out of this: ${counted(lacking, 'text')} with no value there.`] : [];
  },
  method: (analysis) =>
    `The centroids of ${valuesOf(analysis)} were tested in the full states for order, against shuffled orders and shuffles of the texts.`,
  column: 'order',
  note: 'Order is how much closer neighbours lie.',
  figures: {
    orderliness: { name: 'order', title: 'Order: neighbours lie closer', axis: 'By this share of the mean distance' },
  },
};

export const ringWords: Wording<'windingLifetime' | 'closure'> = {
  claim: (analysis) => `${valuesOf(analysis)} close into a ring`,
  size: ({ value, centroids }) => `it lasts ${withInterval(value, centroids?.windingInterval)} mean distances`,
  more({ layers, cycle }) {
    const open = layers.filter((layer) => ringOutcome(layer) === 'ordered but open');
    if (!cycle || open.length === 0) return [];
    const [{ values }, gap] = [cycle, commonest(open.map(({ centroids }) => centroids?.weakestLink as number)) ?? 0];
    return [
      `At ${layerList(open, layers)} no cycle goes round them, and the weakest link is ${open.length > 1 ? 'most often ' : ''}from ${named(values[gap])} to ${named(values[(gap + 1) % values.length])}.`,
    ];
  },
  method: () =>
    'A ring needed order, a Rips cycle that goes once round, and closure against open curves fitted to the centroids, which each layer drew on its own. Its lifetime has a jackknife interval over groups.',
  column: 'ring',
  note: 'Ring is how long a cycle goes round the values.',
  figures: {
    windingLifetime: { name: 'winding', title: 'Winding: a cycle goes once round', axis: 'Lifetime / mean distance' },
    closure: { name: 'closure', title: 'Closure: the weakest link is short', axis: 'Far pairs minus that link' },
  },
};

export function leadWords({ ratio, view }: Lead): string {
  const contrast =
    ratio >= LONE_RATIO ? 'the only loop to speak of' : `${rounded(ratio, 2)} times as long as the second`;
  return `${contrast}, on the ${view === 'states' ? 'states' : 'states’ directions'}`;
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

/** Says why no layer was set against the null. */
function whyNotAhead({ layers }: Analysis, complex: Complex): string[] {
  if (!wasTested(layers, LEAD_TESTS[complex]) || layers.some(({ leads }) => isAhead(leads?.[complex] as Lead)))
    return [];
  const most = bestOf(layers, LEAD_TESTS[complex])?.value ?? 1;
  return [
    most < LEADING_RATIO
      ? `The longest is at most ${rounded(most, 2)} times the second, where ${LEADING_RATIO} times is needed.`
      : 'The longest is far ahead only where it jumps a wide gap, as on an open curve.',
  ];
}

export function leadingLoopWords<Own extends Complex>(complex: Own): Wording<`${Own}LeadRatio`> {
  const name = COMPLEX_NAMES[complex];
  const figure = {
    ...{ name: `${complex}-lead`, title: `Leading ${name} loop`, axis: 'Longest / next longest', scale: 'log' },
    ...{ colour: COMPLEX_COLOURS[complex], least: LEADING_RATIO },
  };
  return {
    claim: ({ cycle }) => `one ${name} loop stands out${cycle ? ' among the single texts' : ''}`,
    size: ({ leads }) => `it is ${leadWords(leads?.[complex] as Lead)}`,
    untested({ layers, rows, outdated }) {
      if (complex === 'alpha' || wasTested(layers, 'leadingAlphaLoop')) return undefined;
      return outdated?.includes('loops')
        ? 'No loop was tested against the layer’s other loops, so none is a finding yet: run analyze with --force.'
        : `Loops were not tested against the null${rows.length < FEWEST_TESTED ? `, which takes ${FEWEST_TESTED} distinct texts` : ''}, so none of them is a finding.`;
    },
    more: (analysis) => [...whyNotAhead(analysis, complex), ...(complex === 'rips' ? angleSentences(analysis) : [])],
    method: ({ layers }) =>
      `A loop stood out if it was at least ${LEADING_RATIO} times as long as the second, outlasted the gap that its closing edge jumps, and its lead over the second exceeded the leads of rotations of the reduced cloud (with and without near copies), on the states or on their directions, corrected over both.${layers.some(({ angleColumns }) => angleColumns) ? ' Angles are the harmonic circular coordinates of its Rips cocycle over Z/47, halfway through its life, and were tested against each column by 999 permutations.' : ''}`,
    column: `${name} lead`,
    note: 'The lead is the longest loop over the second.',
    figures: { [`${complex}LeadRatio`]: figure } as Wording<`${Own}LeadRatio`>['figures'],
  };
}

function nullMethod({ outdated }: Analysis): string {
  const caps = outdated?.includes('loops')
    ? 'A draw’s loop past 0.35 or gap past 0.2 counted only as far as the rotation alone gave it.'
    : `A draw’s gap past 0.2 counted only as far as the rotation alone gave it, and norms were not restored for a layer’s loops where the longest was ${LEADING_RATIO} times the second.`;
  return `The longest loop and the gap between single-linkage clusters were tested against a null that rotates the centred states at random in sample space, restores the observed norms in random order (with a first-order correction that keeps the covariance), and reduces them likewise. ${caps}`;
}

/** A long loop that does not stand out is what a lattice has. */
export function longestLoopWords<Own extends Complex>(complex: Own): Wording<`${Own}Longest`> {
  const name = COMPLEX_NAMES[complex];
  const figure = {
    name: `${complex}-loop`,
    title: `Longest ${name} loop`,
    axis: OVER_SCALE,
    colour: COMPLEX_COLOURS[complex],
  };
  const isCrowded = ({ loops }: LayerAnalysis): boolean => {
    const [first, second] = loops[complex].map(({ birth, death }) => death - birth);
    return first < 2 * second;
  };
  return {
    claim: () => `the longest ${name} bar is longer than noise makes it`,
    caveat: ({ layers }) =>
      `${passing(layers, `${complex}Loop`).every(isCrowded) ? 'there are many loops of about one length, as crossed templates make, so ' : ''}that alone shows no ring`,
    method: nullMethod,
    column: `${name} loop`,
    figures: { [`${complex}Longest`]: figure } as Wording<`${Own}Longest`>['figures'],
  };
}

export const clusterWords: Wording<'clusterGap'> = {
  claim: () => 'the texts fall into clusters',
  size: ({ value }) => `two stay apart for ${rounded(value, 2)} mean distances`,
  caveat: ({ largestGroup }) =>
    largestGroup > 2 ? `they may only be the texts’ groups, which hold up to ${largestGroup} each` : undefined,
  method: nullMethod,
  column: 'cluster gap',
  figures: { clusterGap: { name: 'cluster-gap', title: 'Gap between clusters', axis: OVER_SCALE } },
};
