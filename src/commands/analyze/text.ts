import { type Analysis, claimable } from '../../analysis/results.js';
import { verdicts } from '../../report/kit/findings/sentences.js';
import { testRows, testsNote } from '../../report/kit/findings/table.js';
import { alignedTable, commandOutput, printable, type Runnable } from '../terminal.js';
import { analyzeSchema } from './options.js';

export function describeAnalysis(saved: Analysis): string[] {
  const analysis = claimable(saved);
  const table = `${alignedTable(testRows(analysis))}\nLengths are in mean distances. ${testsNote(analysis)}`.trim();
  return [...(analysis.layers.length > 0 ? [table] : []), verdicts(analysis).map(printable).join('\n')];
}

export default {
  schemas: [analyzeSchema],
  async run(options, run) {
    const { analyze } = await import('./analyze.js');
    const result = await analyze({ ...options, run });
    return commandOutput(result, ...describeAnalysis(result), `Analysis: ${result.file}`);
  },
} satisfies Runnable;
