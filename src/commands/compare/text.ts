import { openingIn } from '../../analysis/claims.js';
import { COMPARISON_NOTE, comparisonRows, comparisonSentences } from '../../report/comparison/summary.js';
import { alignedTable, commandOutput, printable, type Runnable } from '../terminal.js';
import { compareSchema } from './options.js';

export default {
  schemas: [compareSchema],
  async run(options, ...runs) {
    const { compare } = await import('./compare.js');
    const result = await compare({ ...options, runs });
    const opening = openingIn(result.runs.flatMap(({ analysis }) => analysis.layers));
    const table = `${alignedTable(comparisonRows(result.runs, opening))}\n${COMPARISON_NOTE}`;
    return commandOutput(
      result,
      table,
      comparisonSentences(result.runs).map(printable).join('\n'),
      `Report: ${result.report}`,
    );
  },
} satisfies Runnable;
