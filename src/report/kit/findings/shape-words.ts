/** The words of the tests of order, rings, loops and clusters. */

import { anglesIn, type ColumnLink, type Lead, type LoopView } from '../../../analysis/details.js';
import { FEWEST_TESTED, LONE_RATIO, widestRingGap } from '../../../analysis/limits.js';
import { LEAD_RULES } from '../../../analysis/loops/lead.js';
import { OVER_SCALE } from '../../../analysis/measures/layer-measures.js';
import { measuredValue } from '../../../analysis/measures/stand-ins.js';
import type { Analysis, LayerAnalysis } from '../../../analysis/results.js';
import { LEAD_TESTS } from '../../../analysis/tests.js';
import { sum } from '../../../core/arrays.js';
import { counted, inWords, percent, rounded } from '../../../core/words.js';
import { COMPLEX_NAMES, type Complex } from '../../../topology/diagram.js';
import { bestOf, named, passing, wasTested } from '../layer-words.js';
import { fixed, pValue } from '../numbers.js';
import { COMPLEX_COLOURS } from '../style.js';
import { overUnits } from '../unit-words.js';
import type { Wording } from './wording.js';

const MOST_NAMED = 3;

type Cycle = NonNullable<Analysis['cycle']>;

function valuesOf({ cycle }: Analysis): string {
  const { column, values, period } = cycle as Cycle;
  return `the ${values.length} values of ${named(column)}${/\d/.test(values[0]) ? `, on a period of ${period},` : ''}`;
}

export function ringOutcome({ tests }: LayerAnalysis): 'a ring' | 'ordered' | 'no order shown' {
  return tests.ring?.significant ? 'a ring' : tests.order?.significant ? 'ordered' : 'no order shown';
}

function gapWords({ gap, centroids }: LayerAnalysis, { cycle }: Analysis): string | undefined {
  if (!gap || !centroids || !cycle) return undefined;
  const [from, to] = [0, 1].map((step) => named(cycle.values[(centroids.weakestLink + step) % cycle.values.length]));
  const [steps, low, high] = [gap.steps, ...gap.interval].map((width) => fixed(width, 1));
  // The fit tries no gap of over half a turn.
  const more = (width: number): string => (width >= cycle.values.length ? ' or more' : '');
  return `the widest gap, from ${from} to ${to}, is ${steps} steps${more(gap.steps)} (95% interval ${low} to ${high}${more(gap.interval[1])})`;
}

function ringBound({ cycle }: Analysis): number {
  return widestRingGap((cycle as Cycle).values.length);
}

export const orderWords: Wording<'orderCorrelation' | 'orderliness'> = {
  claim: (analysis) => `${valuesOf(analysis)} lie in their order`,
  size(best, analysis) {
    if (!best.gap) return `neighbours are ${percent(best.value)} closer than any two`;
    const gap = passing(analysis.layers, 'ring').length > 0 ? '' : `, and ${gapWords(best, analysis)}`;
    return `near values lie closer (r = ${fixed(best.value)})${gap}`;
  },
  more: ({ layers }) =>
    passing(layers, 'order').length > 0
      ? ['Blocks of neighbours that are alike, as in a season or a shared digit, are enough for that.']
      : [],
  leftOut({ cycle, rows }) {
    const lacking = cycle ? rows.length - sum(cycle.texts) : 0;
    return lacking > 0 ? [`Left out of the order: ${counted(lacking, 'text')} with no value there.`] : [];
  },
  method: (analysis) =>
    `The centroids of ${valuesOf(analysis)} were tested in the full states for order, against shuffled orders and shuffles of the texts.${analysis.outdated?.includes('ring') ? '' : ' The statistic was the partial correlation of their squared distances with minus one over their cyclic lag, given a term for each value and one for odd against even.'}`,
  column: 'order',
  cell: ({ gap, measures }) => (gap || !measures.orderliness ? undefined : `${percent(measures.orderliness)} closer`),
  figures: {
    orderCorrelation: { name: 'order', title: 'Distances follow the order', axis: 'Partial correlation' },
    orderliness: { name: 'neighbours', title: 'Neighbours lie closer', axis: 'By this share of the mean distance' },
  },
};

