/** The colours of Shapley values. A class has the colour of its label on a map, whichever class a text is explained for. */
import { isolated, rounded, signed } from '../../core/words.js';
import { byName, markAt } from './legend.js';

/** What a value of either sign is drawn in, and what it speaks for. */
export interface Sides {
  towards: { colour: string; meaning: string };
  against: { colour: string; meaning: string };
}

/** A word or sentence of a text. One that the model did not read has no value. */
export type TintedSpan = [start: number, end: number, shap: number | null, standardError?: number, unknown?: boolean];

const GREY = '#8a8a8a';
/** Black text stays legible on this much of any of the colours. */
const DEEPEST_TINT = 0.6;

/** The colours follow the classes' names, so that models with the same classes agree. */
export function sidesOf(classes: readonly string[], target: string): Sides {
  const sorted = classes.toSorted(byName);
  const side = (own: number): Sides['towards'] => ({
    colour: markAt(own).colour,
    meaning: `for “${isolated(sorted[own] ?? target)}”`,
  });
  const place = sorted.indexOf(target);
  // Among many classes, a value that counts against one speaks for no other in particular.
  return {
    towards: side(place),
    against: sorted.length === 2 ? side(1 - place) : { colour: GREY, meaning: 'against it' },
  };
}

/** The background of a word whose value is this share of the largest, from −1 to 1. */
export function tint({ towards, against }: Sides, strength: number): string {
  const opacity = Math.round(255 * DEEPEST_TINT * Math.abs(strength));
  return `${(strength < 0 ? against : towards).colour}${opacity.toString(16).padStart(2, '0')}`;
}

export const UNSEEN = 'cut off by the token limit, and unseen by the model';

export const UNKNOWN = 'the model cannot spell this, and read an unknown token';

export function valueWords(shap: number, standardError = 0, unknown = false): string {
  return `${signed(shap)}${standardError > 0 ? `, standard error ${rounded(standardError, 2)}` : ''}${unknown ? `; ${UNKNOWN}` : ''}`;
}
