/** A text as sentences and words, in a form that does not depend on how it was wrapped or spaced. */
import { halvesOf, type TextOrPair } from '../data/pairs.js';
import { sentenceStarts } from '../data/sentences.js';

/** Hyphens and apostrophes join a word, and so do the marks inside a number. */
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:['-]|(?<=\d)[.,](?=\d))[\p{L}\p{N}][\p{L}\p{M}\p{N}]*)*/gu;

export function tidied(text: string): string {
  return (
    text
      // Normalising sorts a run of marks in quadratic time.
      .replace(/\p{M}{100}(?=\p{M})/gu, '$& ')
      .normalize()
      .replace(/[\u00AD\u200B\uFEFF]/g, '')
      .replace(/[\s\u0085]+/g, ' ')
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"')
      // A line may have been broken after any hyphen, and on either side of a dash.
      .replace(/(?<=[^ -])(-+) /g, '$1')
      .replace(/ ?([–—]) ?/g, '$1')
      .replace(/(?<=[([]) | (?=[)\]]|[.,;:!?]+["']?(?: |$))/g, '')
      .replace(/(?<=\p{L}[,;])(?=\p{L})|(?<=\p{Ll}[.!?]")(?=\p{Lu})/gu, ' ')
      // The taggers' time grows with the square of a token's length.
      .replace(/[^ ]{100}(?=[^ ])/gu, '$& ')
      .trim()
  );
}

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The text must be tidied first. */
export function sentencesIn(text: string): string[] {
  const starts = sentenceStarts(text);
  return starts.map((start, position) => text.slice(start, starts[position + 1]).trim()).filter(Boolean);
}

/** No sentence runs from one text of a pair into the other. */
export function sentencesOfHalves(whole: TextOrPair): string[] {
  return halvesOf(whole).flatMap(({ text }) => sentencesIn(tidied(text)));
}
