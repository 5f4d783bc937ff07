/** Finds the piece of a text that a `--span-column` cell names. */
import { quoted } from '../core/words.js';
import { halvesOf, type TextOrPair } from './pairs.js';

/** Offsets are in UTF-16 units, within the text or within the second `half` of a pair. */
export interface FoundSpan {
  half: number;
  start: number;
  end: number;
}

export interface ChosenSpan {
  /** The piece of the text that `span` pooling reads. */
  span: string;
  /** The span in brackets among its neighbours, as in `for [May]`, where those tell which place is meant. */
  spanContext?: string;
}

/** Scripts without spaces have a word's edge anywhere. */
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan'];
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[ー${UNSPACED.map((script) => `\\p{sc=${script}}`).join('')}]]`;
/** An apostrophe, a soft hyphen or an unseen joiner holds a word together, as a point or a comma does a number. */
const JOINER = String.raw`['’\xad\u200c\u200d\u2060]`;
const POSSESSIVE = `['’][sS](?!${LETTER})`;
const WITHIN_WORD = new RegExp(
  [
    `(?<=${LETTER})(?!${POSSESSIVE})(?=${JOINER}?${LETTER})`,
    `(?<=${LETTER}${JOINER})(?=${LETTER})`,
    String.raw`(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)`,
  ].join('|'),
  'vy',
);

function isWithinWord(text: string, offset: number): boolean {
  WITHIN_WORD.lastIndex = offset;
  return WITHIN_WORD.test(text);
}

function occurrences(whole: TextOrPair, piece: string): Record<'asWords' | 'inWords', FoundSpan[]> {
  const [asWords, inWords]: FoundSpan[][] = [[], []];
  for (const [half, { text }] of halvesOf(whole).entries())
    for (let start = text.indexOf(piece); piece && start >= 0; start = text.indexOf(piece, start + 1)) {
      const end = start + piece.length;
      (isWithinWord(text, start) || isWithinWord(text, end) ? inWords : asWords).push({ half, start, end });
    }
  return { asWords, inWords };
}

/** Gives each way to take one pair of brackets as the span's marks, and the places in the text that it leads to. */
function markedSpans(whole: TextOrPair, cell: string): (FoundSpan & { span: string })[] {
  return [...cell.matchAll(/\[([^[\]]+)\]/g)].flatMap(({ 0: marked, 1: span, index }) =>
    occurrences(whole, cell.slice(0, index) + span + cell.slice(index + marked.length)).asWords.map(
      ({ half, start }) => ({ span, half, start: start + index, end: start + index + span.length }),
    ),
  );
}

/** A run of 0.1.0 or 0.2.0 may hold a span that is in doubt. It is the first as whole words, or failing that the first. */
export function findSpan(whole: TextOrPair & Partial<ChosenSpan>, span: string): FoundSpan | undefined {
  if (whole.spanContext) return markedSpans(whole, whole.spanContext)[0];
  const { asWords, inWords } = occurrences(whole, span);
  return asWords[0] ?? inWords[0];
}

/** Writes the shortest cell of whole words that names this place alone. */
function cellFor(whole: TextOrPair, { half, start, end }: FoundSpan): string {
  const { text } = halvesOf(whole)[half];
  const before = text.slice(Math.max(0, start - 200), start).split(/(?<=\s)(?=\S)/);
  const after = text.slice(end, end + 200).split(/(?<=\S)(?=\s)/);
  const cells = [1, 2, 3, 5].map((words) =>
    `${before.slice(-words).join('')}[${text.slice(start, end)}]${after.slice(0, words).join('')}`.trim(),
  );
  return JSON.stringify(cells.find((cell) => markedSpans(whole, cell).length === 1) ?? cells[0]);
}

/** Reads a cell as the one place that it names, or else says what is wrong and how to mend it. */
export function spanIn(whole: TextOrPair, cell: string): ChosenSpan | { fault: string } {
  const { asWords, inWords } = occurrences(whole, cell);
  if (asWords.length === 1) return { span: cell };
  const marked = asWords.length === 0 ? markedSpans(whole, cell) : [];
  if (marked.length === 1) return { span: marked[0].span, spanContext: cell };
  const [span, places] = [`the span ${quoted(cell)}`, [...asWords, ...marked]];
  if (places.length > 1)
    return {
      fault: `${span} occurs ${places.length} times. Say which with brackets and the words beside it, as in ${cellFor(whole, places[0])} or ${cellFor(whole, places[1])}`,
    };
  if (inWords.length > 0)
    return {
      fault: `${span} is only a part of a longer word. Give a whole word, spelt as it is in the text, or ask for that part with ${cellFor(whole, inWords[0])}`,
    };
  return {
    fault: `${cell ? `${span} is not in its text` : 'the span is empty'}. Give a piece of the text, spelt as it is there`,
  };
}
