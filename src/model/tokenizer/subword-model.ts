/** Transformers.js, for splitting text into words and words into pieces. */
import '../../engine/privacy.js';
import { PreTrainedTokenizer } from '@huggingface/transformers';

/** `preTokenizer` and `model` are as in `tokenizer.json`. A `pattern` replaces the library's own for words. */
export function subwordEncoder(preTokenizer: object, model: object, pattern?: RegExp): (text: string) => number[] {
  const library = new PreTrainedTokenizer(
    { added_tokens: [], normalizer: null, pre_tokenizer: preTokenizer, model, post_processor: null, decoder: null },
    {},
  );
  if (pattern) library._tokenizer.pre_tokenizer.pattern = pattern;
  return (text) => library.encode(text, { add_special_tokens: false });
}
