/** BERT's WordPiece tokenizer through Transformers.js, giving the ids that Python's `AutoTokenizer` gives. */
import '../../engine/privacy.js';
import { readFile } from 'node:fs/promises';
import { PreTrainedTokenizer } from '@huggingface/transformers';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import { bertNormalizer } from './normalizer.js';
import {
  addedTokenSchema,
  addedTokensSchema,
  type FindFile,
  framed,
  GENERAL_CLASSES,
  REMEDY,
  readSettings,
  type Tokenizer,
  tokenName,
  vocabularySchema,
} from './tokenizer.js';

const settingsSchema = z.object({
  tokenizer_class: z
    .enum(['BertTokenizer', 'BertTokenizerFast', 'DistilBertTokenizer', 'DistilBertTokenizerFast', ...GENERAL_CLASSES])
    .nullish(),
  do_lower_case: z.boolean().optional(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().optional(),
  model_max_length: z.number().min(3).nullish(),
  added_tokens_decoder: z.record(z.string(), addedTokenSchema).default({}),
  cls_token: tokenName.default('[CLS]'),
  sep_token: tokenName.default('[SEP]'),
  unk_token: tokenName.default('[UNK]'),
  pad_token: tokenName.default('[PAD]'),
  mask_token: tokenName.default('[MASK]'),
});
type Settings = z.infer<typeof settingsSchema>;

const definitionSchema = z.object({
  added_tokens: addedTokensSchema,
  normalizer: z.object({
    type: z.literal('BertNormalizer'),
    lowercase: z.boolean().default(true),
    strip_accents: z.boolean().nullish(),
    handle_chinese_chars: z.boolean().default(true),
  }),
  pre_tokenizer: z.object({ type: z.literal('BertPreTokenizer') }),
  model: z.looseObject({
    type: z.literal('WordPiece').default('WordPiece'),
    continuing_subword_prefix: z.string(),
    unk_token: z.string(),
    vocab: vocabularySchema,
  }),
});
type Definition = z.infer<typeof definitionSchema>;

/** Older checkpoints have no `tokenizer.json`, only a list of word pieces. */
async function definitionFromVocabulary(path: string, settings: Settings, find: FindFile): Promise<Definition> {
  const pieces = (await readFile(path, 'utf8')).replace(/\r?\n$/, '').split(/\r?\n/);
  const addedPath = await find('added_tokens.json');
  const added = addedPath ? await readJson(addedPath, z.record(z.string(), z.int()), REMEDY) : {};
  return definitionSchema.parse({
    added_tokens: [
      ...Object.entries(settings.added_tokens_decoder).map(([id, token]) => ({ ...token, id: Number(id) })),
      ...Object.entries(added).map(([content, id]) => ({ content, id, normalized: true })),
    ].filter((token, position, all) => all.findIndex(({ id }) => id === token.id) === position),
    normalizer: { type: 'BertNormalizer' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: {
      continuing_subword_prefix: '##',
      unk_token: settings.unk_token,
      vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
    },
  });
}

async function readDefinition(model: string, settings: Settings, find: FindFile): Promise<Definition> {
  const path = await find('tokenizer.json');
  if (path) return readJson(path, definitionSchema, REMEDY);
  const vocabularyPath = await find('vocab.txt');
  if (vocabularyPath) return definitionFromVocabulary(vocabularyPath, settings, find);
  throw new UserError(`${model} has neither tokenizer.json nor vocab.txt. ${REMEDY}`);
}

export async function loadWordPieces(model: string, find: FindFile): Promise<Tokenizer> {
  const settings = await readSettings(find, settingsSchema);
  const definition = await readDefinition(model, settings, find);

  const addedTokens = [...definition.added_tokens];
  const { cls_token, sep_token, unk_token, pad_token, mask_token } = settings;
  const [cls, sep, maskId] = [cls_token, sep_token, mask_token, unk_token, pad_token].map((content) => {
    const added = addedTokens.find((token) => token.content === content);
    if (added) return added.id;
    const id = definition.model.vocab[content];
    if (id === undefined) throw new UserError(`The vocabulary of ${model} lacks ${content}. ${REMEDY}`);
    addedTokens.push({ id, content, special: true, normalized: false });
    return id;
  });

  // As in Python, tokenizer_config.json overrules tokenizer.json.
  const lowercase = settings.do_lower_case ?? definition.normalizer.lowercase;
  const normalizer = {
    type: 'BertNormalizer',
    clean_text: true,
    lowercase,
    strip_accents: settings.strip_accents ?? definition.normalizer.strip_accents ?? lowercase,
    handle_chinese_chars: settings.tokenize_chinese_chars ?? definition.normalizer.handle_chinese_chars,
  };
  const wordPieces = new PreTrainedTokenizer(
    { ...definition, added_tokens: addedTokens, normalizer, post_processor: null, decoder: null },
    {},
  );
  wordPieces._tokenizer.normalizer.normalize = bertNormalizer(normalizer);

  const pieces = (text: string): number[] => wordPieces.encode(text, { add_special_tokens: false });
  return {
    maxLength: settings.model_max_length ?? Infinity,
    maskId,
    partsChinese: normalizer.handle_chinese_chars,
    pieces,
    innerPieces: pieces,
    tokenize: (text, maxTokens) => framed([cls], pieces(text), [sep], maxTokens),
  };
}
