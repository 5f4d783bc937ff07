/** A text's words and sentences, each with the tokens that the model reads for it. */
import { range } from '../core/arrays.js';
import { sentenceStarts } from '../data/sentences.js';
import { CJK } from '../model/tokenizer/normalizer.js';
import type { Tokenizer } from '../model/tokenizer/tokenizer.js';
import type { Span } from './explanation.js';

export interface Segment extends Span {
  /** Its place among the text's token ids, from the first up to but without the second. Empty if truncation cut it off. */
  tokens: [number, number];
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

/** Words, runs of punctuation, and the characters that stand `alone`. */
function candidateWords(text: string, alone: string): Span[] {
  const plain = String.raw`[[^\s${PUNCTUATION}${alone}]${DELETED_SPACES}]`;
  const punctuation = String.raw`${PUNCTUATION}[${PUNCTUATION}--[\p{Ps}\p{Pi}]]*`;
  const pattern = new RegExp(`${plain}+(?:(?:${JOINER})${plain}+)*|${punctuation}|${alone}`, 'gv');
  return Array.from(text.matchAll(pattern), ({ index, 0: word }) => ({
    start: index + word.length - word.trimStart().length,
    end: index + word.trimEnd().length,
  })).filter(({ start, end }) => start < end);
}

/** A word that has not ended after this many candidates is tried only at doubling lengths, to keep the time linear. */
const PATIENCE = 16;

/** The tokens of a stretch of the text. Words repeat, so each is tokenized once. */
function stretchTokenizer(text: string, { pieces, innerPieces }: Tokenizer): (from: number, to: number) => number[] {
  const known = new Map<string, number[]>();
  return (from, to) => {
    const stretch = text.slice(from, to);
    if (from === 0) return pieces(stretch);
    const ids = known.get(stretch) ?? innerPieces(stretch);
    known.set(stretch, ids);
    return ids;
  };
}

/**
 * `ids` are those that the model reads, from [CLS] to [SEP]. Where the tokenizer does not part two words, as in a literal
 * "[SEP]" or an added token with a space in it, they are one. A word's tokens include those of the space before it,
 * which a byte-level tokenizer keeps, and the last word's those after it.
 */
export function wordsOf(text: string, ids: Int32Array, tokenizer: Tokenizer): Segment[] {
  const spans = candidateWords(text, tokenizer.partsChinese ? CJK.source : '[]');
  if (spans.length === 0) return [];
  const reach = (index: number): number => (index === spans.length - 1 ? text.length : spans[index].end);
  const between = stretchTokenizer(text, tokenizer);
  const read = ids.length - 2;
  // The text's own tokens up to the last that is read, of which the first `skipped` are not.
  const known = tokenizer.truncationSide === 'left' ? tokenizer.pieces(text) : ids.subarray(1, -1);
  const skipped = known.length - read;
  const placeOf = (token: number): number => 1 + Math.max(0, token - skipped);
  const words: Segment[] = [];
  let position = 0;
  let first = 0;
  for (const [index, { end }] of spans.entries()) {
    const [joined, isLast] = [index - first + 1, index === spans.length - 1];
    if (joined > PATIENCE && !Number.isInteger(Math.log2(joined)) && !isLast) continue;
    const [from, to] = [first === 0 ? 0 : reach(first - 1), reach(index)];
    const own = between(from, to);
    const checked = own.slice(0, known.length - position);
    const endsBefore = (next: number): boolean =>
      String(between(from, reach(next))) === String([...own, ...between(to, reach(next))]);
    const isWhole =
      checked.every((id, offset) => id === known[position + offset]) &&
      (isLast || checked.length === 0 || endsBefore(index + 1));
    if (!isWhole) continue;
    // To BERT, invisible characters have no tokens, and are no word.
    if (own.length > 0)
      words.push({ start: spans[first].start, end, tokens: [placeOf(position), placeOf(position + checked.length)] });
    position += checked.length;
    first = index + 1;
  }
  if (position !== known.length) throw new Error('The words of a text do not add up to its tokens');
  return words;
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
