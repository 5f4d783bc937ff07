/** Makes a language model a classifier over some words: their rows of its output matrix are the classifier's. */
import { positionsByKey } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { FloatTensor } from '../core/tensor.js';
import { counted, quoted, quotedList } from '../core/words.js';
import type { Checkpoint } from './checkpoint.js';
import { lacksLanguageHead } from './files/weights.js';
import { VOCABULARY, weightName } from './parts.js';
import { isDecoder, type Spec } from './spec.js';
import type { Tokenizer } from './tokenizer/tokenizer.js';

/** Every encoder takes this for its own mask token, so that one file of texts serves them all. */
export const MASK = '[MASK]';

/** The whole vocabulary is read in runs of this many rows, since a GPU limits the size of one buffer. */
const ROWS_IN_RUN = 16_384;

/** An answer is read after a word and a space, as it would stand in a text. */
function answerIds({ name, tokenizer, spec }: Checkpoint, answers: readonly string[]): number[] {
  const before = tokenizer.pieces('a').length;
  const spelt = answers.map((answer) => tokenizer.pieces(`a ${answer}`).slice(before));
  const isKnown = (id: number): boolean => id !== tokenizer.unknownId && id < spec.vocabulary;
  const unspelt = answers.filter((_, place) => spelt[place].length === 0 || !spelt[place].every(isKnown));
  if (unspelt.length > 0) throw new UserError(`${name} cannot spell ${quotedList(unspelt)}. Give other --answers.`);
  const long = answers.filter((_, place) => spelt[place].length > 1);
  if (long.length > 0)
    throw new UserError(
      `${name} spells ${quotedList(long)} with several tokens (${counted(spelt[answers.indexOf(long[0])].length, 'token')} for ${quoted(long[0])}), and scores only one. Give --answers of one token each.`,
    );
  const alike = [...positionsByKey(spelt.flat()).values()].find(({ length }) => length > 1);
  if (alike)
    throw new UserError(
      `${name} reads the answers ${quotedList(alike.map((place) => answers[place]))} as one token, so it cannot tell them apart. Keep one of them in --answers.`,
    );
  return spelt.flat();
}

/** An answer brings its own space. A decoder that had just read one would expect no such word, so its texts lose theirs. */
function spellingFor({ name, spec, tokenizer: { mask } }: Checkpoint): (text: string) => string {
  if (isDecoder(spec)) return (text) => text.trimEnd();
  if (mask === undefined)
    throw new UserError(`The tokenizer of ${name} has no "mask_token", where answers belong. Save it with one.`);
  return (text) => text.replaceAll(MASK, () => mask);
}

function respelling(tokenizer: Tokenizer, spelt: (text: string) => string): Tokenizer {
  return {
    ...tokenizer,
    pieces: (text) => tokenizer.pieces(spelt(text)),
    sizeOf: (text) => tokenizer.sizeOf(spelt(text)),
    tokenSizes: (text) => tokenizer.tokenSizes(spelt(text)),
    tokenize: (text, maxTokens, pair) => tokenizer.tokenize(spelt(text), maxTokens, pair && spelt(pair)),
  };
}

function withAnswerRows(loaded: Record<string, FloatTensor>, ids: readonly number[]): Record<string, FloatTensor> {
  const { [`${VOCABULARY}.weight`]: matrix, [`${VOCABULARY}.bias`]: bias, ...weights } = loaded;
  for (const [ending, whole] of Object.entries({ weight: matrix ?? weights[weightName('tokens', 'weight')], bias })) {
    if (!whole) continue;
    const [words, width = 1] = whole.shape;
    const rowsOf = (from: number, to: number): FloatTensor => ({
      shape: whole.shape.with(0, to - from),
      data: whole.data.subarray(from * width, to * width),
    });
    const data = Float32Array.from(ids.flatMap((id) => [...rowsOf(id, id + 1).data]));
    weights[weightName('classifier', ending)] = { shape: whole.shape.with(0, ids.length), data };
    for (let from = 0; from < words; from += ROWS_IN_RUN)
      weights[`${VOCABULARY}.${from / ROWS_IN_RUN}.${ending}`] = rowsOf(from, Math.min(words, from + ROWS_IN_RUN));
  }
  return weights;
}

/** Without answers, the model stays as it is. All that its tokenizer and config can refuse is refused before any weight is downloaded. */
export function withAnswers(checkpoint: Checkpoint, answers: readonly string[] | undefined): Checkpoint {
  if (!answers) return checkpoint;
  const { name, spec: own, isClassifier, tiesEmbeddings } = checkpoint;
  if (isClassifier) throw lacksLanguageHead(name);
  const tokenizer = respelling(checkpoint.tokenizer, spellingFor(checkpoint));
  const ids = answerIds(checkpoint, answers);
  const reads = isDecoder(own) ? 'last' : 'mask';
  const spec: Spec = { ...own, head: { reads, hasBias: true, ...own.languageHead, words: { isTied: tiesEmbeddings } } };
  return {
    ...checkpoint,
    spec,
    tokenizer,
    isClassifier: true,
    picksOneClass: true,
    async openWeights() {
      const { hasPooler, load } = await checkpoint.openLanguageModel(spec);
      return { hasPooler, classes: [...answers], load: async () => withAnswerRows(await load(), ids) };
    },
  };
}
