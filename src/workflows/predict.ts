/** Labels texts with a trained classifier. */

import { CAUTION } from '../core/caution.js';
import { rowOf } from '../core/matrix.js';
import { isBlank } from '../data/table.js';
import { readTextTable } from '../data/texts.js';
import { toCsv } from '../io/csv.js';
import type { PieceStore } from '../jobs/pieces.js';
import { predictedClass, softmax } from '../stats/softmax.js';
import { produceFile, requireNewFile } from '../store/output-file.js';
import { type Agreement, agreementOf } from './agreement.js';
import { isDetector } from './detector/saved.js';
import { requireDevice } from './devices/choose.js';
import { byDetector, byTransformer } from './labellers.js';
import { parseOptions } from './options.js';
import { type PredictOptions, predictSchema } from './training-options.js';

/** An empty text keeps its place, with an empty label and no probabilities or logits. */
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
  agreement?: Agreement;
  /** From a detector. */
  caution?: string;
  predictions: Prediction[];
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

function predictionsCsv({ classes, predictions }: PredictResult): string {
  const rows = predictions.map(({ id, label, probabilities }) => [
    id,
    label,
    ...classes.map((name) => probabilities[name]),
  ]);
  return toCsv([['id', 'label', ...classes.map((name) => `p(${name})`)], ...rows]);
}

/** Labels texts with a fine-tuned model or a detector. With `out`, the same call resumes after an interruption. */
export async function predict(given: PredictOptions): Promise<PredictResult> {
  const options = parseOptions(predictSchema, given);
  const { onProgress, out } = options;
  await requireDevice(options);
  const file = { ...options, inputs: [options.texts] };
  await requireNewFile(file);
  const rules = { ...options, allowsPlainLines: true, keepsEmptyTexts: true };
  const { texts: all, classNames } = await readTextTable(options.texts, rules, onProgress);
  const texts = all.filter(({ text }) => !isBlank(text));
  const work = async (store?: PieceStore): Promise<PredictResult> => {
    const labeller = isDetector(options.model) ? byDetector : byTransformer;
    const { classes, device, logits, truncated, learner } = await labeller(texts, options, store);
    const made = texts.map(({ id, text }, row) => ({
      id,
      text,
      ...predictionOf(classes, rowOf(logits, row)),
      truncated: truncated[row],
    }));
    const byId = new Map(made.map((prediction) => [prediction.id, prediction]));
    const predictions = all.map(
      ({ id, text }): Prediction =>
        byId.get(id) ?? { id, text, label: '', probabilities: {}, logits: [], truncated: false },
    );
    const agreement = agreementOf(
      { texts, classNames },
      made.map(({ label }) => label),
      classes,
      learner,
      onProgress,
    );
    return { classes, device, file: out, agreement, ...(labeller === byDetector && { caution: CAUTION }), predictions };
  };
  return produceFile(file, work, predictionsCsv);
}
