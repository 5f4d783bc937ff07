/** What a person reads in a model's folder: its card, its report, and which text went where. */

import { type Matrix, rowOf } from '../../core/matrix.js';
import { SPLITS, type SplitName } from '../../data/split.js';
import { toCsv } from '../../io/csv.js';
import { writeAtomically } from '../../io/files.js';
import { modelCard } from '../../report/training/model-card.js';
import { renderTrainingReport } from '../../report/training/page.js';
import { predictedClass, softmax } from '../../stats/softmax.js';
import type { Output } from '../../store/draft.js';
import { saveReport } from '../../store/report-files.js';
import type { Case } from '../../train/data.js';
import type { TrainingSummary } from '../../train/summary.js';

export async function writeDocuments(
  output: Output,
  summary: TrainingSummary,
  parts: Record<SplitName, Case[]>,
  testLogits: Matrix,
): Promise<void> {
  const { classes } = summary;
  const predictionAt = (row: number): (string | number)[] => {
    const logits = rowOf(testLogits, row);
    return [classes[predictedClass(logits)], softmax(logits)[predictedClass(logits)]];
  };
  const rows = SPLITS.flatMap((part) =>
    parts[part].map(({ id, label }, row) => [
      id,
      part,
      classes[label],
      ...(part === 'test' ? predictionAt(row) : ['', '']),
    ]),
  );
  await writeAtomically(output('splits.csv'), toCsv([['id', 'part', 'label', 'predicted', 'probability'], ...rows]));
  await writeAtomically(output('README.md'), modelCard(summary));
  await saveReport(output, await renderTrainingReport(summary));
}
