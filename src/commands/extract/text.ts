import { isImported } from '../../core/layers.js';
import { counted } from '../../core/words.js';
import { modelWords } from '../../report/sweep/methods-paragraph.js';
import { runSpread, SPREAD_SCHEMAS } from '../cluster/command-line.js';
import { type CommandOutput, commandOutput, type Runnable } from '../terminal.js';
import type { ExtractResult } from './extract.js';
import { extractSchema } from './options.js';

export function describeExtraction({ texts, truncated, maxTokens, layers, device, ...model }: ExtractResult): string {
  if (isImported({ maxTokens }))
    return `${counted(texts, 'text')} in ${counted(layers.length, 'layer')}, imported from ${model.model}.`;
  return `${counted(texts, 'text')} (${truncated} truncated to ${maxTokens} tokens) through ${counted(layers.length, 'layer')} of ${modelWords(model)}, on ${device}.`;
}

function ofExtract(result: ExtractResult): CommandOutput {
  return commandOutput(result, describeExtraction(result), `States: ${result.file}`);
}

export default {
  schemas: [extractSchema, ...SPREAD_SCHEMAS],
  run: (options, texts) => runSpread('extract', { ...options, texts }, ofExtract),
} satisfies Runnable;
