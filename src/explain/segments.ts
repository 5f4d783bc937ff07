/** A text's words and sentences, each with the tokens that the model reads for it. */

import { range } from '../core/arrays.js';
import { halvesOf, type TextOrPair } from '../data/pairs.js';
import { sentenceStarts } from '../data/sentences.js';
import type { TokenizedText } from '../model/tokenizer/frame.js';
import { CJK } from '../model/tokenizer/normalizer.js';
import { TokenPlaces } from '../model/tokenizer/offsets.js';
import type { Tokenizer } from '../model/tokenizer/tokenizer.js';
import type { TokenRange } from '../model/tokens.js';
import type { Span } from './explanation.js';

export interface Segment extends Span {
  /** Its place among the text's token ids, from the first up to but without the second. Empty if truncation cut it off. */
  tokens: TokenRange;
}

export function isSeen({ tokens: [first, end] }: Segment): boolean {
  return end > first;
}

// BERT takes every ASCII symbol for punctuation.
const PUNCTUATION = String.raw`[\p{P}!-\/:-@\[-\x60\{-~]`;
/** Hyphens and apostrophes inside a word, and the separators inside a number or an abbreviation such as "e.g". */
const JOINER = String.raw`[\-‐‑'’_]|(?<=\p{N})[.,:](?=\p{N})|(?<=(?:^|\P{L})\p{L})\.(?=\p{L}(?!\p{L}))`;

/** JavaScript takes these for spaces, but BERT deletes them without splitting the word around them. */
const DELETED_SPACES = String.raw`[\v\f\uFEFF]`;

/** The gap where a language model answers has no value, so it must not take that of the punctuation after it. */
const GAP = String.raw`\[MASK\]`;

/** Words, runs of punctuation, and the characters that stand `alone`. */
function candidateWords(text: string, alone: string): Span[] {
  const plain = String.raw`[[^\s${PUNCTUATION}${alone}]${DELETED_SPACES}]`;
  const punctuation = String.raw`${PUNCTUATION}[${PUNCTUATION}--[\p{Ps}\p{Pi}]]*`;
  const pattern = new RegExp(`${GAP}|${plain}+(?:(?:${JOINER})${plain}+)*|${punctuation}|${alone}`, 'gv');
  return Array.from(text.matchAll(pattern), ({ index, 0: word }) => ({
    start: index + word.length - word.trimStart().length,
    end: index + word.trimEnd().length,
  })).filter(({ start, end }) => start < end);
}

/**
 * The network reads the text's tokens at `kept`. Where the tokenizer does not part two words, as in a literal "[SEP]" or an
 * added token with a space in it, they are one. A word's tokens include those of the space before it, which a byte-level
 * tokenizer keeps, and the last word's those after it.
 */
export function wordsOf(text: string, kept: TokenRange, tokenizer: Tokenizer): Segment[] {
  const spans = candidateWords(text, tokenizer.partsChinese ? CJK.source : '[]');
  const places = new TokenPlaces(tokenizer, text, kept);
  const { ends } = places;
  // Words repeat, so each is measured once.
  const known = new Map<string, number>();
  const sizeBetween = (from: number, to: number): number => {
    const stretch = text.slice(from, to);
    if (!known.has(stretch)) known.set(stretch, tokenizer.sizeOf(stretch));
    return known.get(stretch) as number;
  };
  const words: Segment[] = [];
  let [first, measured, size, taken, token] = [0, 0, 0, 0, 0];
  for (const [index, { end }] of spans.entries()) {
    const [own, next] = [sizeBetween(measured, end), spans[index + 1]?.end];
    // Normalising may fuse a word's last character with the next one's first, and then there is no boundary.
    if (next && sizeBetween(measured, next) !== own + sizeBetween(end, next)) continue;
    [measured, size] = [end, size + own];
    while (token < ends.length && (ends[token - 1] ?? 0) < size) token++;
    if (next && (ends[token - 1] ?? 0) > size) continue;
    // To BERT, invisible characters have no tokens, and are no word.
    if (token > taken) words.push({ start: spans[first].start, end, tokens: [taken, token] });
    [first, taken] = [index + 1, token];
  }
  if (words.length > 0) words[words.length - 1].tokens[1] = ends.length;
  return words.map((word) => ({ ...word, tokens: places.asRead(word.tokens) }));
}

function spanning(first: Segment, last: Segment): Segment {
  return { start: first.start, end: last.end, tokens: [first.tokens[0], last.tokens[1]] };
}

/** Joins neighbours evenly, if more than `most` are seen. */
export function atMostSeen(segments: readonly Segment[], most: number): Segment[] {
  const seen = segments.filter(isSeen);
  const count = Math.min(most, seen.length);
  const boundary = (run: number): number => Math.floor((run * seen.length) / count);
  const runs = range(count).map((run) => spanning(seen[boundary(run)], seen[boundary(run + 1) - 1]));
  return segments.toSpliced(segments.findIndex(isSeen), seen.length, ...runs);
}

/** Joins words into sentences. One that crosses the token limit is cut there into a seen and an unseen part. */
export function sentencesOf(text: string, words: readonly Segment[]): Segment[] {
  const starts = sentenceStarts(text);
  const sentences: Segment[] = [];
  let begun = 0;
  for (const word of words) {
    const last = sentences.at(-1);
    if (!last || word.start >= starts[begun] || isSeen(word) !== isSeen(last)) sentences.push(word);
    else sentences[sentences.length - 1] = spanning(last, word);
    while (word.start >= starts[begun]) begun++;
  }
  return sentences;
}

/** Gives the words and the sentences of a text, or of both texts of a pair, with offsets into the whole. Each text has a list of its own. */
export function segmentsOf(
  whole: TextOrPair,
  { parts }: TokenizedText,
  tokenizer: Tokenizer,
): Record<'word' | 'sentence', Segment[][]> {
  const halves = halvesOf(whole).map(({ text, offset }, half) => {
    const words = wordsOf(text, parts[half], tokenizer);
    const moved = (segment: Segment): Segment => ({
      ...segment,
      start: segment.start + offset,
      end: segment.end + offset,
    });
    return { word: words.map(moved), sentence: sentencesOf(text, words).map(moved) };
  });
  return { word: halves.map(({ word }) => word), sentence: halves.map(({ sentence }) => sentence) };
}
