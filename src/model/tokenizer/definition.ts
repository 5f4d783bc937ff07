/** Reads `tokenizer.json`. Its steps are checked when they are built, since a class may replace them first. */
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import { addedTokenSchema } from './added-tokens.js';
import { frameSchema } from './frame.js';

export type FindFile = (file: string) => Promise<string | undefined>;

export const SAVE_TOKENIZER = "Save the model's own tokenizer beside it with save_pretrained.";
export const CHOOSE_ANOTHER = "Choose a model with its family's standard tokenizer.";

/** Unigram lists each piece with its score, and the others map it to its id. Checking every entry would be slow. */
export type PieceList = Record<string, number> | [string, number][];

const step = z.looseObject({ type: z.string() }).nullish();

const definitionSchema = z.object({
  added_tokens: z.array(addedTokenSchema).default([]),
  truncation: z.object({ direction: z.enum(['Left', 'Right']).default('Right') }).nullish(),
  padding: z.object({ pad_token: z.string() }).nullish(),
  normalizer: step,
  pre_tokenizer: step,
  model: z.looseObject({ vocab: z.custom<PieceList>((vocab) => typeof vocab === 'object' && vocab !== null) }),
  post_processor: frameSchema.nullish(),
});
export type Definition = z.infer<typeof definitionSchema>;

export async function readDefinition(model: string, find: FindFile, readsVocabulary = false): Promise<Definition> {
  const path = await find('tokenizer.json');
  if (path) return readJson(path, definitionSchema, CHOOSE_ANOTHER);
  if (!readsVocabulary) throw new UserError(`${model} has no tokenizer.json. ${SAVE_TOKENIZER}`);
  const listed = await find('vocab.txt');
  if (!listed) throw new UserError(`${model} has neither tokenizer.json nor vocab.txt. ${SAVE_TOKENIZER}`);
  const pieces = (await readFile(listed, 'utf8')).replace(/\n$/, '').split('\n');
  const vocab = Object.fromEntries(pieces.map((piece, id) => [piece.replace(/\p{White_Space}+$/u, ''), id]));
  return { added_tokens: [], model: { vocab } };
}
