/** Says at which layers a model uses the plane of a cycle's ring, and how much of the value's work that plane does. */
import { counted } from '../../../core/words.js';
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

export const EFFECT_WORDS = 'How far each shift takes the answers towards the model’s own for the target, from 0 to 1.';

function share(value: number): string {
  return `${fixed(100 * value, 0)}%`;
}

function way({ effect, interval: [low, high] }: ShiftEffect): string {
  return `${share(effect)} of the way to another value’s (95% interval ${share(low)} to ${share(high)})`;
}

/** Gives the layer in which the ring does most, among those that pass if any does. */
export function bestRingLayer({ layers }: RingUse): RingLayer | undefined {
  return layers.toSorted((a, b) => Number(b.usesRing) - Number(a.usesRing) || b.ring.effect - a.ring.effect)[0];
}

export function ringHeadline(results: RingUse): string {
  const [{ column, layers, templates }, best] = [results, bestRingLayer(results)];
  const [order, over] = [`the order of ${named(column)}`, `over ${counted(templates, 'template')}`];
  if (!best?.usesRing) return `The model is not shown to use ${order} at any layer, ${over}.`;
  const used = layers.filter(({ usesRing }) => usesRing);
  return `The model uses ${order} at ${layerList(used, layers)}, ${over}: at ${best.layer}, turning the ring’s two dimensions takes its answers ${way(best.ring)}.`;
}

/** The first sentence is the finding, and the others support it. */
export function ringVerdicts(results: RingUse): string[] {
  const [{ cycle, orders, layers }, best] = [results, bestRingLayer(results)];
  if (!best) return ['The texts have the same states in every layer, so there is no ring to turn.'];
  const { whole, ring, rest, shuffledRing, random, amongOrders } = best;
  const own = best.usesRing ? 'There' : `At layer ${best.layer}, the ring takes the answers ${way(ring)}. There`;
  const others = `${own} the whole difference of two values does ${share(whole.effect)}, its other ${cycle.length - 3} dimensions ${share(rest.effect)}, a shuffled order’s plane ${share(shuffledRing.effect)} and a random direction ${share(random.effect)}.`;
  const p = best.usesRing ? amongOrders.p : Math.min(...layers.map((layer) => layer.amongOrders.p));
  const isLeast = p <= 1 / (orders.count + 1);
  const test = `The order was set among ${orders.count} shuffled ones, on ${counted(orders.texts, 'text')} (${best.usesRing ? '' : 'smallest '}corrected ${pValue(p)}${isLeast ? ', the least that so many can give' : ''}).`;
  const limit = best.usesRing ? ' That does not show that the values close into a ring.' : '';
  return [ringHeadline(results), others, test + limit, ...dilution(results)];
}

/** The first row holds the headings. */
export function shiftTable({ layers }: RingUse): string[][] {
  return [
    ['layer', ...SHIFTS.map((shift) => SHIFT_NAMES[shift]), 'p', 'uses ring'],
    ...layers.map((own) => [
      own.layer,
      ...SHIFTS.map((shift) => fixed(own[shift].effect)),
      briefP(own.amongOrders.p),
      own.usesRing ? 'yes' : '',
    ]),
  ];
}
