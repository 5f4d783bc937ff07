/** The special tokens that a tokenizer puts around a text. */
import * as z from 'zod';

export interface Frame {
  opening: number[];
  closing: number[];
}

const NO_FRAME: Frame = { opening: [], closing: [] };

const idOfPair = z.tuple([z.string(), z.int()]).transform(([, id]) => [id]);
const part = z.object({ id: z.string(), type_id: z.literal(0, 'a segment other than 0 is not supported') });

const templateSchema = z
  .object({
    type: z.literal('TemplateProcessing'),
    single: z
      .array(z.object({ SpecialToken: part.optional(), Sequence: part.optional() }))
      .refine((parts) => parts.filter(({ Sequence }) => Sequence).length === 1, 'it must hold the text once'),
    special_tokens: z.record(z.string(), z.object({ ids: z.array(z.int()) })),
  })
  .transform(({ single, special_tokens }): Frame => {
    const ids = single.map(({ SpecialToken }) => special_tokens[SpecialToken?.id ?? '']?.ids ?? []);
    const text = single.findIndex(({ Sequence }) => Sequence);
    return { opening: ids.slice(0, text).flat(), closing: ids.slice(text + 1).flat() };
  });

const stepSchema = z.discriminatedUnion('type', [
  templateSchema,
  z
    .object({ type: z.enum(['BertProcessing', 'RobertaProcessing']), cls: idOfPair, sep: idOfPair })
    .transform(({ cls, sep }): Frame => ({ opening: cls, closing: sep })),
  z.object({ type: z.literal('ByteLevel') }).transform(() => NO_FRAME),
]);

const sequenceSchema = z.object({ type: z.literal('Sequence'), processors: z.array(stepSchema) }).transform(
  ({ processors }): Frame => ({
    opening: processors.toReversed().flatMap(({ opening }) => opening),
    closing: processors.flatMap(({ closing }) => closing),
  }),
);

/** Reads the `post_processor` in `tokenizer.json`. */
export const frameSchema = z
  .discriminatedUnion('type', [stepSchema, sequenceSchema])
  .nullish()
  .transform((frame) => frame ?? NO_FRAME);
