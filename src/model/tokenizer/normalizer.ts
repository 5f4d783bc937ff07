/**
 * BERT's text normalisation as Python's `tokenizers` does it. It replaces that of Transformers.js, which lower-cases
 * to a final sigma and does not split CJK characters past U+FFFF.
 */

export interface NormalizerSettings {
  lowercase: boolean;
  strip_accents: boolean;
  handle_chinese_chars: boolean;
}

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\uFFFD]/gu;
export const CJK =
  /[\u4E00-\u9FFF\u3400-\u4DBF\uF900-\uFAFF\u{20000}-\u{2A6DF}\u{2A700}-\u{2B81F}\u{2B920}-\u{2CEAF}\u{2F800}-\u{2FA1F}]/gu;

/** Decomposing sorts a run of marks in quadratic time, so it is done in stretches. */
const STRETCH = /.{1,1000}/gsu;

function withoutAccents(text: string): string {
  return text.normalize('NFD').replace(/\p{Mn}/gu, '');
}

export function bertNormalizer(settings: NormalizerSettings): (text: string) => string {
  return (text) => {
    let result = text.replace(INVISIBLE, '').replace(/\s/g, ' ');
    if (settings.handle_chinese_chars) result = result.replace(CJK, ' $& ');
    if (settings.strip_accents) result = result.replace(STRETCH, withoutAccents);
    // Sigma is the one letter whose lower case depends on its neighbours.
    return settings.lowercase ? result.replaceAll('Σ', 'σ').toLowerCase() : result;
  };
}
