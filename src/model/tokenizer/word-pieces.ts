/** BERT's WordPiece tokenizer, giving the ids that Python's `AutoTokenizer` gives. */
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { maximum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import type { ModelConfig } from '../config.js';
import { bertNormalizer } from './normalizer.js';
import { CHOOSE_ANOTHER, type FindFile, REMEDY, readSettings } from './settings.js';
import { subwordEncoder } from './subword-model.js';
import { assemble, commonSchema, type Tokenizer, vocabularySchema } from './tokenizer.js';

const SPECIAL_TOKENS = {
  unk_token: '[UNK]',
  sep_token: '[SEP]',
  pad_token: '[PAD]',
  cls_token: '[CLS]',
  mask_token: '[MASK]',
};

const modelSchema = z.object({
  type: z.literal('WordPiece').default('WordPiece'),
  continuing_subword_prefix: z.string().default('##'),
  max_input_chars_per_word: z.int().default(100),
  unk_token: z.string().default(SPECIAL_TOKENS.unk_token),
  vocab: vocabularySchema,
});

const definitionSchema = commonSchema.extend({
  normalizer: z.object({
    type: z.literal('BertNormalizer'),
    clean_text: z.literal(true).optional(),
    lowercase: z.boolean().default(true),
    strip_accents: z.boolean().nullish(),
    handle_chinese_chars: z.boolean().default(true),
  }),
  pre_tokenizer: z.object({ type: z.literal('BertPreTokenizer') }),
  model: modelSchema,
});
type Definition = z.infer<typeof definitionSchema>;

/** Older checkpoints have no `tokenizer.json`, only a list of word pieces. */
async function definitionFromVocabulary(path: string): Promise<Definition> {
  const pieces = (await readFile(path, 'utf8')).replace(/\n$/, '').split('\n');
  return definitionSchema.parse({
    normalizer: { type: 'BertNormalizer' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: { vocab: Object.fromEntries(pieces.map((piece, id) => [piece.replace(/\p{White_Space}+$/u, ''), id])) },
  });
}

async function findDefinition(model: string, find: FindFile, isGeneral: boolean): Promise<Definition> {
  const path = await find('tokenizer.json');
  if (path) return readJson(path, definitionSchema, CHOOSE_ANOTHER);
  if (isGeneral) throw new UserError(`${model} has no tokenizer.json, which its "tokenizer_class" needs. ${REMEDY}`);
  const vocabularyPath = await find('vocab.txt');
  if (vocabularyPath) return definitionFromVocabulary(vocabularyPath);
  throw new UserError(`${model} has neither tokenizer.json nor vocab.txt. ${REMEDY}`);
}

/**
 * The library seeks each piece among all that is left of a word, which takes cubic time. For words that are longer than
 * any piece, this makes the same greedy matches, and looks no further than a piece can reach.
 */
function longWordEncoder(model: Definition['model']): (word: string) => number[] | undefined {
  const { vocab, continuing_subword_prefix: prefix, max_input_chars_per_word: most } = model;
  const reach = maximum(Object.keys(vocab).map(({ length }) => length));
  return (word) => {
    if (word.length <= reach || [...word].length > most) return undefined;
    const ids: number[] = [];
    for (let start = 0, end = reach; start < word.length; ) {
      if (end === start) return [vocab[model.unk_token]];
      const piece = (start > 0 ? prefix : '') + word.slice(start, end);
      if (Object.hasOwn(vocab, piece)) {
        ids.push(vocab[piece]);
        [start, end] = [end, Math.min(end + reach, word.length)];
      } else end--;
    }
    return ids;
  };
}

export async function loadWordPieces(name: string, config: ModelConfig, find: FindFile): Promise<Tokenizer> {
  const settings = await readSettings(name, config, find, SPECIAL_TOKENS);
  const { saved, isGeneral, roles } = settings;
  const file = await findDefinition(name, find, isGeneral);
  const model = isGeneral
    ? file.model
    : modelSchema.parse({ vocab: file.model.vocab, unk_token: roles.unk_token?.content });
  if (!Object.hasOwn(model.vocab, model.unk_token))
    throw new UserError(`The vocabulary of ${name} lacks its "unk_token" ${model.unk_token}. ${REMEDY}`);
  const { lowercase, strip_accents, handle_chinese_chars } = isGeneral
    ? file.normalizer
    : { ...saved, lowercase: saved.do_lower_case, handle_chinese_chars: saved.tokenize_chinese_chars };
  const tokenizer = assemble(name, settings, file, {
    normalize: bertNormalizer({ lowercase, strip_accents: strip_accents ?? lowercase, handle_chinese_chars }),
    encode: subwordEncoder(file.pre_tokenizer, model, { idsOf: longWordEncoder(model) }),
    mask: SPECIAL_TOKENS.mask_token,
  });
  return { ...tokenizer, partsChinese: handle_chinese_chars, innerPieces: tokenizer.pieces };
}
