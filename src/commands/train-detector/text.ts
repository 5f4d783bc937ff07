import { rounded } from '../../core/words.js';
import { CAUTION } from '../../detect/caution.js';
import { detectorScoreRows, detectorTestTexts, detectorVerdicts, termName } from '../../report/detector/summary.js';
import { alignedTable, type CommandOutput, commandOutput, printable, type Runnable } from '../terminal.js';
import { detectorSchema } from './options.js';
import type { DetectorResult } from './train-detector.js';

const TERMS_SHOWN = 8;

export function ofDetector(result: DetectorResult): CommandOutput {
  const terms = result.terms.slice(0, TERMS_SHOWN).map((term) => [termName(term), rounded(term.importance, 2)]);
  return commandOutput(
    result,
    detectorVerdicts(result).map(printable).join('\n'),
    `On ${printable(detectorTestTexts(result))}:\n${alignedTable(detectorScoreRows(result))}`,
    alignedTable([['term', 'mean size of its log odds'], ...terms]),
    CAUTION,
    `Model: ${result.model}\nReport: ${result.report}`,
  );
}

export default {
  schemas: [detectorSchema],
  async run(options, texts) {
    const { trainDetector } = await import('./train-detector.js');
    return ofDetector(await trainDetector({ ...options, texts }));
  },
} satisfies Runnable;
