/** Says what a claim rests on. */
import { counted, inWords } from '../../core/words.js';
import type { Units } from '../../stats/intervals.js';
import { named } from './layer-words.js';

/** Gives a phrase such as "12 values of “word”", "150 groups of texts" or "300 texts". */
export function unitWords({ count, texts, columns, areNotValues }: Units): string {
  if (columns.length > 1 || areNotValues) return `${counted(count, 'item')} by ${inWords(columns.map(named))}`;
  if (columns.length > 0) return `${counted(count, 'value')} of ${named(columns[0])}`;
  return count < texts ? `${counted(count, 'group')} of texts` : counted(texts, 'text');
}

/** Gives a phrase such as ", over 12 values of “word”". Some results of 0.2.0 do not know their units. */
export function overUnits(units: Units | undefined): string {
  return units ? `, over ${unitWords(units)}` : '';
}

export const NO_ITEMS =
  'Give --item-column another column that names the items, or --item-column none if each text has its label on its own.';
