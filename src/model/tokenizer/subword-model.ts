/** Uses Transformers.js to split text into words, and words into pieces. */
import '../../engine/privacy.js';
import { PreTrainedTokenizer } from '@huggingface/transformers';

export interface Replacements {
  /** Replaces the library's pattern for words. */
  pattern?: RegExp;
  /** Encodes a word that the library should not be given, and returns nothing for any other. */
  idsOf?(word: string): number[] | undefined;
}

/** `preTokenizer` and `model` are as in `tokenizer.json`. */
export function subwordEncoder(
  preTokenizer: object,
  model: object,
  { pattern, idsOf }: Replacements,
): (text: string) => number[] {
  const library = new PreTrainedTokenizer(
    { added_tokens: [], normalizer: null, pre_tokenizer: preTokenizer, model, post_processor: null, decoder: null },
    {},
  )._tokenizer;
  if (pattern) library.pre_tokenizer.pattern = pattern;
  const encodeWord = (word: string): number[] =>
    idsOf?.(word) ?? library.model([word]).map((piece: string) => library.token_to_id(piece));
  return (text) => {
    const words: string[] = library.pre_tokenizer(text);
    // Each is encoded once, since the library's own cache gets slower when a few words keep coming back.
    const encoded = new Map(Array.from(new Set(words), (word) => [word, encodeWord(word)]));
    return words.flatMap((word) => encoded.get(word) as number[]);
  };
}
