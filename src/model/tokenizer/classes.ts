/**
 * Python's tokenizer classes. A general class runs `tokenizer.json` as it stands. Any other takes little but the
 * vocabulary from it, and builds the rest from its settings.
 */
import type { Definition } from './definition.js';
import { bertFrame, robertaFrame } from './frame.js';
import type { SavedSettings } from './saved-settings.js';

export interface TokenizerClass {
  /** Its special tokens by role, for settings that name none. */
  tokens: Record<string, string>;
  /** Whether it hands segment ids to the model. */
  givesSegments?: boolean;
  /** Old checkpoints of this class may have only a `vocab.txt`. */
  readsVocabulary?: boolean;
  /** Python takes the general class for a file that cannot be of this one. */
  isMistakenFor?(file: Definition): boolean;
  /** Gives the parts that take the place of the file's. */
  build(file: Definition, saved: SavedSettings, role: RoleLookup): Partial<Definition>;
}

/** Gives the text and the id of the token that has a role. */
export type RoleLookup = (role: string) => { content: string; id: number };

const END = '<|endoftext|>';
const BERT_TOKENS = {
  unk_token: '[UNK]',
  sep_token: '[SEP]',
  pad_token: '[PAD]',
  cls_token: '[CLS]',
  mask_token: '[MASK]',
};
const ROBERTA_TOKENS = {
  bos_token: '<s>',
  eos_token: '</s>',
  unk_token: '<unk>',
  sep_token: '</s>',
  pad_token: '<pad>',
  cls_token: '<s>',
  mask_token: '<mask>',
};
const GPT2_TOKENS = { bos_token: END, eos_token: END, unk_token: END };
const QWEN_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

const wordPieces: TokenizerClass['build'] = ({ model }, saved, role) => ({
  normalizer: {
    type: 'BertNormalizer',
    lowercase: saved.do_lower_case,
    strip_accents: saved.strip_accents,
    handle_chinese_chars: saved.tokenize_chinese_chars,
  },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  model: { type: 'WordPiece', vocab: model.vocab, unk_token: role('unk_token').content },
  post_processor: bertFrame(role('cls_token').id, role('sep_token').id),
});

function bytePairs({ model: { vocab, merges } }: Definition, { add_prefix_space }: SavedSettings): Partial<Definition> {
  return {
    normalizer: null,
    pre_tokenizer: { type: 'ByteLevel', add_prefix_space },
    model: { type: 'BPE', vocab, merges },
  };
}

function charsmapOf({ normalizer }: Definition): Definition['normalizer'] {
  const steps = normalizer?.type === 'Sequence' ? (normalizer.normalizers as Definition['normalizer'][]) : [normalizer];
  return steps.find((step) => step?.type === 'Precompiled');
}

export const GENERAL_CLASS: TokenizerClass = { tokens: {}, build: () => ({}) };

/** The names lack the ending "Fast". */
export const TOKENIZER_CLASSES: Record<string, TokenizerClass> = {
  TokenizersBackend: GENERAL_CLASS,
  PreTrainedTokenizer: GENERAL_CLASS,
  BertTokenizer: { tokens: BERT_TOKENS, givesSegments: true, readsVocabulary: true, build: wordPieces },
  DistilBertTokenizer: { tokens: BERT_TOKENS, readsVocabulary: true, build: wordPieces },
  MPNetTokenizer: {
    tokens: { ...ROBERTA_TOKENS, unk_token: '[UNK]' },
    readsVocabulary: true,
    build: (file, saved, role) => ({
      ...wordPieces(file, saved, role),
      post_processor: robertaFrame(role('cls_token').id, role('sep_token').id),
    }),
  },
  RobertaTokenizer: {
    tokens: ROBERTA_TOKENS,
    build: (file, saved, role) => ({
      ...bytePairs(file, saved),
      post_processor: robertaFrame(role('cls_token').id, role('sep_token').id),
    }),
  },
  XLMRobertaTokenizer: {
    tokens: ROBERTA_TOKENS,
    build: (file, { add_prefix_space }, role) => ({
      normalizer: charsmapOf(file),
      pre_tokenizer: {
        type: 'Sequence',
        pretokenizers: [
          { type: 'WhitespaceSplit' },
          { type: 'Metaspace', add_prefix_space: add_prefix_space !== false },
        ],
      },
      model: { type: 'Unigram', vocab: file.model.vocab, unk_id: 3 },
      post_processor: robertaFrame(role('bos_token').id, role('eos_token').id),
    }),
  },
  GPT2Tokenizer: { tokens: GPT2_TOKENS, build: bytePairs },
  GPTNeoXTokenizer: {
    tokens: { ...GPT2_TOKENS, pad_token: '<|padding|>' },
    build: (file, saved) => ({ ...bytePairs(file, saved), normalizer: { type: 'NFC' }, post_processor: undefined }),
  },
  Qwen2Tokenizer: {
    tokens: { eos_token: END, unk_token: END, pad_token: END },
    build: (file, saved) => ({
      ...bytePairs(file, saved),
      normalizer: { type: 'NFC' },
      pre_tokenizer: {
        type: 'Sequence',
        pretokenizers: [
          { type: 'Split', pattern: { Regex: QWEN_WORDS }, behavior: 'Isolated' },
          { type: 'ByteLevel', add_prefix_space: saved.add_prefix_space, use_regex: false },
        ],
      },
    }),
  },
  GemmaTokenizer: {
    tokens: { bos_token: '<bos>', eos_token: '<eos>', unk_token: '<unk>', pad_token: '<pad>', mask_token: '<mask>' },
    build: ({ model: { vocab, merges } }, _, role) => ({
      normalizer: { type: 'Replace', pattern: { String: ' ' }, content: '▁' },
      pre_tokenizer: null,
      model: { type: 'BPE', vocab, merges, unk_token: role('unk_token').content, fuse_unk: true, byte_fallback: true },
    }),
  },
  LlamaTokenizer: {
    tokens: { bos_token: '<s>', eos_token: '</s>', unk_token: '<unk>' },
    isMistakenFor: ({ pre_tokenizer }) => JSON.stringify(pre_tokenizer ?? {}).includes('"ByteLevel"'),
    build({ model: { vocab, merges } }, { add_prefix_space, legacy }) {
      const scheme = add_prefix_space === false ? 'never' : legacy ? 'always' : 'first';
      return {
        normalizer: null,
        pre_tokenizer: { type: 'Metaspace', prepend_scheme: scheme, split: false },
        model: { type: 'BPE', vocab, merges, fuse_unk: true, byte_fallback: true },
      };
    },
  },
};
