import { type CommandOutput, commandOutput } from '../terminal.js';
import type { ReportResult } from './report.js';

export function ofReport(result: ReportResult): CommandOutput {
  return commandOutput(result, `Report: ${result.report}`);
}
