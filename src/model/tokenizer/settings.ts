/** A tokenizer's settings, gathered from its small files in the order of Python's `AutoTokenizer`. */
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import type { ModelConfig } from '../config.js';
import { FAMILIES } from '../families.js';
import { unsupported } from '../unsupported.js';
import { type AddedToken, addedTokenSchema } from './added-tokens.js';

export type FindFile = (file: string) => Promise<string | undefined>;

export const REMEDY = "Save the model's own tokenizer beside it with save_pretrained.";
export const CHOOSE_ANOTHER = "Choose a model with its family's standard tokenizer.";

const GENERAL_CLASSES = ['PreTrainedTokenizerFast', 'TokenizersBackend'];
/** In this order, Python gives new ids to those that the vocabulary lacks. */
const ROLES = ['bos_token', 'eos_token', 'unk_token', 'sep_token', 'pad_token', 'cls_token', 'mask_token'];

const specialToken = z.preprocess(
  (token) => (typeof token === 'string' ? { content: token, special: true } : { ...(token as object), special: true }),
  addedTokenSchema,
);
const specialTokenList = z
  .union([z.array(specialToken), z.record(z.string(), specialToken).transform(Object.values<AddedToken>)])
  .nullish();

const specialTokensSchema = z.looseObject({
  ...Object.fromEntries(ROLES.map((role) => [role, specialToken.nullish()])),
  model_specific_special_tokens: specialTokenList,
  extra_special_tokens: specialTokenList,
  additional_special_tokens: specialTokenList,
});

const settingsSchema = specialTokensSchema.extend({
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
  add_bos_token: z.boolean().nullish(),
  add_eos_token: z.boolean().nullish(),
  auto_map: unsupported("a tokenizer's own Python code", '; delete the key to use the standard one'),
  init_inputs: unsupported('a list of positional arguments'),
  fast_tokenizer_files: unsupported('a choice among several tokenizer files'),
  gguf_file: unsupported('a tokenizer in a GGUF file'),
  vocab: unsupported('a vocabulary among the settings'),
  fix_mistral_regex: unsupported("Mistral's way of splitting words"),
});
type Saved = z.infer<typeof settingsSchema>;

export interface TokenizerSettings {
  saved: Saved;
  /**
   * A general class runs `tokenizer.json` as it stands. A family's own class takes little but the vocabulary from it,
   * and builds the rest from these settings.
   */
  isGeneral: boolean;
  /** The keys are roles, such as `mask_token`. */
  roles: Record<string, AddedToken>;
  /** These special tokens have no role. */
  extras: AddedToken[];
  /** The keys are ids, from `added_tokens_decoder` or else `added_tokens.json`. */
  added: Record<string, AddedToken>;
}

async function readOptional<Value>(find: FindFile, file: string, schema: z.ZodType<Value>): Promise<Value> {
  const path = await find(file);
  return path ? readJson(path, schema, CHOOSE_ANOTHER) : schema.parse({});
}

function isGeneralClass(model: string, config: ModelConfig, saved: Saved): boolean {
  const name = saved.tokenizer_class || config.tokenizer_class;
  if (!name || FAMILIES[config.model_type].tokenizerClasses.includes(name.replace(/Fast$/, ''))) return false;
  if (GENERAL_CLASSES.includes(name)) return true;
  throw new UserError(
    `The ${saved.tokenizer_class ? 'tokenizer_config.json' : 'config.json'} of ${model} has the "tokenizer_class" ${name}, which is not supported for a ${config.model_type} model. ${CHOOSE_ANOTHER}`,
  );
}

function rolesOf(given: Record<string, unknown>): Record<string, AddedToken> {
  // Python takes any string under a name that ends in "_token" for a special token.
  const others = Object.keys(given).filter((key) => key.endsWith('_token') && typeof given[key] === 'string');
  const roles = [...ROLES, ...others].filter((role) => given[role]);
  return Object.fromEntries(roles.map((role) => [role, specialToken.parse(given[role])]));
}

/** `defaults` are the special tokens of the family's own class. */
export async function readSettings(
  model: string,
  config: ModelConfig,
  find: FindFile,
  defaults: Record<string, string>,
): Promise<TokenizerSettings> {
  const saved = await readOptional(find, 'tokenizer_config.json', settingsSchema);
  const isGeneral = isGeneralClass(model, config, saved);
  // Where the settings list the added tokens, Python opens neither of the two older files.
  const findOlder: FindFile = async (file) => (saved.added_tokens_decoder ? undefined : find(file));
  const map = await readOptional(findOlder, 'special_tokens_map.json', specialTokensSchema);
  const ids = await readOptional(findOlder, 'added_tokens.json', z.record(z.string(), z.int()));

  const roles = rolesOf({ ...(!isGeneral && defaults), ...saved, ...map });
  const listed = [
    ...((saved.extra_special_tokens?.length ? saved.extra_special_tokens : saved.additional_special_tokens) ?? []),
    ...(map.extra_special_tokens ?? []),
  ];
  const known = new Set([...Object.values(roles), ...listed].map(({ content }) => content));
  const older = Object.entries(ids).map(([content, id]) => [
    id,
    addedTokenSchema.parse({ content, special: known.has(content) }),
  ]);
  return {
    saved,
    isGeneral,
    roles,
    extras: [
      ...(saved.model_specific_special_tokens ?? []),
      ...(listed.length > 0 ? listed : (map.additional_special_tokens ?? [])),
    ],
    added: saved.added_tokens_decoder ?? Object.fromEntries(older),
  };
}
