import { COMPARISON_NOTE, comparisonRows, comparisonSentences } from '../../report/comparison/summary.js';
import { alignedTable, type CommandOutput, commandOutput, printable } from '../terminal.js';
import type { CompareResult } from './compare.js';

export function ofCompare(result: CompareResult): CommandOutput {
  const table = `${alignedTable(comparisonRows(result.runs))}\n${COMPARISON_NOTE}`;
  return commandOutput(
    result,
    table,
    comparisonSentences(result.runs).map(printable).join('\n'),
    `Report: ${result.report}`,
  );
}
