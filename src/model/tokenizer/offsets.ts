/** Finds which of a text's tokens stand for a stretch of its characters. */
import type { TokenRange } from '../tokens.js';
import type { Tokenizer } from './tokenizer.js';

/** Describes one text, of which the network reads the tokens at `kept`. */
export class TokenPlaces {
  /** For each of the text's tokens, the size of the text up to its end. */
  readonly ends: number[];
  private readonly skipped: number;

  constructor(
    private readonly tokenizer: Tokenizer,
    private readonly text: string,
    private readonly kept: TokenRange,
  ) {
    let size = 0;
    this.ends = tokenizer.tokenSizes(text).map((own) => (size += own));
    this.skipped = tokenizer.truncationSide === 'left' ? this.ends.length - (kept[1] - kept[0]) : 0;
  }

  /** Places a range of the text's own tokens among those that the network reads. Truncation may shorten or empty it. */
  asRead(tokens: TokenRange): TokenRange {
    const [first, end] = this.kept;
    return tokens.map((token) => Math.min(end, first + Math.max(0, token - this.skipped))) as TokenRange;
  }

  /** Gives the text's own tokens that overlap the characters from `start` up to `end`. */
  overlapping(start: number, end: number): TokenRange {
    const { ends, tokenizer } = this;
    const [from, to] = [start, end].map((offset) => tokenizer.sizeOf(this.text.slice(0, offset)));
    if (to <= from) return [0, 0];
    let first = ends.findIndex((own) => own > from);
    // A mark that the tokenizer itself puts before a word belongs to that word, whereas a real space does not.
    const isMark = (token: number): boolean => ends[token] === from && (ends[token - 1] ?? 0) === from;
    if ((start === 0 || !tokenizer.keepsSpaces) && isMark(first - 1)) first--;
    return [first, ends.findIndex((own) => own >= to) + 1];
  }
}
