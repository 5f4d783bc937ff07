/** The byte-level BPE tokenizer of RoBERTa and GPT-2, giving the ids that Python's `AutoTokenizer` gives. */
import '../../engine/privacy.js';
import { PreTrainedTokenizer } from '@huggingface/transformers';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import {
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
    .enum(['RobertaTokenizer', 'RobertaTokenizerFast', 'GPT2Tokenizer', 'GPT2TokenizerFast', ...GENERAL_CLASSES])
    .nullish(),
  model_max_length: z.number().min(3).nullish(),
  add_prefix_space: z.boolean().nullish(),
  add_bos_token: z.boolean().nullish(),
  add_eos_token: z.boolean().nullish(),
  cls_token: tokenName.nullish(),
  sep_token: tokenName.nullish(),
  mask_token: tokenName.nullish(),
});

const definitionSchema = z.object({
  added_tokens: addedTokensSchema,
  normalizer: z.null().default(null),
  pre_tokenizer: z.object({
    type: z.literal('ByteLevel'),
    add_prefix_space: z.boolean().default(false),
    use_regex: z.literal(true).optional(),
  }),
  post_processor: z.object({ single: z.array(z.unknown()).optional() }).nullish(),
  model: z.looseObject({
    type: z.literal('BPE').default('BPE'),
    vocab: vocabularySchema,
    merges: z.array(z.unknown()),
  }),
});

/** The library's pattern has JavaScript's `\s`, which unlike Python's takes U+FEFF for a space, and not U+0085. */
const CHUNKS =
  /'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\p{White_Space}\p{L}\p{N}]+|\p{White_Space}+(?!\P{White_Space})|\p{White_Space}+/gu;

export async function loadBytePairs(model: string, find: FindFile, isDecoder: boolean): Promise<Tokenizer> {
  const settings = await readSettings(find, settingsSchema);
  const path = await find('tokenizer.json');
  if (!path) throw new UserError(`${model} has no tokenizer.json. ${REMEDY}`);
  const definition = await readJson(path, definitionSchema, REMEDY);
  const hasTemplate = (definition.post_processor?.single?.length ?? 1) > 1;
  if (isDecoder && (settings.add_bos_token || settings.add_eos_token || hasTemplate))
    throw new UserError(`The tokenizer of ${model} adds tokens around a text. Save it without, as GPT-2's own is.`);

  const idOf = (content: string): number => {
    const id = definition.added_tokens.find((token) => token.content === content)?.id;
    if (id === undefined) throw new UserError(`The tokenizer of ${model} lacks the token ${content}. ${REMEDY}`);
    return id;
  };
  const opening = isDecoder ? [] : [idOf(settings.cls_token ?? '<s>')];
  const closing = isDecoder ? [] : [idOf(settings.sep_token ?? '</s>')];

  // As in Python, tokenizer_config.json overrules tokenizer.json.
  const add_prefix_space = settings.add_prefix_space ?? definition.pre_tokenizer.add_prefix_space;
  const pre_tokenizer = { type: 'ByteLevel', add_prefix_space };
  const bytePairs = new PreTrainedTokenizer({ ...definition, pre_tokenizer, post_processor: null, decoder: null }, {});
  bytePairs._tokenizer.pre_tokenizer.pattern = CHUNKS;

  const pieces = (text: string): number[] => bytePairs.encode(text, { add_special_tokens: false });
  return {
    maxLength: settings.model_max_length ?? Infinity,
    maskId: isDecoder ? undefined : idOf(settings.mask_token ?? '<mask>'),
    partsChinese: false,
    pieces,
    innerPieces(stretch: string): number[] {
      // A character of another kind takes any leading space, and never shares a token with what follows.
      const anchor = /^\p{N}/u.test(stretch) ? 'a' : '0';
      return pieces(anchor + stretch).slice(pieces(anchor).length);
    },
    tokenize: (text, maxTokens) => framed(opening, pieces(text), closing, maxTokens),
  };
}
