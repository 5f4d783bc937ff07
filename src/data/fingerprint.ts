/** Recognises duplicates, and texts that a model has learnt from, without keeping them. */

import { sha256OfJson } from '../io/files.js';
import { type TextOrPair, wholeText } from './pairs.js';
import { linkedSets } from './split.js';
import type { LabelledText } from './texts.js';

export interface Identity {
  /** Two texts that share one of these are duplicates. */
  fingerprints: string[];
  /** These are the fingerprints, and the group and item if there are any. */
  keys: string[];
}

function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}]+/gu, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

function fingerprintOf(form: unknown): string {
  return sha256OfJson(form).slice(0, 16);
}

export function textFingerprint(text: string): string {
  return fingerprintOf(plainText(text));
}

type Member = Pick<LabelledText, 'group' | 'item'>;

function memberships({ group, item }: Member): string[] {
  return [...(group ? [`group ${group}`] : []), ...(item ? [`item ${item}`] : [])];
}

/** Gives each text a number, which it shares with its group, its item and its duplicates. */
export function groupNumbers(texts: readonly (TextOrPair & Member)[]): number[] {
  const linked = texts.map((text) => ({
    keys: [plainText(wholeText(text)), ...memberships(text)].filter(Boolean),
  }));
  const numbers = new Array<number>(texts.length);
  for (const [number, rows] of linkedSets(linked).entries()) for (const row of rows) numbers[row] = number;
  return numbers;
}

/** Texts are duplicates if they differ only in case, spacing, style of quotes or Unicode form, or if the model reads the same tokens. */
export function identify(text: LabelledText, ids?: Int32Array): Identity {
  const fingerprints = [textFingerprint(wholeText(text)), ...(ids ? [fingerprintOf([ids.join()])] : [])];
  return { fingerprints, keys: [...fingerprints, ...memberships(text)] };
}

export interface Learner {
  seenTexts: ReadonlySet<string>;
  /** A detector has neither a token limit nor a tokenizer. */
  tokenLimit?: number;
  tokenizer?: { tokenize(text: string, maxTokens: number, pair?: string): { ids: Int32Array } };
}

/** Keeps the texts that the model has not learnt from, and that are not linked to one that it has. */
export function unseenTexts(
  texts: readonly LabelledText[],
  { seenTexts, tokenizer, tokenLimit = Infinity }: Learner,
): LabelledText[] {
  if (seenTexts.size === 0) return [...texts];
  const identities = texts.map((text) => identify(text, tokenizer?.tokenize(text.text, tokenLimit, text.textPair).ids));
  return linkedSets(identities)
    .filter((rows) => !rows.some((row) => identities[row].fingerprints.some((print) => seenTexts.has(print))))
    .flat()
    .sort((a, b) => a - b)
    .map((row) => texts[row]);
}

export function hashOfTexts(texts: readonly LabelledText[]): string {
  return sha256OfJson(texts.map(sha256OfJson));
}
