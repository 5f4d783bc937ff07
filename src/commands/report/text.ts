import { commandOutput, type Runnable } from '../terminal.js';
import { reportSchema } from './options.js';

export default {
  schemas: [reportSchema],
  async run(options, run) {
    const { report } = await import('./report.js');
    const result = await report({ ...options, run });
    return commandOutput(result, `Report: ${result.report}`);
  },
} satisfies Runnable;
