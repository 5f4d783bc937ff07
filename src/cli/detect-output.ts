/** The results of `sentences` and `train-detector`. */
import { CAUTION } from '../core/caution.js';
import { rounded } from '../core/words.js';
import { detectorScoreRows, detectorTestTexts, detectorVerdicts, termName } from '../report/detector-summary.js';
import { accuracyRows, sentenceVerdicts } from '../report/sentence-tables.js';
import type { SentencesResult } from '../workflows/sentences.js';
import type { DetectorResult } from '../workflows/train-detector.js';
import { type Output, output } from './outputs.js';
import { alignedTable, printable } from './terminal.js';

const TERMS_SHOWN = 8;

export function ofSentences(result: SentencesResult): Output {
  const rows = accuracyRows(result, 'logistic', ({ accuracy }) => accuracy.toFixed(3));
  const byCount = result.baselines.at(-1)?.accuracy.toFixed(3);
  const table = `Accuracy of logistic regression:\n${alignedTable(rows)}\nThe number of sentences alone gives ${byCount}. The report has intervals, binning and the SVM.`;
  return output(result, sentenceVerdicts(result).join('\n'), table, CAUTION, `Report: ${result.report}`);
}

export function ofDetector(result: DetectorResult): Output {
  const terms = result.terms.slice(0, TERMS_SHOWN).map((term) => [termName(term), rounded(term.importance, 2)]);
  return output(
    result,
    detectorVerdicts(result).map(printable).join('\n'),
    `On ${printable(detectorTestTexts(result))}:\n${alignedTable(detectorScoreRows(result))}`,
    alignedTable([['term', 'mean size of its log odds'], ...terms]),
    CAUTION,
    `Model: ${result.model}\nReport: ${result.report}`,
  );
}
