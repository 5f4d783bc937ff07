/** Labels texts with a trained classifier. */

import { mean } from '../core/arrays.js';
import { CAUTION } from '../core/caution.js';
import { rowOf } from '../core/matrix.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted } from '../core/words.js';
import { type Learner, unseenTexts } from '../data/fingerprint.js';
import { type LabelledText, plainLabel, readTextTable } from '../data/texts.js';
import { toCsv } from '../io/csv.js';
import { atPath, requireNewFile, writeAtomically } from '../io/files.js';
import { wilsonInterval } from '../stats/scores.js';
import { predictedClass, softmax } from '../stats/softmax.js';
import { isDetector } from './detector/saved.js';
import { requireDevice } from './devices/choose.js';
import { byDetector, byTransformer } from './labellers.js';
import { parseOptions } from './options.js';
import { withPiecesBeside } from './result-folder.js';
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
  /** From a detector. */
  caution?: string;
  predictions: Prediction[];
}

function agreementOf(
  texts: LabelledText[],
  predictions: Prediction[],
  classes: string[],
  learner: Learner,
  listener: ProgressListener,
): PredictResult['agreement'] {
  const labelled = texts.filter(({ label }) => label !== '');
  const known = new Set(classes.map(plainLabel));
  if (labelled.length === 0) return undefined;
  if (!labelled.every(({ label }) => known.has(plainLabel(label)))) {
    note(listener, "The input has labels that are not the model's, so no accuracy is given.");
    return undefined;
  }
  const unseen = new Set(unseenTexts(texts, learner));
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

export function predictionOf(
  classes: readonly string[],
  logits: Float64Array,
): Omit<Prediction, 'id' | 'text' | 'truncated'> {
  const probabilities = Object.fromEntries(
    Array.from(softmax(logits), (probability, label) => [classes[label], probability]),
  );
  return { label: classes[predictedClass(logits)], probabilities, logits: Array.from(logits) };
}

/** Labels texts with a fine-tuned model or a detector. With `out`, the same call resumes after an interruption. */
export async function predict(given: PredictOptions): Promise<PredictResult> {
  const options = parseOptions(predictSchema, given);
  const { onProgress, out } = options;
  await requireDevice(options);
  if (out) await requireNewFile(out, options.force);
  const { texts } = await readTextTable(options.texts, { ...options, allowsPlainLines: true }, onProgress);
  return withPiecesBeside(out, async (store) => {
    const labeller = isDetector(options.model) ? byDetector : byTransformer;
    const { classes, device, logits, truncated, learner } = await labeller(texts, options, store);
    const predictions = texts.map(({ id, text }, row) => ({
      id,
      text,
      ...predictionOf(classes, rowOf(logits, row)),
      truncated: truncated[row],
    }));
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
    const agreement = agreementOf(texts, predictions, classes, learner, onProgress);
    return { classes, device, file: out, agreement, ...(labeller === byDetector && { caution: CAUTION }), predictions };
  });
}
