/** The keys of `tokenizer_config.json` and `special_tokens_map.json` that change what Python computes. */
import * as z from 'zod';
import { unsupported } from '../unsupported.js';
import { type AddedToken, addedTokenSchema } from './added-tokens.js';

/** In this order, Python gives new ids to those that the vocabulary lacks. */
export const TOKEN_ROLES = ['bos_token', 'eos_token', 'unk_token', 'sep_token', 'pad_token', 'cls_token', 'mask_token'];

export const specialToken = z.preprocess(
  (token) => (typeof token === 'string' ? { content: token, special: true } : { ...(token as object), special: true }),
  addedTokenSchema,
);
const specialTokenList = z
  .union([z.array(specialToken), z.record(z.string(), specialToken).transform(Object.values<AddedToken>)])
  .nullish();

export const specialTokensSchema = z.looseObject({
  ...Object.fromEntries(TOKEN_ROLES.map((role) => [role, specialToken.nullish()])),
  model_specific_special_tokens: specialTokenList,
  extra_special_tokens: specialTokenList,
  additional_special_tokens: specialTokenList,
});

export const savedSettingsSchema = specialTokensSchema.extend({
  tokenizer_class: z.string().nullish(),
  model_max_length: z.number().min(3).nullish(),
  max_len: z.number().min(3).nullish(),
  truncation_side: z.enum(['left', 'right']).optional(),
  split_special_tokens: z.boolean().nullish(),
  added_tokens_decoder: z.record(z.string(), addedTokenSchema).optional(),
  do_lower_case: z.boolean().default(true),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().default(true),
  add_prefix_space: z.boolean().nullish(),
  legacy: z.boolean().nullish(),
  model_input_names: z.array(z.string()).nullish(),
  auto_map: unsupported("a tokenizer's own Python code", '; delete the key to use the standard one'),
  init_inputs: unsupported('a list of positional arguments'),
  fast_tokenizer_files: unsupported('a choice among several tokenizer files'),
  gguf_file: unsupported('a tokenizer in a GGUF file'),
  vocab: unsupported('a vocabulary among the settings'),
  fix_mistral_regex: unsupported("Mistral's way of splitting words"),
});
export type SavedSettings = z.infer<typeof savedSettingsSchema>;
