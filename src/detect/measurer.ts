/** Computes the features of many texts, with the chosen encoder, lexicon and parser. */

import { inBatches, range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { type Matrix, rowProducts, selectRows } from '../core/matrix.js';
import type { Running } from '../core/options.js';
import type { ProgressListener } from '../core/progress.js';
import { counted, quoted, quotedList } from '../core/words.js';
import { type TextOrPair, wholeText } from '../data/pairs.js';
import { explainFailedLoad } from '../engine/platform.js';
import { sha256OfJson } from '../io/files.js';
import { readProse } from '../io/text.js';
import { type Job, type PieceStore, resultsOf } from '../jobs/pieces.js';
import { type Checkpoint, openCheckpoint } from '../model/checkpoint.js';
import { isSameRevision } from '../model/files/revision.js';
import type { SentenceEncoder } from '../model/sentence-encoder.js';
import { type Features, featuresOf } from './features.js';
import { categoryShares, type Lexicon, parseLexicon } from './lexicon.js';
import { parseSentences } from './link-grammar.js';
import { type MeasuringOptions, MINI_LM } from './options.js';
import { sentencesOfHalves, wordsIn } from './prose.js';

/** These settings decide a text's features, so a detector saves them. */
export interface FeatureRecipe {
  encoder: { model: string; revision: string } | null;
  lexicon: Lexicon | null;
  parser: 'link-grammar' | null;
}

export interface Measurer {
  /** Takes each text's sentences. */
  measure(texts: readonly string[][]): Promise<Features[]>;
  dispose(): Promise<unknown>;
}

/** With more sentences than this, H2 takes minutes. */
const MAX_SENTENCES = 500;
const TEXTS_PER_PIECE = 50;

function nameOf(id: string | undefined): string {
  return id === undefined ? 'The text' : `Text ${quoted(id)}`;
}

export function requireFewSentences(id: string | undefined, sentences: readonly string[]): void {
  if (sentences.length > MAX_SENTENCES)
    throw new UserError(
      `${nameOf(id)} has ${counted(sentences.length, 'sentence')}, over the limit of ${MAX_SENTENCES}. Split it.`,
    );
}

export function sentencesToMeasure({ id, ...text }: TextOrPair & { id?: string }): string[] {
  const sentences = sentencesOfHalves(text);
  if (!sentences.some((sentence) => wordsIn(sentence).length > 0))
    throw new UserError(`${nameOf(id)} has no words. Give it at least one.`);
  requireFewSentences(id, sentences);
  return sentences;
}

async function readLexicon(name: string): Promise<Lexicon> {
  const path = name === 'empath' ? await (await import('../io/empath.js')).empathFile() : name;
  return parseLexicon(name, (await readProse(path)).text);
}

export async function featureRecipe(
  { encoder = MINI_LM, lexicon, parser }: MeasuringOptions,
  listener: ProgressListener,
): Promise<FeatureRecipe> {
  // Finds out now whether it is installed.
  if (parser) await parseSentences([]);
  return {
    lexicon: lexicon === undefined ? null : await readLexicon(lexicon),
    encoder:
      encoder === 'none'
        ? null
        : { model: encoder, revision: await (await openCheckpoint(encoder, listener)).revision() },
    parser: parser ?? null,
  };
}

export async function openEncoder(checkpoint: Checkpoint, threads: number): Promise<SentenceEncoder> {
  return (await import('../model/sentence-encoder.js').catch(explainFailedLoad)).openSentenceEncoder(
    checkpoint,
    threads,
  );
}

/** Splits a list with an entry for each sentence into one list for each text. */
function byText<Item>(texts: readonly string[][], items: readonly Item[]): Item[][] {
  let end = 0;
  return texts.map(({ length }) => {
    end += length;
    return items.slice(end - length, end);
  });
}

/** The dot products of each text's sentence vectors. */
export async function sentenceProducts(encoder: SentenceEncoder, texts: readonly string[][]): Promise<Matrix[]> {
  const vectors = await encoder.encode(texts.flat());
  return byText(texts, range(vectors.rows)).map((rows) => {
    const own = selectRows(vectors, rows);
    return rowProducts(own, own);
  });
}

async function encoderOf(
  { model, revision }: NonNullable<FeatureRecipe['encoder']>,
  { threads, onProgress }: Running,
): Promise<SentenceEncoder> {
  const checkpoint = await openCheckpoint(model, onProgress, revision);
  if (!isSameRevision(revision, await checkpoint.revision()))
    throw new UserError(
      `${model} is not the encoder that the detector was trained with. Restore that one, or train again.`,
    );
  return openEncoder(checkpoint, threads);
}

export async function openMeasurer(recipe: FeatureRecipe, running: Running): Promise<Measurer> {
  const encoder = recipe.encoder && (await encoderOf(recipe.encoder, running));
  const shares = recipe.lexicon ? categoryShares(recipe.lexicon) : undefined;
  const parseAll = async (sentences: string[]) => {
    const parts = [...inBatches(sentences, Math.ceil(sentences.length / running.threads))];
    return (await Promise.all(parts.map(parseSentences))).flat();
  };
  return {
    async measure(texts): Promise<Features[]> {
      const parses = recipe.parser && byText(texts, await parseAll(texts.flat()));
      const products = encoder && (await sentenceProducts(encoder, texts));
      return texts.map((sentences, text) =>
        featuresOf({ sentences, products: products?.[text], parses: parses?.[text], categoryShares: shares }),
      );
    },
    dispose: async () => encoder?.dispose(),
  };
}

/** Gives what `measure` finds of each text's sentences, as a job whose pieces are a few texts each. */
export async function measureInPieces<Result>(
  named: Pick<Job<number>, 'name' | 'settings'>,
  texts: readonly string[][],
  measure: (texts: readonly string[][]) => Promise<Result[]>,
  store: PieceStore | undefined,
  listener: ProgressListener,
): Promise<Result[]> {
  const batches = [...inBatches(texts, TEXTS_PER_PIECE)];
  const job: Job<number, Result[]> = {
    ...named,
    pieces: range(batches.length),
    format: 'json',
    unit: 'texts',
    sizeOf: (batch) => batches[batch].length,
    compute: (batch) => measure(batches[batch]),
  };
  return (await resultsOf(job, store, listener)).flat();
}

/** With a store for the pieces, it resumes. */
export async function measureTexts(
  texts: readonly (TextOrPair & { id: string })[],
  recipe: FeatureRecipe,
  running: Running,
  store?: PieceStore,
): Promise<Features[]> {
  const wordless = texts.filter((text) => wordsIn(wholeText(text)).length === 0).map(({ id }) => id);
  if (wordless.length > 1)
    throw new UserError(`The texts ${quotedList(wordless)} have no words. Give them some, or delete them.`);
  const sentences = texts.map(sentencesToMeasure);
  const settings = sha256OfJson([recipe, Array.from(inBatches(sentences, TEXTS_PER_PIECE), sha256OfJson)]);
  const { measure, dispose } = await openMeasurer(recipe, running);
  return measureInPieces({ name: 'features', settings }, sentences, measure, store, running.onProgress).finally(
    dispose,
  );
}
