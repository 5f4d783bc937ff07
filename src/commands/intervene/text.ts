import { isRingUse } from '../../intervene/results.js';
import { EFFECT_WORDS, shiftTable } from '../../report/sweep/use/ring-verdicts.js';
import { untouchedAccuracy, useRows } from '../../report/sweep/use/verdicts.js';
import { runSpread, SPREAD_SCHEMAS } from '../cluster/command-line.js';
import { alignedTable, type CommandOutput, commandOutput, printable, type Runnable } from '../terminal.js';
import type { InterveneResult } from './intervene.js';
import { interveneSchema } from './options.js';

function ofIntervene(result: InterveneResult): CommandOutput {
  const { findings, json, csv, report } = result;
  return commandOutput(
    result,
    isRingUse(result)
      ? `${EFFECT_WORDS}\n${alignedTable(shiftTable(result))}`
      : `The share of predictions that change, and the mean change in margin.${printable(untouchedAccuracy(result))}\n${alignedTable(useRows(result))}`,
    findings.map(printable).join('\n'),
    `Results: ${json}, ${csv}${report ? `\nReport: ${report}` : ''}`,
  );
}

export default {
  schemas: [interveneSchema, ...SPREAD_SCHEMAS],
  run: (options, run) => runSpread('intervene', { ...options, run }, ofIntervene),
} satisfies Runnable;
