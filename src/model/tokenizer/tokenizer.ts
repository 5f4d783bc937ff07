/** What all tokenizers have in common: added tokens, the frame around a text, and truncation. */
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { type AddedToken, addedTokenSchema, aroundTokens, numbered } from './added-tokens.js';
import { type Frame, frameSchema } from './frame.js';
import { REMEDY, type TokenizerSettings } from './settings.js';

export interface TokenizedText {
  /** The ids run from [CLS] to [SEP] where the model has them, within the limit. */
  ids: Int32Array;
  truncated: boolean;
}

export interface Tokenizer {
  /** The limit saved with the tokenizer; infinite if there is none. */
  maxLength: number;
  /** Where a text over the limit loses tokens: `left` is its start. */
  truncationSide: 'left' | 'right';
  /** A decoder has no mask token. */
  maskId: number | undefined;
  /** Whether each Chinese character is a word of its own. */
  partsChinese: boolean;
  /** Returns all of a text's ids, without [CLS] and [SEP]. */
  pieces(text: string): number[];
  /** Does the same for a stretch from inside a text, which is given no leading space. */
  innerPieces(stretch: string): number[];
  tokenize(text: string, maxTokens: number): TokenizedText;
}

export const vocabularySchema = z.custom<Record<string, number>>(
  (vocab) => typeof vocab === 'object' && vocab !== null && !Array.isArray(vocab),
);

/** The parts of `tokenizer.json` that are alike in every kind. */
export const commonSchema = z.object({
  added_tokens: z.array(addedTokenSchema).default([]),
  truncation: z.object({ direction: z.enum(['Left', 'Right']).default('Right') }).nullish(),
  padding: z.object({ pad_token: z.string() }).nullish(),
  post_processor: frameSchema,
});
type Definition = z.infer<typeof commonSchema> & { model: { vocab: Record<string, number> } };

/** What one kind of tokenizer does with the text between added tokens. */
export interface Subwords {
  normalize(text: string): string;
  encode(normalized: string): number[];
  /** The family's own mask token, for settings that name none. A decoder has none. */
  mask: string | undefined;
}

function addedTokensOf({ saved, isGeneral, roles, extras, added }: TokenizerSettings, file: Definition): AddedToken[] {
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

/** Every game and pooling takes an encoder's text to have one token at each end, and a decoder's to have none. */
function requireUsualFrame(model: string, { opening, closing }: Frame, isDecoder: boolean): void {
  if ([opening, closing].every(({ length }) => length === (isDecoder ? 0 : 1))) return;
  throw new UserError(
    `The "post_processor" in the tokenizer.json of ${model} puts ${opening.length} tokens before a text and ${closing.length} after it. Save it with ${isDecoder ? 'none' : 'one at each end'}, as its family has.`,
  );
}

export function assemble(
  model: string,
  settings: TokenizerSettings,
  file: Definition,
  { normalize, encode, mask }: Subwords,
): Omit<Tokenizer, 'partsChinese' | 'innerPieces'> {
  const { saved, isGeneral, roles } = settings;
  const { vocab } = file.model;
  const tokens = numbered(addedTokensOf(settings, file), vocab);
  const savedTokens = [...file.added_tokens, ...Object.values(settings.added)].map(({ content }) => content);
  const idOf = (role: string, content = roles[role]?.content): number => {
    if (Object.hasOwn(vocab, content)) return vocab[content];
    const token = savedTokens.includes(content) && tokens.find((each) => each.content === content);
    if (token) return token.id;
    throw new UserError(`The vocabulary of ${model} lacks its "${role}"${content ? ` ${content}` : ''}. ${REMEDY}`);
  };

  const isDecoder = mask === undefined;
  const frame =
    isGeneral || isDecoder ? file.post_processor : { opening: [idOf('cls_token')], closing: [idOf('sep_token')] };
  requireUsualFrame(model, frame, isDecoder);

  const splitsSpecial = Boolean(saved.split_special_tokens);
  const afterNormalizing = aroundTokens(
    tokens.filter(({ normalized }) => normalized).map((token) => ({ ...token, content: normalize(token.content) })),
    splitsSpecial,
    encode,
  );
  const pieces = aroundTokens(
    tokens.filter(({ normalized }) => !normalized),
    splitsSpecial,
    (stretch) => afterNormalizing(normalize(stretch)),
  );
  const truncationSide = saved.truncation_side ?? (file.truncation?.direction === 'Left' ? 'left' : 'right');
  return {
    maxLength: (saved.model_max_length === undefined ? saved.max_len : saved.model_max_length) ?? Infinity,
    truncationSide,
    maskId: isDecoder ? undefined : idOf('mask_token', roles.mask_token?.content ?? mask),
    pieces,
    // The library's truncation would cut off the closing token.
    tokenize(text, maxTokens): TokenizedText {
      const all = pieces(text);
      const lost = Math.max(0, all.length + frame.opening.length + frame.closing.length - maxTokens);
      const kept = truncationSide === 'left' ? all.slice(lost) : all.slice(0, all.length - lost);
      return { ids: Int32Array.from([...frame.opening, ...kept, ...frame.closing]), truncated: lost > 0 };
    },
  };
}
