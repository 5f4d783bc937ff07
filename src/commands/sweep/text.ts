import { trainingFinding } from '../../report/sweep/findings.js';
import { describeAnalysis } from '../analyze/text.js';
import { describeExtraction } from '../extract/text.js';
import { type CommandOutput, commandOutput } from '../terminal.js';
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
