import { isImported } from '../../core/layers.js';
import { counted } from '../../core/words.js';
import { taskSentences } from '../../report/kit/task-words.js';
import { modelWords, siteSentence } from '../../report/sweep/methods-paragraph.js';
import { runSpread, SPREAD_SCHEMAS } from '../cluster/command-line.js';
import { type CommandOutput, commandOutput, printable, type Runnable } from '../terminal.js';
import type { ExtractResult } from './extract.js';
import { extractSchema } from './options.js';

export function describeExtraction({
  texts,
  truncated,
  maxTokens,
  layers,
  device,
  site,
  task,
  ...model
}: ExtractResult): string {
  if (isImported({ maxTokens }))
    return `${counted(texts, 'text')} in ${counted(layers.length, 'layer')}, imported from ${model.model}.`;
  const read = `${counted(texts, 'text')} (${truncated} truncated to ${maxTokens} tokens) through ${counted(layers.length, 'layer')} of ${modelWords(model)}, on ${device}.`;
  return [[read, ...siteSentence(site)].join(' '), ...taskSentences(task).map(printable)].join('\n');
}

function ofExtract(result: ExtractResult): CommandOutput {
  return commandOutput(result, describeExtraction(result), `States: ${result.file}`);
}

export default {
  schemas: [extractSchema, ...SPREAD_SCHEMAS],
  run: (options, texts) => runSpread('extract', { ...options, texts }, ofExtract),
} satisfies Runnable;
