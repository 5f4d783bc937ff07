import { counted } from '../../core/words.js';
import { scoreRows, trainingVerdicts } from '../../report/training/summary.js';
import { keptName } from '../../store/model/kept-models.js';
import { alignedTable, commandOutput, printable, type Runnable } from '../terminal.js';
import { finetuneSchema } from './options.js';

export default {
  schemas: [finetuneSchema],
  async run(options, texts) {
    const { finetune } = await import('./finetune.js');
    const result = await finetune({ ...options, texts });
    const heading = `On ${counted(result.scores.model.texts, 'test text')}:`;
    const kept = result.keptSteps ? `\nKept: ${result.keptSteps.map(keptName).join(', ')}, in that folder` : '';
    return commandOutput(
      result,
      trainingVerdicts(result).map(printable).join('\n'),
      `${heading}\n${alignedTable(scoreRows(result))}`,
      `Model: ${result.model}${kept}\nReport: ${result.report}`,
    );
  },
} satisfies Runnable;
