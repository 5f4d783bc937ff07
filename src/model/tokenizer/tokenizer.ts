/** Builds the tokenizer that a checkpoint describes, giving the ids that Python's `AutoTokenizer` gives. */
import * as z from 'zod';
import { sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { checkedJson } from '../../io/files.js';
import type { ModelConfig } from '../files/config.js';
import { type AddedToken, addedTokenSchema, aroundTokens, type NumberedToken, numbered } from './added-tokens.js';
import type { RoleLookup } from './classes.js';
import { CHOOSE_ANOTHER, type FindFile, type PieceList, SAVE_TOKENIZER } from './definition.js';
import { framed, NO_FRAME, type TokenizedText } from './frame.js';
import { type Normalize, normalizerSchema } from './normalizer.js';
import { preTokenizerSchema, type SplitWords } from './pre-tokenizer.js';
import { readSettings, type TokenizerSettings } from './settings.js';
import { type SubwordModel, subwordModelSchema } from './subword-model.js';

export interface Tokenizer {
  /** The limit saved with the tokenizer; infinite if there is none. */
  maxLength: number;
  /** Where a text over the limit loses tokens: `left` is its start. */
  truncationSide: 'left' | 'right';
  /** The mask token's id, and how a text spells it. */
  maskId: number | undefined;
  mask: string | undefined;
  /** The token that begins a text, or else that which ends the one before. */
  startId: number | undefined;
  /** Whatever the vocabulary cannot spell gets this id, if the tokenizer has such a token. */
  unknownId: number | undefined;
  /** The token that parts a pair, as a text would spell it. */
  separator: string | undefined;
  /** Whether each Chinese character is a word of its own. */
  partsChinese: boolean;
  /** Whether spaces have tokens, as in byte-level BPE. */
  keepsSpaces: boolean;
  /** Returns all of a text's ids, without [CLS] and [SEP]. */
  pieces(text: string): number[];
  /**
   * The library gives no offsets, so tokens are placed by size: the bytes of a normalised text, without its spaces. However
   * a text is cut, the sizes of its stretches and those of its tokens add up alike.
   */
  sizeOf(stretch: string): number;
  tokenSizes(text: string): number[];
  tokenize(text: string, maxTokens: number, pair?: string): TokenizedText;
}

/** No vocabulary has this. */
const NO_PIECE = '\0 \0';

interface Steps {
  normalize: Normalize;
  splitWords: SplitWords;
  model: SubwordModel;
  added: NumberedToken[];
  splitsSpecial: boolean;
}

const stepsSchema = z.object({
  normalizer: normalizerSchema.nullish(),
  pre_tokenizer: preTokenizerSchema.nullish(),
  model: subwordModelSchema,
});

function addedTokensOf({ saved, file, isGeneral, roles, extras, added }: TokenizerSettings): AddedToken[] {
  const inFile = Object.fromEntries(file.added_tokens.map((token) => [token.id, token]));
  const listed = saved.added_tokens_decoder
    ? [...(isGeneral ? file.added_tokens : []), ...Object.values(added)]
    : Object.values<AddedToken>({ ...added, ...inFile });
  const tokens = new Map(listed.map((token) => [token.content, token]));
  const named = Object.values(roles);
  if (isGeneral && file.padding && !roles.pad_token)
    named.push(addedTokenSchema.parse({ content: file.padding.pad_token, special: true }));
  for (const token of named) tokens.set(token.content, { ...(tokens.get(token.content) ?? token), special: true });
  for (const token of extras) if (!tokens.has(token.content)) tokens.set(token.content, token);
  return [...tokens.values()];
}

function idsByPiece(vocabulary: PieceList): Map<string, number> {
  return new Map(Array.isArray(vocabulary) ? vocabulary.map(([piece], id) => [piece, id]) : Object.entries(vocabulary));
}

/** Gives a function from a text to a number for each token. `ofAdded` gets the normalised text that its token matched. */
function pipeline(
  { normalize, splitWords, added, splitsSpecial }: Steps,
  ofWords: (words: string[]) => number[],
  ofAdded: (token: NumberedToken, matched: () => string) => number,
): (text: string) => number[] {
  const afterNormalizing = aroundTokens(
    added.filter(({ normalized }) => normalized).map((token) => ({ ...token, content: normalize(token.content) })),
    splitsSpecial,
    (stretch, isFirst) => ofWords(splitWords(stretch, isFirst)),
    (token, matched) => ofAdded(token, () => matched),
  );
  const encode = aroundTokens(
    added.filter(({ normalized }) => !normalized),
    splitsSpecial,
    (stretch, isFirst) => afterNormalizing(normalize(stretch), isFirst),
    (token, matched) => ofAdded(token, () => normalize(matched)),
  );
  return (text) => encode(text, true);
}

/** Each word is worked on once, since the library's own cache gets slower when a few words keep coming back. */
function eachOnce<Result>(words: string[], work: (word: string) => Result): Result[] {
  const results = new Map(Array.from(new Set(words), (word) => [word, work(word)]));
  return words.map((word) => results.get(word) as Result);
}

function measures(steps: Steps): Pick<Tokenizer, 'sizeOf' | 'tokenSizes'> {
  const { normalize, splitWords, model } = steps;
  // A byte-level tokenizer has its own letters for a space, a tab and the line ends.
  const blanks = splitWords('é', false).join('').endsWith('Ã©') ? /[ĠĉĊčċČ]/g : /[ \t-\r▁]/g;
  const bytesIn = (text: string): number => Buffer.byteLength(text.replace(blanks, ''));
  const sizeOfNormalized = (text: string): number => (text ? bytesIn(splitWords(text, false).join('')) : 0);
  const sizesIn = (words: string[]): number[] => {
    const own = eachOnce(words, (word) => model.split(word).map(model.textOf));
    let unplaced = 0;
    return words.flatMap((word, position) => {
      const sizes = own[position].map(bytesIn);
      // What no piece spells goes to the unknown token, or else to the nearest piece.
      unplaced += bytesIn(word) - sum(sizes);
      if (sizes.length === 0) return sizes;
      sizes[Math.max(0, own[position].indexOf(''))] += unplaced;
      unplaced = 0;
      return sizes;
    });
  };
  return {
    sizeOf: (stretch) => sizeOfNormalized(normalize(stretch)),
    tokenSizes: pipeline(steps, sizesIn, (_, matched) => sizeOfNormalized(matched())),
  };
}

export async function loadTokenizer(name: string, config: ModelConfig, find: FindFile): Promise<Tokenizer> {
  const settings = await readSettings(name, config, find);
  const { saved, file, roles, tokenizerClass } = settings;
  const vocabulary = idsByPiece(file.model.vocab);
  const added = numbered(addedTokensOf(settings), vocabulary);
  const savedTokens = [...file.added_tokens, ...Object.values(settings.added)].map(({ content }) => content);
  // Python would give any other token a new id, for which the model has no embedding.
  const savedId = (content: string): number | undefined =>
    vocabulary.get(content) ?? added.find((token) => token.content === content && savedTokens.includes(content))?.id;
  const role: RoleLookup = (wanted) => {
    const content = roles[wanted]?.content ?? '';
    const id = savedId(content);
    if (id !== undefined) return { content, id };
    throw new UserError(
      `The vocabulary of ${name} lacks its "${wanted}"${content && ` ${content}`}. ${SAVE_TOKENIZER}`,
    );
  };

  const definition = { ...file, ...tokenizerClass.build(file, saved, role) };
  const built = checkedJson(`The tokenizer.json of ${name}`, definition, stepsSchema, CHOOSE_ANOTHER);
  const steps: Steps = {
    normalize: built.normalizer ?? ((text) => text),
    splitWords: built.pre_tokenizer ?? ((text) => [text]),
    model: built.model,
    added,
    splitsSpecial: Boolean(saved.split_special_tokens),
  };
  const idsIn = (words: string[]): number[] =>
    eachOnce(words, (word) => steps.model.split(word).flatMap((piece) => steps.model.idOf(piece) ?? [])).flat();
  const pieces = pipeline(steps, idsIn, ({ id }) => id);

  const frame = definition.post_processor ?? NO_FRAME;
  const truncationSide = saved.truncation_side ?? (file.truncation?.direction === 'Left' ? 'left' : 'right');
  const givesSegments = saved.model_input_names?.includes('token_type_ids') ?? tokenizerClass.givesSegments;
  const hasSegments = givesSegments && config.spec.segments > 0;
  const mask = [roles.mask_token?.content ?? '[MASK]', '<mask>'].find((token) => savedId(token) !== undefined);
  return {
    maxLength: (saved.model_max_length === undefined ? saved.max_len : saved.model_max_length) ?? Infinity,
    truncationSide,
    maskId: mask === undefined ? undefined : savedId(mask),
    mask,
    startId: savedId((roles.bos_token ?? roles.eos_token)?.content ?? NO_PIECE),
    unknownId: steps.model.idOf(NO_PIECE),
    separator: roles.sep_token?.content,
    partsChinese: steps.normalize('雨') === ' 雨 ',
    keepsSpaces: String(pieces('a  a')) !== String(pieces('a a')),
    pieces,
    ...measures(steps),
    tokenize(text, maxTokens, pair): TokenizedText {
      const tokens = framed(frame, (pair === undefined ? [text] : [text, pair]).map(pieces), maxTokens, truncationSide);
      return hasSegments ? tokens : { ...tokens, segments: undefined };
    },
  };
}
