/** What all tokenizers have in common. */
import * as z from 'zod';
import { readJson } from '../../io/files.js';

export interface TokenizedText {
  /** From [CLS] to [SEP] where the model has them, within the limit. */
  ids: Int32Array;
  truncated: boolean;
}

export interface Tokenizer {
  /** The limit saved with the tokenizer; infinite if there is none. */
  maxLength: number;
  /** A decoder has none. */
  maskId: number | undefined;
  /** Whether each Chinese character is a word of its own. */
  partsChinese: boolean;
  /** All of a text's ids, without [CLS] and [SEP]. */
  pieces(text: string): number[];
  /** The same for a stretch from inside a text, which is given no leading space. */
  innerPieces(stretch: string): number[];
  tokenize(text: string, maxTokens: number): TokenizedText;
}

export type FindFile = (file: string) => Promise<string | undefined>;

export const REMEDY = "Save the model's own tokenizer beside it with save_pretrained.";

export const GENERAL_CLASSES = ['PreTrainedTokenizerFast', 'TokenizersBackend'] as const;

export const tokenName = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
export const addedTokenSchema = z.looseObject({ content: z.string(), normalized: z.boolean().optional() });
export const addedTokensSchema = z.array(addedTokenSchema.extend({ id: z.int() })).default([]);
export const vocabularySchema = z.custom<Record<string, number>>(
  (vocab) => typeof vocab === 'object' && vocab !== null,
);

/** From `tokenizer_config.json`, or the schema's defaults if the model has none. */
export async function readSettings<Settings>(find: FindFile, schema: z.ZodType<Settings>): Promise<Settings> {
  const path = await find('tokenizer_config.json');
  return path ? readJson(path, schema, REMEDY) : schema.parse({});
}

/** Puts the special tokens around a text's own. The library's truncation would cut off the closing one. */
export function framed(opening: number[], pieces: number[], closing: number[], maxTokens: number): TokenizedText {
  const room = maxTokens - opening.length - closing.length;
  return { ids: Int32Array.from([...opening, ...pieces.slice(0, room), ...closing]), truncated: pieces.length > room };
}
