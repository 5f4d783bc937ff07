/** Finds the tokens of each text's span, for `--pooling span`. */
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quoted } from '../core/words.js';
import { halvesOf } from '../data/pairs.js';
import { type FoundSpan, findSpan } from '../data/spans.js';
import type { LabelledText } from '../data/texts.js';
import type { Checkpoint } from '../model/checkpoint.js';
import { isDecoder } from '../model/spec.js';
import type { TokenizedText } from '../model/tokenizer/frame.js';
import { TokenPlaces } from '../model/tokenizer/offsets.js';

/** `placeOf` tells a person where to find a text. The reader has already refused spans that name no one place. */
export function withSpanTokens(
  { tokenizer, spec }: Checkpoint,
  texts: readonly LabelledText[],
  tokenized: readonly TokenizedText[],
  placeOf: (text: LabelledText) => string,
  listener: ProgressListener,
): TokenizedText[] {
  const spanned = texts.map((text, row) => {
    const { half, start, end } = findSpan(text, text.span as string) as FoundSpan;
    const places = new TokenPlaces(tokenizer, halvesOf(text)[half].text, tokenized[row].parts[half]);
    const own = places.overlapping(start, end);
    const spanTokens = places.asRead(own);
    const refuse = (fault: string): never => {
      throw new UserError(`${placeOf(text)}: the span ${quoted(text.span as string)} ${fault}.`);
    };
    if (own[1] <= own[0]) refuse('has no tokens, since the tokenizer drops its characters. Choose another');
    if (spanTokens[1] - spanTokens[0] < own[1] - own[0])
      refuse(`is cut off by the limit of ${tokenized[row].ids.length} tokens. Raise --max-tokens, or shorten the text`);
    return { ...tokenized[row], spanTokens };
  });
  if (!isDecoder(spec)) return spanned;
  const opening = texts.filter((_, row) => spanned[row].spanTokens[1] === 1);
  if (opening.length > 0 && opening.length < texts.length)
    throw new UserError(
      `${placeOf(opening[0])}, is the first of ${counted(opening.length, 'text')} whose span is the very first token. A decoder's state there is huge whatever the token, and would stand apart from the other spans. Put a word before it.`,
    );
  const longer = texts.filter((_, row) => spanned[row].spanTokens[0] === 0 && spanned[row].spanTokens[1] > 1);
  if (longer.length > 0)
    note(
      listener,
      `${placeOf(longer[0])}, is the first of ${counted(longer.length, 'text')} in which the span holds the first token. As in any mean of a decoder's tokens, that one is left out.`,
    );
  return spanned;
}
