/** Texts to logits, by a fine-tuned model or by a detector. With a store for the pieces, both resume. */
import type * as z from 'zod';
import { range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { type Matrix, rowOf, zeros } from '../core/matrix.js';
import { note } from '../core/progress.js';
import { release } from '../core/tensor.js';
import type { Learner } from '../data/fingerprint.js';
import type { LabelledText } from '../data/texts.js';
import { sha256OfJson } from '../io/files.js';
import { type Job, type PieceStore, resultsOf } from '../jobs/pieces.js';
import { planBatches } from '../model/batch-plan.js';
import { openCheckpoint } from '../model/checkpoint.js';
import { createClassifier } from '../model/classifier.js';
import { detectorLogits, readDetector } from './detector/saved.js';
import { chooseDevice } from './devices/choose.js';
import { readingWork, tokenizeAll, tokenLimit } from './tokenize.js';
import { openClassifier, requireFiniteLogits } from './trained-classifier.js';
import type { predictSchema } from './training-options.js';

type Options = z.output<typeof predictSchema>;

interface Labelled {
  classes: string[];
  device: string;
  logits: Matrix;
  truncated: boolean[];
  learner: Learner;
}

export async function byTransformer(texts: LabelledText[], options: Options, store?: PieceStore): Promise<Labelled> {
  const { onProgress } = options;
  const checkpoint = await openCheckpoint(options.model, onProgress);
  const maxTokens = tokenLimit(checkpoint, options.maxTokens);
  const { classes, loadWeights } = await openClassifier(checkpoint, onProgress);
  const weights = await loadWeights();
  const tokenized = tokenizeAll(texts, checkpoint, maxTokens, onProgress);
  const device = await chooseDevice(options, readingWork(checkpoint, tokenized));
  note(onProgress, `Labelling on ${device.name}.`);
  const classifier = await createClassifier(device, checkpoint.config, { constants: weights });
  release(weights);

  const batches = planBatches(
    tokenized.map(({ ids }) => ids),
    device.batchTokens,
  );
  const job: Job<number, number[]> = {
    name: 'predict',
    settings: store && [
      await checkpoint.revision(),
      device.name,
      sha256OfJson(batches.map((batch) => sha256OfJson(batch.map(({ ids }) => ids.join())))),
    ],
    pieces: range(batches.length),
    format: 'json',
    unit: 'tokens',
    sizeOf: (batch) => sum(batches[batch].map(({ ids }) => ids.length)),
    concurrency: 1,
    async compute(batch) {
      const { logits } = await classifier.run(batches[batch].map(({ ids }) => ids));
      requireFiniteLogits(logits, checkpoint);
      return [...logits.data];
    },
  };
  const values = (await resultsOf(job, store, onProgress).finally(classifier.dispose)).flat();
  const logits = zeros(texts.length, classes.length);
  for (const [position, { rows }] of batches.flat().entries()) {
    for (const row of rows)
      rowOf(logits, row).set(values.slice(position * classes.length, (position + 1) * classes.length));
  }
  return {
    classes,
    device: device.name,
    logits,
    truncated: tokenized.map(({ truncated }) => truncated),
    learner: checkpoint,
  };
}

export async function byDetector(texts: LabelledText[], options: Options, store?: PieceStore): Promise<Labelled> {
  if (options.maxTokens !== undefined)
    throw new UserError('--max-tokens does not apply to a detector, which reads whole texts. Leave it out.');
  if (options.device !== 'auto' && options.device !== 'cpu')
    throw new UserError('A detector runs on the CPU. Leave out --device.');
  const detector = await readDetector(options.model);
  const { measureTexts } = await import('./detector/measurer.js');
  const logits = detectorLogits(detector, await measureTexts(texts, detector.recipe, options, store));
  const learner = { seenTexts: new Set(detector.seenTexts) };
  return { classes: detector.classes, device: 'cpu', logits, truncated: texts.map(() => false), learner };
}
