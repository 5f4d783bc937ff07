import { trainingFinding } from '../../report/sweep/findings.js';
import { describeAnalysis } from '../analyze/text.js';
import { runSpread, SPREAD_SCHEMAS } from '../cluster/command-line.js';
import { describeExtraction } from '../extract/text.js';
import { type CommandOutput, commandOutput, type Runnable } from '../terminal.js';
import { sweepSchema } from './options.js';
import type { SweepResult } from './sweep.js';

export function ofSweep(result: SweepResult): CommandOutput {
  return commandOutput(
    result,
    describeExtraction(result.extraction),
    ...describeAnalysis(result.analysis),
    ...trainingFinding(result.extraction.trained),
    `Report: ${result.report}`,
  );
}

export default {
  schemas: [sweepSchema, ...SPREAD_SCHEMAS],
  run: (options, texts) => runSpread('sweep', { ...options, texts }, ofSweep),
} satisfies Runnable;
