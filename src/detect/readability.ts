/** Six readability scores, and the entropy of a text's characters. */
import { daleChall } from 'dale-chall';
import { syllable } from 'syllable';
import { positionsByKey, sum } from '../core/arrays.js';

const FAMILIAR = new Set(daleChall);
/** Above this percentage of unfamiliar words, Dale-Chall adds its penalty. */
const DIFFICULT_TEXT = 5;

/** Each part of a compound has at least one syllable, and so does a number. */
export function syllablesOf(word: string): number {
  return sum(word.split('-').map((part) => Math.max(1, syllable(part))));
}

export function readability(words: readonly string[], sentences: number): Record<string, number> {
  const syllables = words.map(syllablesOf);
  const polysyllables = syllables.filter((count) => count >= 3).length;
  const perWord = (pattern: RegExp): number => (words.join('').match(pattern)?.length ?? 0) / words.length;
  const sentenceLength = words.length / sentences;
  const difficult = (100 * words.filter((word) => !FAMILIAR.has(word.toLowerCase())).length) / words.length;
  return {
    flesch_kincaid_grade: 0.39 * sentenceLength + (11.8 * sum(syllables)) / words.length - 15.59,
    gunning_fog: 0.4 * (sentenceLength + (100 * polysyllables) / words.length),
    coleman_liau_index: 0.0588 * 100 * perWord(/\p{L}/gu) - (0.296 * 100) / sentenceLength - 15.8,
    smog_index: 1.043 * Math.sqrt((30 * polysyllables) / sentences) + 3.1291,
    automated_readability_index: 4.71 * perWord(/[\p{L}\p{N}]/gu) + 0.5 * sentenceLength - 21.43,
    dale_chall_score: 0.1579 * difficult + 0.0496 * sentenceLength + (difficult > DIFFICULT_TEXT ? 3.6365 : 0),
  };
}

/** The entropy is in bits. */
export function characterEntropy(text: string): number {
  const characters = [...text];
  const shares = [...positionsByKey(characters).values()].map(({ length }) => length / characters.length);
  return sum(shares.map((share) => share * Math.log2(1 / share)));
}
