/**
 * Tokens that are found in a text before it is split into words, as Python's `tokenizers` finds them. The library
 * knows neither `single_word` nor `split_special_tokens`, and strips other spaces.
 */

import * as z from 'zod';
import { positionsByKey } from '../../core/arrays.js';
import { WORD_CHARACTERS } from './pre-tokenizer.js';

export const addedTokenSchema = z
  .object({
    id: z.int().optional(),
    content: z.string(),
    special: z.boolean().default(false),
    normalized: z.boolean().optional(),
    single_word: z.boolean().default(false),
    lstrip: z.boolean().default(false),
    rstrip: z.boolean().default(false),
  })
  .transform((token) => ({ ...token, normalized: token.normalized ?? !token.special }));
export type AddedToken = z.infer<typeof addedTokenSchema>;
export type NumberedToken = AddedToken & { id: number };

/** As in Python, a token has its id in the vocabulary, or else the next free one, whatever id it was saved with. */
export function numbered(tokens: readonly AddedToken[], vocabulary: Map<string, number>): NumberedToken[] {
  let next = vocabulary.size;
  return tokens
    .filter(({ content }) => content)
    .map((token) => ({ ...token, id: vocabulary.get(token.content) ?? next++ }));
}

const WORD_CHARACTER = `[${WORD_CHARACTERS}]`;
const AFTER_WORD = new RegExp(`(?<=${WORD_CHARACTER})`, 'uy');
const BEFORE_WORD = new RegExp(WORD_CHARACTER, 'uy');
const SPACE = /\p{White_Space}/uy;

function matchesAt(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

/** Gives a function from a text to a number for each token. `isFirst` tells whether a stretch starts its text. */
export function aroundTokens(
  tokens: readonly NumberedToken[],
  splitsSpecial: boolean,
  encode: (stretch: string, isFirst: boolean) => number[],
  ofToken: (token: NumberedToken, matched: string) => number,
): (text: string, isFirst: boolean) => number[] {
  const longestFirst = tokens.filter(({ content }) => content).sort((a, b) => b.content.length - a.content.length);
  const byInitial = positionsByKey(longestFirst.map(({ content }) => content[0]));
  return (text, isFirst) => {
    const parts: (number | number[])[] = [];
    let done = 0;
    for (let position = 0; position < text.length; position++) {
      const found = byInitial
        .get(text[position])
        ?.find((each) => text.startsWith(longestFirst[each].content, position));
      if (found === undefined) continue;
      const token = longestFirst[found];
      let [start, end] = [position, position + token.content.length];
      position = end - 1;
      if (splitsSpecial && token.special) continue;
      if (token.single_word && (matchesAt(AFTER_WORD, text, start) || matchesAt(BEFORE_WORD, text, end))) continue;
      while (token.lstrip && start > done && matchesAt(SPACE, text, start - 1)) start--;
      while (token.rstrip && matchesAt(SPACE, text, end)) end++;
      if (start > done) parts.push(encode(text.slice(done, start), isFirst && done === 0));
      parts.push(ofToken(token, text.slice(start, end)));
      done = end;
    }
    if (done < text.length) parts.push(encode(text.slice(done), isFirst && done === 0));
    return parts.length === 1 && Array.isArray(parts[0]) ? parts[0] : parts.flat();
  };
}
