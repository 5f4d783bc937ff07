import { CAUTION } from '../../detect/caution.js';
import { accuracyRows, sentenceVerdicts } from '../../report/sentences/tables.js';
import { alignedTable, type CommandOutput, commandOutput, type Runnable } from '../terminal.js';
import { sentencesSchema } from './options.js';
import type { SentencesResult } from './sentences.js';

export function ofSentences(result: SentencesResult): CommandOutput {
  const rows = accuracyRows(result, 'logistic', ({ accuracy }) => accuracy.toFixed(3));
  const byCount = result.baselines.at(-1)?.accuracy.toFixed(3);
  const table = `Accuracy of logistic regression:\n${alignedTable(rows)}\nThe number of sentences alone gives ${byCount}. The report has intervals, binning and the SVM.`;
  return commandOutput(result, sentenceVerdicts(result).join('\n'), table, CAUTION, `Report: ${result.report}`);
}

export default {
  schemas: [sentencesSchema],
  async run(options, texts) {
    const { sentences } = await import('./sentences.js');
    return ofSentences(await sentences({ ...options, texts }));
  },
} satisfies Runnable;