export const ringWords: Wording<'gapSteps' | 'windingLifetime'> = {
  claim: (analysis) => `${valuesOf(analysis)} close into a ring`,
  size: (best, analysis) => gapWords(best, analysis) as string,
  untested: ({ cycle, outdated }) =>
    cycle && outdated?.includes('ring')
      ? 'The width of the cycle’s gap was not tested, so no ring is a finding yet: run analyze with --force.'
      : undefined,
  more(analysis) {
    if (!wasTested(analysis.layers, 'ring')) return [];
    const bound = `A ring’s gap must be shown to be under ${ringBound(analysis)} steps, where an even ring has 1, and it must not be flat.`;
    const best = passing(analysis.layers, 'ring').length === 0 && bestOf(passing(analysis.layers, 'order'), 'ring');
    return [bound, ...(best ? [`It is narrowest at layer ${best.layer}, where ${gapWords(best, analysis)}.`] : [])];
  },
  method: (analysis) =>
    `The gap was fitted by putting the values one step apart on a circle but for one gap, with squared distances as three falling harmonics beside those terms, and on an ellipse where that fitted better at the 1% level. Its interval is a profile, with Student’s t on two degrees of freedom fewer than there are values. A ring needed order, axes in a ratio of at least 0.4, and a gap that was shown to be under ${ringBound(analysis)} steps.`,
  column: 'ring’s gap',
  cell: ({ gap, centroids }) =>
    gap ? `${2 * gap.steps >= Number(centroids?.positions.length) ? '≥' : ''}${fixed(gap.steps, 1)}` : '–',
  note: 'The gap is in steps.',
  figures: {
    gapSteps: {
      ...{ name: 'gap', title: 'The cycle’s widest gap', axis: 'Steps' },
      bound: { name: 'A ring is under this', at: ringBound },
    },
    windingLifetime: { name: 'winding', title: 'Winding: a cycle goes once round', axis: 'Lifetime / mean distance' },
  },
};

const VIEW_NAMES: Record<LoopView, string> = {
  states: 'states',
  denoised: 'denoised states',
  directions: 'states’ directions',
};

const COUNTS = ['one', 'two', 'three'];

/** Gives a clause such as "it is 13 times as long as the second". */
export function leadWords({ ratio, view, count = 1, drop = ratio }: Lead): string {
  const subject = count > 1 ? `the last of ${COUNTS[count - 1]}` : 'it';
  const clause =
    drop < LONE_RATIO
      ? `${subject} is ${rounded(drop, 2)} times as long as the ${['second', 'third', 'fourth'][count - 1]}`
      : count > 1
        ? `there are ${COUNTS[count - 1]}, and no other to speak of`
        : 'it is the only loop to speak of';
  return view === 'states' ? clause : `${clause}, on the ${VIEW_NAMES[view]}`;
}

function linkWords({ column, observed, nullMean, correctedP, units }: ColumnLink): string {
  return `${named(column)} (${percent(observed)} of variance in common, where shuffles give ${percent(nullMean)}; corrected ${pValue(correctedP)}${overUnits(units)})`;
}

/** Loops are counted from 1. */
export function angleWords({ angleColumns = [] }: LayerAnalysis, loop = 1, most = Infinity): string {
  const tested = angleColumns.filter((own) => (own.loop ?? 1) === loop);
  const found = tested.filter(({ significant }) => significant);
  if (tested.length === 0) return 'The run has no column to test against the angles.';
  const angle = tested[0].loop ? `The angle on loop ${loop}` : 'The angle';
  if (found.length === 0)
    return `${angle} is not shown to predict any of the run’s ${counted(tested.length, 'column')}.`;
  const more =
    found.length > most ? [`${found.length - most} more, less well, which the loop’s entry in the report lists`] : [];
  return `${angle} predicts ${inWords([...found.slice(0, most).map(linkWords), ...more])}.`;
}

function angleSentences({ layers, unusableColumns = [] }: Analysis, complex: Complex): string[] {
  const best = bestOf(
    layers.filter(({ leads }) => leads?.[complex]?.angles),
    LEAD_TESTS[complex],
  );
  if (!best) return [];
  const [loops, unusable] = [anglesIn(best), unusableColumns.map(({ column, fault }) => `${named(column)} ${fault}`)];
  return [
    `Each text has an angle on ${loops.length > 1 ? 'each' : 'the'} ${COMPLEX_NAMES[complex]} loop of layer ${best.layer}.`,
    ...new Set(loops.map((_, loop) => angleWords(best, loop + 1, MOST_NAMED))),
    ...(unusable.length > 0 ? [`Not tested against it: ${unusable.join('; ')}.`] : []),
  ];
}

/** A shape that goes this well with the texts' length may be one of positions. */
const LIKE_LENGTH = 0.5;

