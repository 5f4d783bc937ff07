import { counted } from '../../core/words.js';
import { scoreRows, trainingVerdicts } from '../../report/training/summary.js';
import { alignedTable, type CommandOutput, commandOutput, printable } from '../terminal.js';
import type { FinetuneResult } from './finetune.js';

export function ofFinetune(result: FinetuneResult): CommandOutput {
  const heading = `On ${counted(result.scores.model.texts, 'test text')}:`;
  return commandOutput(
    result,
    trainingVerdicts(result).map(printable).join('\n'),
    `${heading}\n${alignedTable(scoreRows(result))}`,
    `Model: ${result.model}\nReport: ${result.report}`,
  );
}
