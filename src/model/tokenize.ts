import { range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quoted } from '../core/words.js';
import { MASK } from './answers.js';
import type { Checkpoint } from './checkpoint.js';
import { isDecoder, mostTokens } from './spec.js';
import type { TokenizedText } from './tokenizer/frame.js';

export function tokenLimit({ name, spec, tokenLimit: usual }: Checkpoint, asked: number | undefined): number {
  const positions = mostTokens(spec);
  if ((asked ?? 0) > positions) throw new UserError(`${name} reads at most ${positions} tokens. Lower --max-tokens.`);
  return asked ?? usual;
}

function requireReadable({ name, spec }: Checkpoint, tokens: TokenizedText, id: string, maxTokens: number): void {
  const { ids, segments, parts, truncated } = tokens;
  if (ids.some((own) => own >= spec.vocabulary))
    throw new UserError(`The tokenizer of ${name} has more tokens than its model. Save the two together again.`);
  if (segments?.some((segment) => segment >= spec.segments))
    throw new UserError(
      `The tokenizer of ${name} has more segments than its model, so it cannot read pairs. Give --pair-column none.`,
    );
  if (ids.length === 0)
    throw new UserError(`Text ${quoted(id)} has no tokens. Give it at least one word, or delete it.`);
  if (ids.length > maxTokens || (truncated && sum(parts.map(([from, to]) => to - from)) < parts.length))
    throw new UserError(
      `${maxTokens} tokens leave no room for ${parts.length > 1 ? 'both texts of a pair' : 'a text'} beside the special tokens. Raise --max-tokens.`,
    );
}

/** A language model answers at an encoder's one mask, or after a decoder's last token. */
function withAnswerPlace({ name, spec, tokenizer }: Checkpoint, tokens: TokenizedText, id: string): TokenizedText {
  const text = `Text ${quoted(id)}`;
  const shorten = `Shorten it, or raise --max-tokens above ${tokens.ids.length}.`;
  if (isDecoder(spec)) {
    if (!tokens.truncated || tokenizer.truncationSide === 'left') return tokens;
    throw new UserError(`${text} is cut off, so ${name} would answer before its end. ${shorten}`);
  }
  const masks = range(tokens.ids.length).filter((token) => tokens.ids[token] === tokenizer.maskId);
  if (masks.length === 1) return { ...tokens, maskAt: masks[0] };
  if (masks.length === 0 && tokens.truncated)
    throw new UserError(`${text} has no ${MASK} in the part that ${name} reads. ${shorten}`);
  throw new UserError(
    `${text} has ${masks.length > 0 ? `${masks.length} masks` : 'no mask'}, and ${name} answers at one. Put ${MASK} once in each text, where the answer belongs.`,
  );
}

export function tokenizeAll(
  texts: readonly { id: string; text: string; textPair?: string }[],
  checkpoint: Checkpoint,
  maxTokens: number,
  listener: ProgressListener,
): TokenizedText[] {
  const { name, spec, tokenizer } = checkpoint;
  const tokenized = texts.map(({ id, text, textPair }) => {
    // No decoder was trained to fill a gap, whatever tokens it has.
    if (spec.head.words && isDecoder(spec) && (text.includes(MASK) || textPair?.includes(MASK)))
      throw new UserError(
        `Text ${quoted(id)} has ${MASK}, but ${name} gives the next word. End each text just before its answer.`,
      );
    const tokens = tokenizer.tokenize(text, maxTokens, textPair);
    requireReadable(checkpoint, tokens, id, maxTokens);
    return spec.head.words ? withAnswerPlace(checkpoint, tokens, id) : tokens;
  });
  const truncated = tokenized.filter((text) => text.truncated).length;
  const isUsual = maxTokens === checkpoint.tokenLimit && maxTokens < mostTokens(spec);
  const more = isUsual ? ` That is the default for ${name}, and --max-tokens takes up to ${mostTokens(spec)}.` : '';
  if (truncated > 0)
    note(listener, `Truncated ${truncated} of ${counted(texts.length, 'text')} to ${maxTokens} tokens.${more}`);
  const spaced = texts.filter(({ text, textPair = text }) => textPair !== textPair.trimEnd()).length;
  if (spaced > 0 && spec.head.words && isDecoder(spec))
    note(listener, `Left out the white space that ends ${counted(spaced, 'text')}, since each answer brings its own.`);
  const { separator, unknownId, mask } = tokenizer;
  if (!spec.head.words && mask && mask !== MASK && texts.some(({ text }) => text.includes(MASK)))
    note(listener, `Without --answers, ${name} reads ${MASK} as plain text. Its own mask is ${mask}.`);
  const unread = texts.filter((_, row) => unknownId !== undefined && tokenized[row].ids.includes(unknownId));
  if (unread.length > 0)
    note(
      listener,
      `${name} cannot spell some words of ${texts.length > 1 ? `${counted(unread.length, 'text')} (the first has the id ${quoted(unread[0].id)})` : 'the text'}, and reads them all as one unknown token.`,
    );
  if (separator && texts.every(({ text, textPair }) => textPair === undefined && text.includes(` ${separator} `)))
    note(
      listener,
      `Every text holds ${separator}, and is read as one text, as in Python. For pairs, put the second half in a column text_pair.`,
    );
  return tokenized;
}
