import { UserError } from '../../core/errors.js';
import { counted, shortened } from '../../core/words.js';
import type { Agreement } from '../../data/agreement.js';
import { accuracyWords, chanceWords, taskSentences } from '../../report/kit/task-words.js';
import { NO_ITEMS } from '../../report/kit/unit-words.js';
import { alignedTable, type CommandOutput, commandOutput, printable, type Runnable } from '../terminal.js';
import { predictSchema } from './options.js';
import type { PredictResult } from './predict.js';

const SHOWN_CHARACTERS = 60;

function describeAgreement(agreement: Agreement): string {
  const items = agreement.units.columns.length > 0 ? ` ${NO_ITEMS}` : '';
  return [accuracyWords(agreement), ...chanceWords(agreement).map((words) => words + items)].map(printable).join('\n');
}

export function ofPredict(result: PredictResult): CommandOutput {
  const { predictions, agreement, share, file } = result;
  const rows = predictions.map(({ id, label, probabilities, share: own, text, textPair }) =>
    [
      id,
      label || '–',
      probabilities[label]?.toFixed(3) ?? '–',
      ...(share ? [own?.toFixed(3) ?? '–'] : []),
      textPair === undefined
        ? shortened(text, SHOWN_CHARACTERS)
        : [text, textPair].map((half) => shortened(half, SHOWN_CHARACTERS / 2)).join(' | '),
    ].map(printable),
  );
  const listing = file
    ? `Labelled ${counted(predictions.filter(({ logits }) => logits.length > 0).length, 'text')}: ${file}`
    : alignedTable(
        [['id', 'label', 'probability', ...(share ? ['share'] : []), 'text'], ...rows],
        [0, 1, share ? 4 : 3],
      );
  const accuracy = agreement ? [describeAgreement(agreement)] : [];
  return commandOutput(
    result,
    listing,
    ...taskSentences(share && { share }),
    ...accuracy,
    ...(result.caution ? [result.caution] : []),
  );
}

export default {
  schemas: [predictSchema],
  async run(options, texts) {
    if (texts === undefined && process.stdin.isTTY)
      throw new UserError('predict needs texts. Name a file, or pipe them in.');
    const { predict } = await import('./predict.js');
    return ofPredict(await predict({ ...(options as { model: string }), texts: texts ?? '-' }));
  },
} satisfies Runnable;
