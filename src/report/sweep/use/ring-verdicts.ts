/** Says at which layers a model uses the plane of a cycle's ring, and how much of the value's work that plane does. */
import { brief, counted } from '../../../core/words.js';
import { type RingLayer, type RingUse, SHIFTS, type Shift, type ShiftEffect } from '../../../intervene/results.js';
import { layerList, named } from '../../kit/layer-words.js';
import { briefP, fixed, pValue } from '../../kit/numbers.js';
import { dilution } from './verdicts.js';

export const SHIFT_NAMES: Record<Shift, string> = {
  whole: 'whole',
  ring: 'ring',
  rest: 'rest',
  shuffledRing: 'shuffled ring',
  random: 'random',
  unseen: 'unseen',
};

export const EFFECT_WORDS =
  'How far each shift takes the answers towards the model’s own for the target: 1 is all the way, and under 0 is further off.';

function share(value: number): string {
  return `${fixed(100 * value, 0)}%`;
}

function way({ effect, interval: [low, high] }: ShiftEffect): string {
  return `${share(effect)} of the way to another value’s (95% interval ${low < -1 ? 'under −100%' : share(low)} to ${share(high)})`;
}

/** Gives the layer in which the ring does most, among those that pass if any does. */
export function bestRingLayer({ layers }: RingUse): RingLayer | undefined {
  return layers.toSorted((a, b) => Number(b.usesRing) - Number(a.usesRing) || b.ring.effect - a.ring.effect)[0];
}

export function steeredWords({ column, period }: RingUse, what: string): string {
  return `${period ? `period ${brief(period)}` : what} of ${named(column)}`;
}

export function ringHeadline(results: RingUse): string {
  const [{ layers, templates }, best] = [results, bestRingLayer(results)];
  const [plane, over] = [
    `the plane of the ${steeredWords(results, 'order')}`,
    `over ${counted(templates, 'template')}`,
  ];
  const turning = best && `at layer ${best.layer}, turning the ring takes its answers ${way(best.ring)}`;
  if (best && !best.amongOrders)
    return `The model’s use of ${plane} is not tested, since ${results.cycle.length} values have too few orders; ${turning}, ${over}.`;
  if (!best?.usesRing) return `The model is not shown to use ${plane} at any layer, ${over}.`;
  const used = layers.filter(({ usesRing }) => usesRing);
  return `The model uses ${plane} at ${layerList(used, layers)}, ${over}: ${turning}.`;
}

function testSentences({ orders, layers }: RingUse, { amongOrders, usesRing }: RingLayer): string[] {
  if (!amongOrders) return [];
  const p = usesRing ? amongOrders.p : Math.min(...layers.map((layer) => layer.amongOrders?.p ?? 1));
  const chance = `${usesRing ? '' : 'smallest '}corrected ${pValue(p)}${p <= 1 / (orders.count + 1) ? ', the least that so many can give' : ''}`;
  return [
    `A turn favours its own way round by ${fixed(amongOrders.lead)} there, and by ${fixed(amongOrders.shuffled)} in ${orders.count} shuffled orders, on ${counted(orders.texts, 'text')} (${chance}).${usesRing ? ' A line, or blocks such as seasons, would pass too, so this shows no closed ring.' : ''}`,
  ];
}

/** The first sentence is the finding, and the others support it. */
export function ringVerdicts(results: RingUse): string[] {
  const best = bestRingLayer(results);
  if (!best) return ['The texts have the same states in every layer, so there is no ring to turn.'];
  const { layer, whole, ring, rest, random } = best;
  return [
    ringHeadline(results),
    `At layer ${layer}, the whole difference between two values takes them ${share(whole.effect)} of the way, its part in the ring ${share(ring.effect)}, the rest of it ${share(rest.effect)}, and a random direction ${share(random.effect)}.`,
    ...testSentences(results, best),
    ...(results.isUneven ? ['The values leave uneven gaps in their period, but were turned as if evenly spaced.'] : []),
    ...dilution(results),
  ];
}

/** The first row holds the headings. */
export function shiftTable({ layers }: RingUse): string[][] {
  const isTested = layers[0]?.amongOrders !== undefined;
  return [
    ['layer', ...SHIFTS.map((shift) => SHIFT_NAMES[shift]), ...(isTested ? ['p', 'used'] : [])],
    ...layers.map((own) => [
      own.layer,
      ...SHIFTS.map((shift) => fixed(own[shift].effect)),
      ...(own.amongOrders ? [briefP(own.amongOrders.p), own.usesRing ? 'yes' : 'not shown'] : []),
    ]),
  ];
}
