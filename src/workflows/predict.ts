/** Labels texts with a trained classifier. */

import { mean } from '../core/arrays.js';
import { rowOf } from '../core/matrix.js';
import { note, type ProgressListener } from '../core/progress.js';
import { release } from '../core/tensor.js';
import { counted } from '../core/words.js';
import { unseenTexts } from '../data/fingerprint.js';
import { type LabelledText, plainLabel, readTextTable } from '../data/texts.js';
import { toCsv } from '../io/csv.js';
import { atPath, requireNewFile, writeAtomically } from '../io/files.js';
import { type Checkpoint, openCheckpoint } from '../model/checkpoint.js';
import { createClassifier } from '../model/classifier.js';
import { wilsonInterval } from '../stats/scores.js';
import { predictedClass, softmax } from '../stats/softmax.js';
import { chooseDevice, requireDevice } from './devices/choose.js';
import { parseOptions } from './options.js';
import { readingWork, tokenizeAll, tokenLimit } from './tokenize.js';
import { openClassifier, requireFiniteLogits } from './trained-classifier.js';
import { type PredictOptions, predictSchema } from './training-options.js';

export interface Prediction {
  id: string;
  text: string;
  label: string;
  probabilities: Record<string, number>;
  /** In the order of the classes. */
  logits: number[];
  truncated: boolean;
}

export interface PredictResult {
  classes: string[];
  device: string;
  /** The path of the CSV file, if one was asked for. */
  file?: string;
  /** Against the labels in the input, over the texts that the model is not known to have learnt from. */
  agreement?: { texts: number; accuracy: number; accuracyInterval: [number, number] };
  predictions: Prediction[];
}

function agreementOf(
  texts: LabelledText[],
  predictions: Prediction[],
  classes: string[],
  checkpoint: Checkpoint,
  listener: ProgressListener,
): PredictResult['agreement'] {
  const labelled = texts.filter(({ label }) => label !== '');
  const known = new Set(classes.map(plainLabel));
  if (labelled.length === 0) return undefined;
  if (!labelled.every(({ label }) => known.has(plainLabel(label)))) {
    note(listener, "The input has labels that are not the model's, so no accuracy is given.");
    return undefined;
  }
  const unseen = new Set(unseenTexts(texts, checkpoint));
  const hits = texts.flatMap((text, row) =>
    text.label && unseen.has(text) ? [Number(plainLabel(text.label) === plainLabel(predictions[row].label))] : [],
  );
  const leftOut = labelled.length - hits.length;
  if (leftOut > 0)
    note(
      listener,
      `The accuracy leaves out ${counted(leftOut, 'text')} that the model learnt from, or of the same groups.`,
    );
  return hits.length > 0
    ? { texts: hits.length, accuracy: mean(hits), accuracyInterval: wilsonInterval(mean(hits), hits.length) }
    : undefined;
}

export async function predict(given: PredictOptions): Promise<PredictResult> {
  const options = parseOptions(predictSchema, given);
  const { onProgress, out } = options;
  await requireDevice(options);
  if (out) await requireNewFile(out, options.force);
  const { texts } = await readTextTable(options.texts, { ...options, allowsPlainLines: true }, onProgress);
  const checkpoint = await openCheckpoint(options.model, onProgress);
  const maxTokens = tokenLimit(checkpoint, options.maxTokens);
  const { classes, loadWeights } = await openClassifier(checkpoint, onProgress);
  const weights = await loadWeights();
  const tokenized = tokenizeAll(texts, checkpoint, maxTokens, onProgress);

  const device = await chooseDevice(options, readingWork(checkpoint, tokenized));
  note(onProgress, `Labelling on ${device.name}.`);
  const classifier = await createClassifier(device, checkpoint.config, { constants: weights });
  release(weights);
  const onTokens = (done: number, total: number): void =>
    onProgress({ kind: 'progress', task: 'predict', unit: 'tokens', done, total });
  const { logits } = await classifier
    .run(
      tokenized.map(({ ids }) => ids),
      onTokens,
    )
    .finally(classifier.dispose);
  requireFiniteLogits(logits, checkpoint);

  const predictions = texts.map(({ id, text }, row): Prediction => {
    const own = rowOf(logits, row);
    const probabilities = Object.fromEntries(
      Array.from(softmax(own), (probability, label) => [classes[label], probability]),
    );
    return {
      id,
      text,
      label: classes[predictedClass(own)],
      probabilities,
      logits: Array.from(own),
      truncated: tokenized[row].truncated,
    };
  });
  if (out) {
    const rows = predictions.map(({ id, label, probabilities }) => [
      id,
      label,
      ...classes.map((name) => probabilities[name]),
    ]);
    await atPath(out, () =>
      writeAtomically(out, toCsv([['id', 'label', ...classes.map((name) => `p(${name})`)], ...rows])),
    );
  }
  return {
    classes,
    device: device.name,
    file: out,
    agreement: agreementOf(texts, predictions, classes, checkpoint, onProgress),
    predictions,
  };
}
