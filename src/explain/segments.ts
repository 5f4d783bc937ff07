/** A text's words and sentences, each with the tokens that the model reads for it. */
import type { Span } from '../core/explanation.js';
import { sentenceStarts } from '../data/sentences.js';
import { CJK } from '../model/tokenizer/normalizer.js';
import type { Tokenizer } from '../model/tokenizer/tokenizer.js';

export interface Segment extends Span {
  /** Its place among the text's token ids, from the first up to but without the second. Empty past the token limit. */
  tokens: [number, number];
}

export function isSeen({ tokens: [first, end] }: Segment): boolean {
  return end > first;
}

// BERT takes every ASCII symbol for punctuation.
const PUNCTUATION = String.raw`[\p{P}!-\/:-@\[-\x60\{-~]`;
/** Hyphens and apostrophes inside a word, and the separators inside a number or an abbreviation such as "e.g". */
const JOINER = String.raw`[\-‐‑'’_]|(?<=\p{N})[.,:](?=\p{N})|(?<=(?:^|\P{L})\p{L})\.(?=\p{L}(?!\p{L}))`;

/** Spaces to JavaScript, which BERT deletes without parting the word around them. */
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

/**
 * `ids` are those of the whole text, from [CLS] to [SEP]. Where the tokenizer does not part two words, as in a literal
 * "[SEP]" or an added token with a space in it, they are one. A word's tokens include those of the space before it,
 * which a byte-level tokenizer keeps, and the last word's those after it.
 */
export function wordsOf(text: string, ids: Int32Array, { pieces, innerPieces, partsChinese }: Tokenizer): Segment[] {
  const spans = candidateWords(text, partsChinese ? CJK.source : '[]');
  if (spans.length === 0) return [];
  const reach = (index: number): number => (index === spans.length - 1 ? text.length : spans[index].end);
  const between = (from: number, to: number): number[] => (from === 0 ? pieces : innerPieces)(text.slice(from, to));
  const separator = ids.length - 1;
  const words: Segment[] = [];
  let position = 1;
  let first = 0;
  for (const [index, { end }] of spans.entries()) {
    const [from, to] = [first === 0 ? 0 : reach(first - 1), reach(index)];
    const own = between(from, to);
    const seen = own.slice(0, separator - position);
    const endsBefore = (next: number): boolean =>
      String(between(from, reach(next))) === String([...own, ...between(to, reach(next))]);
    const isWhole =
      seen.every((id, offset) => id === ids[position + offset]) &&
      (index === spans.length - 1 || seen.length === 0 || endsBefore(index + 1));
    if (!isWhole) continue;
    // To BERT, invisible characters have no tokens, and are no word.
    if (own.length > 0) words.push({ start: spans[first].start, end, tokens: [position, position + seen.length] });
    position += seen.length;
    first = index + 1;
  }
  if (position !== separator) throw new Error('The words of a text do not add up to its tokens');
  return words;
}

/** Joins words into sentences. One that crosses the token limit is cut there into a seen and an unseen part. */
export function sentencesOf(text: string, words: readonly Segment[]): Segment[] {
  const starts = sentenceStarts(text);
  const sentences: Segment[] = [];
  let begun = 0;
  for (const word of words) {
    const last = sentences.at(-1);
    if (!last || word.start >= starts[begun] || isSeen(word) !== isSeen(last)) sentences.push(word);
    else
      sentences[sentences.length - 1] = { start: last.start, end: word.end, tokens: [last.tokens[0], word.tokens[1]] };
    while (word.start >= starts[begun]) begun++;
  }
  return sentences;
}
