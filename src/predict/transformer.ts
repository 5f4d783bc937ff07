/** A fine-tuned transformer, or a language model with answers, as a predictor. */

import { maximum, range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { zeros } from '../core/matrix.js';
import { ignoreProgress, note } from '../core/progress.js';
import { release } from '../core/tensor.js';
import { wholeText } from '../data/pairs.js';
import type { LabelledText } from '../data/texts.js';
import { chooseDevice, readingWork, residentWork } from '../devices/choose.js';
import type { Device } from '../engine/computation.js';
import { modestEvaluations } from '../explain/budget.js';
import { seenPlayers } from '../explain/model-game.js';
import { absenceIn, textPlayers } from '../explain/players.js';
import { atMostSeen, isSeen, type Segment, segmentsOf } from '../explain/segments.js';
import { type TextSubject, textGames, textSubject } from '../explain/text-game.js';
import { doubtOf } from '../explain/verdict.js';
import { sha256OfJson } from '../io/files.js';
import { type Job, type PieceStore, resultsOf } from '../jobs/pieces.js';
import { planBatches, scatterBatch } from '../model/batch-plan.js';
import { type Checkpoint, requirePairsIfLearnt } from '../model/checkpoint.js';
import { type Classifier, createClassifier } from '../model/classifier.js';
import { holdWeights, requireMemory } from '../model/memory.js';
import { isDecoder } from '../model/spec.js';
import { tokenizeAll, tokenLimit } from '../model/tokenize.js';
import type { TokenizedText } from '../model/tokenizer/frame.js';
import { keyOfTokens, type Tokens } from '../model/tokens.js';
import { openClassifier, requireFiniteLogits, type TrainedClassifier } from '../model/trained-classifier.js';
import { budgetsOf, explainText, explainTexts } from './explain-texts.js';
import type { LoadedPredictor, Predictor, PredictorOptions } from './predictor.js';
import { testAccuracyOf } from './test-accuracy.js';

async function classifierOn(device: Device, { checkpoint, loadWeights }: TrainedClassifier): Promise<Classifier> {
  const weights = holdWeights(device, await loadWeights());
  return createClassifier(device, checkpoint.spec, weights).finally(() => release(weights.constants));
}

async function predictAll(
  model: TrainedClassifier,
  tokenized: TokenizedText[],
  options: PredictorOptions,
  store?: PieceStore,
): ReturnType<Predictor['predict']> {
  const { checkpoint, classes } = model;
  const device = await chooseDevice(options, readingWork(checkpoint, tokenized));
  note(options.onProgress, `Labelling on ${device.name}.`);
  const classifier = await classifierOn(device, model);
  const batches = planBatches(tokenized, device.batchTokens);
  const job: Job<number, { logits: number[]; shares?: number[] }> = {
    name: 'predict',
    settings: store && [
      await checkpoint.revision(),
      device.name,
      classes,
      sha256OfJson(batches.map((batch) => sha256OfJson(batch.map(keyOfTokens)))),
    ],
    pieces: range(batches.length),
    format: 'json',
    unit: 'tokens',
    sizeOf: (batch) => sum(batches[batch].map(({ ids }) => ids.length)),
    async compute(batch) {
      const { logits, head } = await classifier.run(batches[batch]);
      requireFiniteLogits(logits, checkpoint);
      return { logits: [...logits.data], shares: await classifier.sharesOf?.(head) };
    },
  };
  const values = await resultsOf(job, store, options.onProgress).finally(classifier.dispose);
  const [logits, shares] = [zeros(tokenized.length, classes.length), zeros(tokenized.length, 1)];
  for (const [position, batch] of batches.entries()) {
    scatterBatch(batch, values[position].logits, logits);
    scatterBatch(batch, values[position].shares ?? [], shares);
  }
  const truncated = tokenized.map((text) => text.truncated);
  return { device: device.name, logits, truncated, shares: classifier.sharesOf && [...shares.data] };
}

/** A text is explained by word if that takes no more tokens than this: a few seconds of bert-base. */
const TOKENS_FOR_WORDS = 4096;
/** Fewer sentences than this would say next to nothing, so their words get more time, and are joined only beyond that. */
const FEW_SENTENCES = { count: 3, tokens: 8192, leastPlayers: 8 };
/** Each player costs four passes over the text, so more sentences than this are joined with their neighbours. */
const MOST_SENTENCES = 48;

/** Chooses the players of a text that a server must explain within seconds. */
function quickSubject(
  text: string,
  tokens: Tokens,
  halves: Record<'word' | 'sentence', Segment[][]>,
  unknownId?: number,
): { by: 'word' | 'sentence'; subject: TextSubject } {
  const seenOf = (by: 'word' | 'sentence'): number => halves[by].flat().filter(isSeen).length;
  const costOf = (players: number): number => modestEvaluations(players) * tokens.ids.length;
  const joined = (by: 'word' | 'sentence', most: (own: Segment[]) => number) => ({
    by,
    subject: textSubject(
      text,
      tokens,
      halves[by].flatMap((own) => atMostSeen(own, most(own))),
      unknownId,
    ),
  });
  const words = seenOf('word');
  if (costOf(words) <= TOKENS_FOR_WORDS) return joined('word', () => words);
  if (seenOf('sentence') >= FEW_SENTENCES.count)
    return joined('sentence', () => MOST_SENTENCES / halves.sentence.length);
  let players = words;
  while (players > FEW_SENTENCES.leastPlayers && costOf(players) > FEW_SENTENCES.tokens) players--;
  return joined('word', (own) => Math.ceil((players * own.filter(isSeen).length) / words));
}

async function load(model: TrainedClassifier, options: PredictorOptions, seed: number): Promise<LoadedPredictor> {
  const { tokenizer, tokenLimit } = model.checkpoint;
  const absence = absenceIn(model.checkpoint);
  const device = await chooseDevice(options, residentWork(model.checkpoint));
  const classifier = await classifierOn(device, model);
  return {
    testAccuracy: testAccuracyOf(model.checkpoint.testScores),
    async answer(given, _, signal) {
      requirePairsIfLearnt(model.checkpoint, [given]);
      const [text, [tokens]] = [
        wholeText(given),
        tokenizeAll([{ id: '1', ...given }], model.checkpoint, tokenLimit, ignoreProgress),
      ];
      const { by, subject } = quickSubject(text, tokens, segmentsOf(given, tokens, tokenizer), tokenizer.unknownId);
      const opened = await textGames(classifier, [subject], absence).open(0);
      const request = { evaluations: modestEvaluations(seenPlayers(subject)), estimator: 'auto', seed } as const;
      return {
        logits: opened.logits,
        truncated: tokens.truncated,
        by,
        attribution: await explainText(model, { text, subject, opened }, request, {
          onTokens: () => signal?.throwIfAborted(),
        }),
      };
    },
  };
}

export async function transformerPredictor(checkpoint: Checkpoint, options: PredictorOptions): Promise<Predictor> {
  const maxTokens = tokenLimit(checkpoint, options.maxTokens);
  const model = await openClassifier(checkpoint, options.onProgress);
  const tokenize = (texts: LabelledText[]): TokenizedText[] => {
    requirePairsIfLearnt(checkpoint, texts, options.pairColumn);
    const tokenized = tokenizeAll(texts, checkpoint, maxTokens, options.onProgress);
    requireMemory(checkpoint, maximum(tokenized.map(({ ids }) => ids.length)));
    return tokenized;
  };
  return {
    name: checkpoint.name,
    classes: model.classes,
    maxTokens,
    learner: checkpoint,
    doubt: doubtOf(testAccuracyOf(checkpoint.testScores)),
    leavesOut: isDecoder(checkpoint.spec) || undefined,
    revision: checkpoint.revision,
    predict: (texts, store) => predictAll(model, tokenize(texts), options, store),
    planExplanations(texts, request) {
      if (request.by === 'feature')
        throw new UserError(
          '--by feature needs a detector, and a file of texts or --text. Train one with train-detector.',
        );
      const players =
        request.players ?? textPlayers(checkpoint, texts, tokenize(texts), request.by, options.onProgress);
      const plan = { model, texts, players, request, options, budgets: budgetsOf(players, texts, request) };
      return { by: players.by, explain: (workspace) => explainTexts(plan, workspace) };
    },
    load: (seed) => load(model, options, seed),
  };
}
