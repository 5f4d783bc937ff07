/**
 * The `normalizer` in `tokenizer.json`, as Python's `tokenizers` runs it. The library's own lower-case to a final sigma,
 * miss CJK characters past U+FFFF, and have JavaScript's idea of a space.
 */

import * as z from 'zod';
import { charsmapNormalizer } from './charsmap.js';
import { patternSchema, step } from './pre-tokenizer.js';

export type Normalize = (text: string) => string;

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\uFFFD]/gu;
export const CJK =
  /[\u4E00-\u9FFF\u3400-\u4DBF\uF900-\uFAFF\u{20000}-\u{2A6DF}\u{2A700}-\u{2B81F}\u{2B920}-\u{2CEAF}\u{2F800}-\u{2FA1F}]/gu;

/** Normalising sorts a run of marks in quadratic time, so a very long run is done in stretches. */
function toForm(text: string, form: string): string {
  return text
    .split(/(\p{M}{1000})/u)
    .map((stretch) => stretch.normalize(form))
    .join('');
}

/** Sigma is the one letter whose lower case depends on its neighbours. */
function lowerCase(text: string): string {
  return text.replaceAll('Σ', 'σ').toLowerCase();
}

const on = z.boolean().default(true);

const bertNormalizer = step(
  'BertNormalizer',
  { clean_text: on, handle_chinese_chars: on, lowercase: on, strip_accents: z.boolean().nullish() },
  (text, { clean_text, handle_chinese_chars, lowercase, strip_accents }) => {
    let result = clean_text ? text.replace(INVISIBLE, '').replace(/\s/g, ' ') : text;
    if (handle_chinese_chars) result = result.replace(CJK, ' $& ');
    if (strip_accents ?? lowercase) result = toForm(result, 'NFD').replace(/\p{Mn}/gu, '');
    return lowercase ? lowerCase(result) : result;
  },
);

export const normalizerSchema: z.ZodType<Normalize> = z.discriminatedUnion('type', [
  bertNormalizer,
  ...['NFC', 'NFD', 'NFKC', 'NFKD'].map((form) => step(form, {}, (text) => toForm(text, form))),
  step('Lowercase', {}, lowerCase),
  step('StripAccents', {}, (text) => text.replace(/\p{M}/gu, '')),
  step('Prepend', { prepend: z.string() }, (text, { prepend }) => text && prepend + text),
  step('Replace', { pattern: patternSchema, content: z.string() }, (text, { pattern, content }) =>
    text.replace(pattern, () => content),
  ),
  step('Strip', { strip_left: on, strip_right: on }, (text, { strip_left, strip_right }) => {
    const rest = strip_left ? text.replace(/^\p{White_Space}+/u, '') : text;
    return strip_right ? rest.replace(/(?<!\p{White_Space})\p{White_Space}+$/u, '') : rest;
  }),
  step('Nmt', {}, (text) =>
    text
      .replace(/(?![\0\t\n\f\r\x80-\x8E\x90-\x9E])\p{Cc}/gu, '')
      .replace(/[\t\n\f\r\u1680\u200B-\u200F\u2028\u2029\u2581\uFEFF\uFFFD]/g, ' '),
  ),
  step('Precompiled', { precompiled_charsmap: z.string().transform(charsmapNormalizer) }, (text, settings) =>
    settings.precompiled_charsmap(text),
  ),
  step('Sequence', { normalizers: z.array(z.lazy(() => normalizerSchema)) }, (text, { normalizers }) =>
    normalizers.reduce((result, normalize) => normalize(result), text),
  ),
]);
