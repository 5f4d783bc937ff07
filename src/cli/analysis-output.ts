/** The results of `analyze`, `sweep` and `compare`. */

import type { Analysis } from '../analysis/results.js';
import { COMPARISON_NOTE, comparisonRows, comparisonSentences } from '../report/comparison.js';
import { trainingFinding } from '../report/findings.js';
import { testRows, testsNote } from '../report/test-words.js';
import { verdicts } from '../report/verdicts.js';
import type { AnalyzeResult } from '../workflows/analyze.js';
import type { CompareResult } from '../workflows/compare.js';
import type { SweepResult } from '../workflows/sweep.js';
import { describeExtraction, type Output, output } from './outputs.js';
import { alignedTable, printable } from './terminal.js';

function describeAnalysis(analysis: Analysis): string[] {
  const table = `${alignedTable(testRows(analysis))}\nLengths are in mean distances. ${testsNote(analysis)}`.trim();
  return [...(analysis.layers.length > 0 ? [table] : []), verdicts(analysis).map(printable).join('\n')];
}

export function ofAnalyze(result: AnalyzeResult): Output {
  return output(result, ...describeAnalysis(result), `Analysis: ${result.file}`);
}

export function ofSweep(result: SweepResult): Output {
  return output(
    result,
    describeExtraction(result.extraction),
    ...describeAnalysis(result.analysis),
    ...trainingFinding(result.extraction.trained),
    `Report: ${result.report}`,
  );
}

export function ofCompare(result: CompareResult): Output {
  const table = `${alignedTable(comparisonRows(result.runs))}\n${COMPARISON_NOTE}`;
  return output(result, table, comparisonSentences(result.runs).map(printable).join('\n'), `Report: ${result.report}`);
}
