import type { Analysis } from '../../analysis/results.js';
import { testRows, testsNote } from '../../report/sweep/test-words.js';
import { verdicts } from '../../report/sweep/verdicts.js';
import { alignedTable, type CommandOutput, commandOutput, printable } from '../terminal.js';
import type { AnalyzeResult } from './analyze.js';

export function describeAnalysis(analysis: Analysis): string[] {
  const table = `${alignedTable(testRows(analysis))}\nLengths are in mean distances. ${testsNote(analysis)}`.trim();
  return [...(analysis.layers.length > 0 ? [table] : []), verdicts(analysis).map(printable).join('\n')];
}

export function ofAnalyze(result: AnalyzeResult): CommandOutput {
  return commandOutput(result, ...describeAnalysis(result), `Analysis: ${result.file}`);
}
