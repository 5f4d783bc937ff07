/** The byte-level BPE tokenizer of RoBERTa and GPT-2, giving the ids that Python's `AutoTokenizer` gives. */
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import type { ModelConfig } from '../config.js';
import { isDecoder } from '../families.js';
import { unsupported } from '../unsupported.js';
import { CHOOSE_ANOTHER, type FindFile, REMEDY, readSettings } from './settings.js';
import { subwordEncoder } from './subword-model.js';
import { assemble, commonSchema, type Tokenizer, vocabularySchema } from './tokenizer.js';

const ROBERTA_TOKENS = {
  bos_token: '<s>',
  eos_token: '</s>',
  unk_token: '<unk>',
  sep_token: '</s>',
  pad_token: '<pad>',
  cls_token: '<s>',
  mask_token: '<mask>',
};
const END_OF_TEXT = '<|endoftext|>';
const GPT2_TOKENS = { bos_token: END_OF_TEXT, eos_token: END_OF_TEXT, unk_token: END_OF_TEXT };

const definitionSchema = commonSchema.extend({
  normalizer: unsupported('normalising before byte pairs'),
  pre_tokenizer: z.object({
    type: z.literal('ByteLevel'),
    add_prefix_space: z.boolean().default(false),
    use_regex: z.literal(true).optional(),
  }),
  model: z.object({
    type: z.literal('BPE').default('BPE'),
    vocab: vocabularySchema,
    merges: z.array(z.unknown()),
    unk_token: z.string().nullish(),
    ignore_merges: z.boolean().optional(),
    fuse_unk: unsupported('joining unknown tokens'),
    byte_fallback: unsupported('a second set of byte tokens'),
    dropout: unsupported('merging at random'),
    continuing_subword_prefix: unsupported('a prefix on byte pairs'),
    end_of_word_suffix: unsupported('a suffix on byte pairs'),
  }),
});

/** The library's pattern has JavaScript's `\s`, which unlike Python's takes U+FEFF for a space, and not U+0085. */
const CHUNKS =
  /'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\p{White_Space}\p{L}\p{N}]+|\p{White_Space}+(?!\P{White_Space})|\p{White_Space}+/gu;

export async function loadBytePairs(name: string, config: ModelConfig, find: FindFile): Promise<Tokenizer> {
  const isGpt2 = isDecoder(config.model_type);
  const settings = await readSettings(name, config, find, isGpt2 ? GPT2_TOKENS : ROBERTA_TOKENS);
  const { saved, isGeneral } = settings;
  const path = await find('tokenizer.json');
  if (!path) throw new UserError(`${name} has no tokenizer.json. ${REMEDY}`);
  const file = await readJson(path, definitionSchema, CHOOSE_ANOTHER);
  const adding = ['add_bos_token', 'add_eos_token'].find((key) => saved[key]);
  if (isGpt2 && adding)
    throw new UserError(`The tokenizer_config.json of ${name} has "${adding}". Save it without, as GPT-2's own is.`);

  const { type, vocab, merges } = file.model;
  const { add_prefix_space } = isGeneral ? file.pre_tokenizer : saved;
  const tokenizer = assemble(name, settings, file, {
    normalize: (text) => text,
    encode: subwordEncoder({ type: 'ByteLevel', add_prefix_space }, isGeneral ? file.model : { type, vocab, merges }, {
      pattern: CHUNKS,
    }),
    mask: isGpt2 ? undefined : ROBERTA_TOKENS.mask_token,
  });
  const { pieces } = tokenizer;
  return {
    ...tokenizer,
    partsChinese: false,
    innerPieces(stretch: string): number[] {
      // A character of another kind takes any leading space, and never shares a token with what follows.
      const anchor = /^\p{N}/u.test(stretch) ? 'a' : '0';
      return pieces(anchor + stretch).slice(pieces(anchor).length);
    },
  };
}
