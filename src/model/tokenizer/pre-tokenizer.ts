/**
 * The `pre_tokenizer` in `tokenizer.json`, which splits a text into words. The library translates the patterns and maps the
 * bytes. The splitting is ours, since the library ignores most `behavior`s and takes only ASCII for digits and letters.
 */
import { ByteLevelPreTokenizer, SplitPreTokenizer } from '@huggingface/tokenizers';
import * as z from 'zod';

/** `isFirst` tells whether the stretch starts its text. */
export type SplitWords = (stretch: string, isFirst: boolean) => string[];

export const patternSchema = z
  .union([z.object({ Regex: z.string() }), z.object({ String: z.string() })])
  .transform((pattern, context) => {
    try {
      return new SplitPreTokenizer({ type: 'Split', pattern, invert: true }).pattern;
    } catch {
      context.addIssue('JavaScript has no such pattern');
      return z.NEVER;
    }
  });

const behaviour = z.enum(['Removed', 'Isolated', 'MergedWithPrevious', 'MergedWithNext', 'Contiguous']);

/** Splits at the matches of `pattern`, or if `isInverted` at what lies between them. */
function splitAt(text: string, pattern: RegExp, how: z.infer<typeof behaviour>, isInverted = false): string[] {
  const words: string[] = [];
  let wasDelimiter: boolean | undefined;
  const add = (run: string, isDelimiter: boolean): void => {
    if (!run) return;
    const joins =
      (how === 'MergedWithPrevious' && isDelimiter && wasDelimiter === false) ||
      (how === 'MergedWithNext' && !isDelimiter && wasDelimiter === true) ||
      (how === 'Contiguous' && isDelimiter === wasDelimiter);
    if (joins) words[words.length - 1] += run;
    else if (how !== 'Removed' || !isDelimiter) words.push(run);
    wasDelimiter = isDelimiter;
  };
  let done = 0;
  for (const { index, 0: match } of text.matchAll(pattern)) {
    add(text.slice(done, index), isInverted);
    add(match, !isInverted);
    done = index + match.length;
  }
  add(text.slice(done), isInverted);
  return words;
}

const PUNCTUATION = String.raw`\p{P}!-\/:-@\[-\x60\{-~`;
export const WORD_CHARACTERS = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
const PATTERNS = {
  punctuation: new RegExp(`[${PUNCTUATION}]`, 'gu'),
  BertPreTokenizer: new RegExp(String.raw`[^\p{White_Space}${PUNCTUATION}]+|[${PUNCTUATION}]`, 'gu'),
  Whitespace: new RegExp(String.raw`[${WORD_CHARACTERS}]+|[^${WORD_CHARACTERS}\p{White_Space}]+`, 'gu'),
  WhitespaceSplit: /\P{White_Space}+/gu,
  // The library's pattern has JavaScript's `\s`, which unlike Python's takes U+FEFF for a space, and not U+0085.
  ByteLevel:
    /'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\p{White_Space}\p{L}\p{N}]+|\p{White_Space}+(?!\P{White_Space})|\p{White_Space}+/gu,
};

/** The schema of one step of a normalizer or a pre-tokenizer, which gives that step as a function of the text. */
export function step<Shape extends z.ZodRawShape, Result>(
  type: string,
  shape: Shape,
  apply: (text: string, settings: z.output<z.ZodObject<Shape>>, isFirst?: boolean) => Result,
) {
  return z
    .object({ ...shape, type: z.literal(type) })
    .transform(
      (settings) => (text: string, isFirst?: boolean) => apply(text, settings as z.output<z.ZodObject<Shape>>, isFirst),
    );
}

const byteLevel = z
  .object({
    type: z.literal('ByteLevel'),
    add_prefix_space: z.boolean().nullish(),
    use_regex: z.boolean().default(true),
  })
  .transform((settings): SplitWords => {
    const library = new ByteLevelPreTokenizer({ ...settings, add_prefix_space: Boolean(settings.add_prefix_space) });
    library.pattern = PATTERNS.ByteLevel;
    return (text) => library.pre_tokenize_text(text);
  });

const metaspace = step(
  'Metaspace',
  {
    replacement: z.literal('▁').optional(),
    prepend_scheme: z.enum(['always', 'first', 'never']).default('always'),
    add_prefix_space: z.boolean().default(true),
    split: z.boolean().default(true),
  },
  (text, { prepend_scheme: scheme, add_prefix_space, split }, isFirst) => {
    const prepends = add_prefix_space && (scheme === 'always' || (scheme === 'first' && isFirst));
    const marked = text.replaceAll(' ', '▁').replace(/^(?!▁)/, prepends ? '▁' : '');
    return split ? splitAt(marked, /▁/g, 'MergedWithNext') : [marked];
  },
);

export const preTokenizerSchema: z.ZodType<SplitWords> = z.discriminatedUnion('type', [
  byteLevel,
  metaspace,
  ...(['BertPreTokenizer', 'Whitespace', 'WhitespaceSplit'] as const).map((type) =>
    step(type, {}, (text) => text.match(PATTERNS[type]) ?? []),
  ),
  step('Split', { pattern: patternSchema, behavior: behaviour, invert: z.boolean().default(false) }, (text, own) =>
    splitAt(text, own.pattern, own.behavior, own.invert),
  ),
  step('Punctuation', { behavior: behaviour.default('Isolated') }, (text, { behavior }) =>
    splitAt(text, PATTERNS.punctuation, behavior),
  ),
  step('Digits', { individual_digits: z.boolean().default(false) }, (text, { individual_digits }) =>
    splitAt(text, /\p{N}/gu, individual_digits ? 'Isolated' : 'Contiguous'),
  ),
  step('CharDelimiterSplit', { delimiter: z.string() }, (text, { delimiter }) => text.split(delimiter).filter(Boolean)),
  step(
    'FixedLength',
    { length: z.int().positive() },
    (text, { length }) => text.match(new RegExp(`.{1,${length}}`, 'gsu')) ?? [],
  ),
  step(
    'Sequence',
    { pretokenizers: z.array(z.lazy(() => preTokenizerSchema)) },
    (text, { pretokenizers }, isFirst = false) =>
      pretokenizers.reduce(
        (words, split) =>
          words.flatMap((word, position) => split(word, isFirst && position === 0 && text.startsWith(word))),
        [text],
      ),
  ),
]);