/** Names the column that each loop's angle predicts best. */
function angleClause({ angleColumns = [], angleLength = 0 }: LayerAnalysis): string {
  const found = angleColumns.filter(({ significant }) => significant);
  const best = found.filter((own, place) => found.findIndex(({ loop }) => loop === own.loop) === place);
  const parts = best
    .sort((a, b) => Number(a.loop) - Number(b.loop))
    .map(
      ({ column, observed, loop }) =>
        `${loop ? `angle ${loop}` : 'its angle'} goes with ${named(column)} (${percent(observed)} of variance in common)`,
    );
  const doubt = `; it may come only from the texts’ length (${percent(angleLength)} of variance in common)`;
  return (best.length > 0 ? `; ${inWords(parts)}` : '') + (angleLength >= LIKE_LENGTH ? doubt : '');
}

function leadMethod({ layers, outdated }: Analysis, complex: Complex): string {
  const rules = Object.entries(LEAD_RULES[complex]).map(
    ([view, { floor, threshold }]) => `${threshold} with a floor of ${floor} on the ${VIEW_NAMES[view as LoopView]}`,
  );
  const test = outdated?.includes('leads')
    ? 'A loop stood out if it was at least 4 times as long as the second, outlasted the gap that its closing edge jumps, and led by more than in rotations of the reduced cloud, on the states or on their directions.'
    : `Up to three ${COMPLEX_NAMES[complex]} loops stood out if the gap that each one’s closing edge jumps was under 35% of its birth and 25% of its length (or all of that, on the directions of 80 texts or more), the texts lay in at least 7 places (10 for two loops, 13 for three), and the length of the last, over that of the next plus a floor, passed a threshold (${inWords(rules)}; four fifths of that for several loops; under 48 texts, only the states, and a higher one) and evenly filled rotations of up to 100 of the texts in all those views.`;
  return `${test}${layers.some(({ leads }) => leads?.[complex]?.angles) ? ' Angles are the harmonic circular coordinates of Rips cocycles over Z/47, halfway through their life and parted by a lattice reduction, and were tested against each column by 999 permutations.' : ''}`;
}

export function leadingLoopWords<Own extends Complex>(complex: Own): Wording<`${Own}Lead` | `${Own}LeadRatio`> {
  const [name, colour, test] = [COMPLEX_NAMES[complex], COMPLEX_COLOURS[complex], LEAD_TESTS[complex]];
  const figures = {
    [`${complex}Lead`]: {
      ...{ name: `${complex}-lead`, title: `Leading ${name} loops`, axis: 'Lead / threshold', colour },
      bound: { name: 'Least to stand out', at: () => 1 },
    },
    [`${complex}LeadRatio`]: {
      ...{
        name: `${complex}-ratio`,
        title: `Longest ${name} loop over the second`,
        axis: 'Ratio',
        scale: 'log',
        colour,
      },
    },
  };
  return {
    claim({ cycle }, found = []) {
      const [count = 1, other] = new Set(found.map(({ leads }) => leads?.[complex]?.count));
      const loops =
        count > 1 && !other
          ? `${COUNTS[count - 1]} ${name} loops stand`
          : `${complex === 'alpha' ? 'an' : 'a'} ${name} loop stands`;
      return `${loops} out${cycle ? ' among the single texts' : ''}`;
    },
    size: (best) => leadWords(best.leads?.[complex] as Lead) + (best.leads?.[complex]?.angles ? angleClause(best) : ''),
    untested({ layers, rows, outdated }) {
      if (complex === 'alpha' || wasTested(layers, 'leadingAlphaLoop')) return undefined;
      return outdated?.includes('loops')
        ? 'No loop was tested against the layer’s other loops, so none is a finding yet: run analyze with --force.'
        : `Loops were not tested against the null${rows.length < FEWEST_TESTED ? `, which takes ${FEWEST_TESTED} distinct texts` : ''}, so none of them is a finding.`;
    },
    more(analysis) {
      const most = bestOf(analysis.layers, test)?.measures[`${complex}Lead`] ?? 1;
      const isShort = most < 1 && wasTested(analysis.layers, test);
      return [
        ...(isShort ? [`The best lead of a closed loop is ${percent(most)} of the threshold.`] : []),
        ...angleSentences(analysis, complex),
      ];
    },
    method: (analysis) => leadMethod(analysis, complex),
    column: `${name} lead`,
    cell({ measures }) {
      const ratio = measuredValue(measures, `${complex}LeadRatio`);
      return ratio && measures[`${complex}Lead`] === undefined ? `ratio ${fixed(ratio)}` : undefined;
    },
    note: 'A loop’s lead must reach 1, and then beat the null.',
    figures: figures as Wording<`${Own}Lead` | `${Own}LeadRatio`>['figures'],
  };
}

