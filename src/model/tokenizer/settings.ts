/** A tokenizer's settings, gathered from its small files in the order of Python's `AutoTokenizer`. */
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import type { ModelConfig } from '../files/config.js';
import { type AddedToken, addedTokenSchema } from './added-tokens.js';
import { GENERAL_CLASS, TOKENIZER_CLASSES, type TokenizerClass } from './classes.js';
import { CHOOSE_ANOTHER, type Definition, type FindFile, readDefinition } from './definition.js';
import {
  type SavedSettings,
  savedSettingsSchema,
  specialToken,
  specialTokensSchema,
  TOKEN_ROLES,
} from './saved-settings.js';

export interface TokenizerSettings {
  saved: SavedSettings;
  file: Definition;
  tokenizerClass: TokenizerClass;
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

function classOf(model: string, { family, tokenizerClass }: ModelConfig, saved: SavedSettings): TokenizerClass {
  const name = (!family.tokenizer.isForced && (saved.tokenizer_class || tokenizerClass)) || family.tokenizer.name;
  const own = name.replace(/Fast$/, '');
  const plain = (own === family.tokenizer.name && family.tokenizer.like) || own;
  if (Object.hasOwn(TOKENIZER_CLASSES, plain)) return TOKENIZER_CLASSES[plain];
  throw new UserError(
    `The ${saved.tokenizer_class ? 'tokenizer_config.json' : 'config.json'} of ${model} has the "tokenizer_class" ${name}, which is not supported. ${CHOOSE_ANOTHER}`,
  );
}

function rolesOf(given: Record<string, unknown>): Record<string, AddedToken> {
  // Python takes any string under a name that ends in "_token" for a special token.
  const others = Object.keys(given).filter((key) => key.endsWith('_token') && typeof given[key] === 'string');
  const roles = [...TOKEN_ROLES, ...others].filter((role) => given[role]);
  return Object.fromEntries(roles.map((role) => [role, specialToken.parse(given[role])]));
}

export async function readSettings(model: string, config: ModelConfig, find: FindFile): Promise<TokenizerSettings> {
  const saved = await readOptional(find, 'tokenizer_config.json', savedSettingsSchema);
  const named = classOf(model, config, saved);
  const file = await readDefinition(model, find, named.readsVocabulary);
  const tokenizerClass = named.isMistakenFor?.(file) ? GENERAL_CLASS : named;
  // Where the settings list the added tokens, Python opens neither of the two older files.
  const findOlder: FindFile = async (file) => (saved.added_tokens_decoder ? undefined : find(file));
  const map = await readOptional(findOlder, 'special_tokens_map.json', specialTokensSchema);
  const ids = await readOptional(findOlder, 'added_tokens.json', z.record(z.string(), z.int()));

  const roles = rolesOf({ ...tokenizerClass.tokens, ...saved, ...map });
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
    file,
    tokenizerClass,
    isGeneral: tokenizerClass === GENERAL_CLASS,
    roles,
    extras: [
      ...(saved.model_specific_special_tokens ?? []),
      ...(listed.length > 0 ? listed : (map.additional_special_tokens ?? [])),
    ],
    added: saved.added_tokens_decoder ?? Object.fromEntries(older),
  };
}
