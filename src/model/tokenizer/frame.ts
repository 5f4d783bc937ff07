/** The special tokens that a tokenizer puts around a text or a pair, and truncation to make room for them. */
import * as z from 'zod';
import type { TokenRange, Tokens } from '../tokens.js';

/** An item is some special tokens, or else the first or the second text. */
type FrameItem = { segment: number } & ({ ids: number[] } | { text: number });

export interface Frame {
  single: FrameItem[];
  pair: FrameItem[];
}

const token = (id: number, segment = 0): FrameItem => ({ ids: [id], segment });
const FIRST = { text: 0, segment: 0 };

export const NO_FRAME: Frame = { single: [FIRST], pair: [FIRST, { text: 1, segment: 1 }] };

export function bertFrame(cls: number, sep: number): Frame {
  const single = [token(cls), FIRST, token(sep)];
  return { single, pair: [...single, { text: 1, segment: 1 }, token(sep, 1)] };
}

export function robertaFrame(cls: number, sep: number): Frame {
  const single = [token(cls), FIRST, token(sep)];
  return { single, pair: [...single, token(sep), { text: 1, segment: 0 }, token(sep)] };
}

const part = z.object({ id: z.string(), type_id: z.int().nonnegative() });
const template = (texts: string) =>
  z.array(z.object({ SpecialToken: part.optional(), Sequence: part.optional() })).refine(
    (parts) =>
      parts
        .map(({ Sequence }) => Sequence?.id ?? '')
        .sort()
        .join('') === texts,
    'it must hold each text once',
  );

const templateSchema = z
  .object({
    type: z.literal('TemplateProcessing'),
    single: template('A'),
    pair: template('AB'),
    special_tokens: z.record(z.string(), z.object({ ids: z.array(z.int()) })),
  })
  .transform(({ single, pair, special_tokens }): Frame => {
    const itemOf = ({ SpecialToken: special, Sequence: text }: (typeof single)[number]): FrameItem =>
      text
        ? { text: Number(text.id === 'B'), segment: text.type_id }
        : { ids: special_tokens[special?.id ?? '']?.ids ?? [], segment: special?.type_id ?? 0 };
    return { single: single.map(itemOf), pair: pair.map(itemOf) };
  });

const named = z.tuple([z.string(), z.int()]);
const stepSchema = z.discriminatedUnion('type', [
  templateSchema,
  z
    .object({ type: z.enum(['BertProcessing', 'RobertaProcessing']), cls: named, sep: named })
    .transform(({ type, cls, sep }) => (type === 'BertProcessing' ? bertFrame : robertaFrame)(cls[1], sep[1])),
  z.object({ type: z.literal('ByteLevel') }).transform(() => NO_FRAME),
]);

const sequenceSchema = z
  .object({
    type: z.literal('Sequence'),
    processors: z
      .array(stepSchema)
      .transform((frames) => frames.filter((frame) => frame !== NO_FRAME))
      .refine(({ length }) => length < 2, 'one frame within another is not supported'),
  })
  .transform(({ processors }) => processors[0] ?? NO_FRAME);

/** Reads the `post_processor` in `tokenizer.json`. */
export const frameSchema = z.discriminatedUnion('type', [stepSchema, sequenceSchema]);

export interface TokenizedText extends Tokens {
  truncated: boolean;
  /** Where the tokens of the text are among the ids, and then those of a pair's second text. */
  parts: TokenRange[];
}

/** Python's `longest_first` shortens the longer text first. If both lose tokens, the longer keeps any odd one. */
function keptLengths([first, second]: number[], room: number): number[] {
  if (second === undefined) return [Math.min(first, room)];
  const shorter = Math.min(first, second, Math.floor(room / 2));
  const longer = Math.min(Math.max(first, second), room - shorter);
  return first > second ? [longer, shorter] : [shorter, longer];
}

export function framed(frame: Frame, texts: number[][], maxTokens: number, side: 'left' | 'right'): TokenizedText {
  const items = texts.length > 1 ? frame.pair : frame.single;
  const room = maxTokens - items.flatMap((item) => ('ids' in item ? item.ids : [])).length;
  const lengths = keptLengths(
    texts.map(({ length }) => length),
    Math.max(0, room),
  );
  const kept = texts.map((ids, text) =>
    side === 'left' ? ids.slice(ids.length - lengths[text]) : ids.slice(0, lengths[text]),
  );
  const runs = items.map((item) => ('ids' in item ? item.ids : kept[item.text]));
  const ids = Int32Array.from(runs.flat());
  const segments = items.some(({ segment }) => segment > 0) ? new Int32Array(ids.length) : undefined;
  const parts: TokenRange[] = [];
  let from = 0;
  for (const [position, item] of items.entries()) {
    const to = from + runs[position].length;
    segments?.fill(item.segment, from, to);
    if ('text' in item) parts[item.text] = [from, to];
    from = to;
  }
  return { ids, segments, parts, truncated: texts.some(({ length }, text) => length > lengths[text]) };
}