const NULL =
  'a null that rotates the centred states at random in sample space, and restores the observed norms in random order (with a first-order correction that keeps the covariance)';

function nullMethod({ outdated }: Analysis): string {
  const cap = outdated?.includes('loops')
    ? 'A draw’s loop past 0.35 counted only as far as the rotation alone gave it.'
    : 'Norms were not restored for a layer’s loops where the longest was 4 times the second.';
  return `The longest loop was tested against ${NULL}. ${cap}`;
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
  const isCrowded = ({ longestLoops }: LayerAnalysis): boolean => {
    const [first, second] = longestLoops[complex].map(({ birth, death }) => death - birth);
    return first < 2 * second;
  };
  return {
    claim: () => `the longest ${name} bar is longer than noise makes it`,
    caveat: ({ layers }) =>
      `${passing(layers, `${complex}Loop`).every(isCrowded) ? 'there are many loops of about one length, as crossed templates make, so ' : ''}that alone does not show a ring`,
    method: nullMethod,
    column: `longest ${name} loop`,
    figures: { [`${complex}Longest`]: figure } as Wording<`${Own}Longest`>['figures'],
  };
}

/** A column matches the clusters if it agrees with them this well, and is worth naming from the second figure on. */
const [MATCH, SLIGHT] = [0.9, 0.1];

function matchClause({ clusterColumns = [] }: LayerAnalysis): string {
  const best = clusterColumns.find(({ significant }) => significant);
  if (!best) return clusterColumns.length > 0 ? ', and are not shown to go with any column' : '';
  if (best.observed < SLIGHT) return '';
  return `, and ${best.observed >= MATCH ? 'match' : 'go in part with'} ${named(best.column)} (agreement ${fixed(best.observed)})`;
}

export const clusterWords: Wording<'clusterGap'> = {
  claim: () => 'the texts fall into clusters',
  size: (best) =>
    `${best.clusters?.sizes.length ?? 'two'} clusters stay apart for ${rounded(best.value, 2)} mean distances${matchClause(best)}`,
  untested: ({ layers, cycle, rows }) =>
    (cycle && rows.length >= FEWEST_TESTED) || wasTested(layers, 'leadingAlphaLoop')
      ? 'Rips loops and clusters were not tested, since --draws is 0.'
      : undefined,
  caveat({ largestGroup, layers }) {
    const { clusterColumns, clusterLength = 0 } = bestOf(layers, 'clusters') ?? {};
    const isMatched = clusterColumns?.some(({ significant, observed }) => significant && observed >= MATCH);
    const sources = [
      clusterLength >= LIKE_LENGTH && `length (agreement ${fixed(clusterLength)})`,
      largestGroup > 2 && !isMatched && `groups, which hold up to ${largestGroup} each`,
    ].filter(Boolean);
    return sources.length > 0 ? `they may come only from the texts’ ${sources.join(', or their ')}` : undefined;
  },
  more({ layers }) {
    const { layer, clusters } = bestOf(layers, 'clusters') ?? {};
    if (!clusters) return [];
    const { sizes, members } = clusters;
    const range = sizes[0] > Number(sizes.at(-1)) ? `${sizes.at(-1)} to ${sizes[0]}` : sizes[0];
    return [`At layer ${layer} they have ${range} texts each, and ${sum(sizes)} of the ${members.length} in all.`];
  },
  method: ({ outdated, layers }) =>
    `Single-linkage clusters were tested against ${wasTested(layers, 'ripsLoop') ? 'such a null' : NULL}. A draw’s gap past 0.2 counted only as far as the rotation alone gave it.${outdated?.includes('clusters') ? '' : ' The statistic was the longest time for which the same clusters stayed apart, if that was 0.05 or more, and longer for small clusters, with at least 4 texts each and half of all together. Near copies within a group were one point in a draw, unless such sets were the clusters. Their agreement with a column is the adjusted Rand index, for numbers after cutting them by k-means, tested by 999 permutations.'}`,
  column: 'cluster gap',
  cell: ({ clusters, measures }) => clusters && `${clusters.sizes.length}: ${fixed(measures.clusterGap)}`,
  note: 'The cluster gap is in mean distances, after the number of any clusters.',
  figures: { clusterGap: { name: 'cluster-gap', title: 'Gap between clusters', axis: OVER_SCALE } },
};
