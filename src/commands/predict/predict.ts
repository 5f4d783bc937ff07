/** Labels texts with a trained classifier. */

import { range } from '../../core/arrays.js';
import { rowOf } from '../../core/matrix.js';
import { parseOptions } from '../../core/options.js';
import { type Agreement, agreementOf } from '../../data/agreement.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { itemColumnIn } from '../../data/item-columns.js';
import { columnsAt } from '../../data/other-columns.js';
import { isBlank, NO_COLUMN } from '../../data/table.js';
import { meanShare } from '../../data/task.js';
import { readTextTable } from '../../data/texts.js';
import { toCsv } from '../../io/csv.js';
import type { PieceStore } from '../../jobs/pieces.js';
import { openPredictor } from '../../predict/open.js';
import { type Prediction, predictionOf } from '../../predict/prediction.js';
import type { Estimate } from '../../stats/intervals.js';
import { produceFile, requireNewFile } from '../../store/output-file.js';
import { type PredictOptions, predictSchema } from './options.js';

export interface PredictResult {
  classes: string[];
  device: string;
  /** The path of the CSV file, if one was asked for. */
  file?: string;
  /** The accuracy against the input's labels, over the texts that the model is not known to have learnt from. */
  agreement?: Agreement;
  /** For a language model, the mean share of all probability that its answers hold. */
  share?: Estimate;
  /** Only a detector gives this warning. */
  caution?: string;
  predictions: Prediction[];
}

function predictionsCsv({ classes, predictions, share: hasShares }: PredictResult): string {
  const rows = predictions.map(({ id, label, probabilities, share }) => [
    id,
    label,
    ...classes.map((name) => probabilities[name]),
    ...(hasShares ? [share] : []),
  ]);
  return toCsv([['id', 'label', ...classes.map((name) => `p(${name})`), ...(hasShares ? ['share'] : [])], ...rows]);
}

/** Labels texts with a fine-tuned model, a detector, or a language model and its `answers`. With `out`, the same call resumes after an interruption. */
export async function predict(given: PredictOptions): Promise<PredictResult> {
  const options = parseOptions(predictSchema, given);
  const { onProgress, out } = options;
  await requireNewFile(options);
  const rules = { ...options, allowsPlainLines: true, keepsEmptyTexts: true, keepsOthers: 'quietly' as const };
  const { texts: all, classNames, others } = await readTextTable(options.texts, rules, onProgress);
  const { itemColumn = NO_COLUMN } = options;
  // A wrong name is refused before the model runs.
  if (others && itemColumn !== NO_COLUMN) itemColumnIn(others, itemColumn);
  const rows = range(all.length).filter((row) => !isBlank(all[row].text));
  const texts = rows.map((row) => all[row]);
  const work = async (store?: PieceStore): Promise<PredictResult> => {
    const predictor = await openPredictor(options.model, options);
    const { classes, learner, caution } = predictor;
    const { device, logits, truncated, shares } = await predictor.predict(texts, store);
    const made = texts.map(({ id, text, textPair }, row) => ({
      id,
      text,
      ...(textPair !== undefined && { textPair }),
      ...predictionOf(classes, rowOf(logits, row)),
      ...(shares && { share: shares[row] }),
      truncated: truncated[row],
    }));
    const byId = new Map(made.map((prediction) => [prediction.id, prediction]));
    const predictions = all.map(
      ({ id, text }): Prediction =>
        byId.get(id) ?? { id, text, label: '', probabilities: {}, logits: [], truncated: false },
    );
    const agreement = agreementOf(
      { texts, classNames, others: others && columnsAt(others, rows), itemColumn: options.itemColumn },
      made.map(({ label }) => label),
      classes,
      learner,
      onProgress,
    );
    const share = shares && meanShare(shares, groupNumbers(texts));
    return { classes, device, file: out, agreement, ...(share && { share }), ...(caution && { caution }), predictions };
  };
  return produceFile(options, work, predictionsCsv);
}
