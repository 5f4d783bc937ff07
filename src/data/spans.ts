/** Finds the piece of a text that a `--span-column` cell names. */
import { halvesOf, type TextOrPair } from './pairs.js';

/** Offsets are in UTF-16 units, within the text or within the second `half` of a pair. */
export interface FoundSpan {
  half: number;
  start: number;
  end: number;
}

/** Matches between two letters or digits. Scripts without spaces have a word's edge anywhere. */
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]`;
const WITHIN_WORD = new RegExp(`(?<=${LETTER})(?=${LETTER})`, 'vy');

function isWithinWord(text: string, offset: number): boolean {
  WITHIN_WORD.lastIndex = offset;
  return WITHIN_WORD.test(text);
}

/** Takes the first occurrence as whole words, or failing that the first. */
export function findSpan(whole: TextOrPair, span: string): FoundSpan | undefined {
  let first: FoundSpan | undefined;
  for (const [half, { text }] of halvesOf(whole).entries()) {
    for (let start = text.indexOf(span); span && start >= 0; start = text.indexOf(span, start + 1)) {
      const found = { half, start, end: start + span.length };
      if (!isWithinWord(text, start) && !isWithinWord(text, found.end)) return found;
      first ??= found;
    }
  }
  return first;
}
