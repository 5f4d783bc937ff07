import { counted } from '../../core/words.js';
import { type CommandOutput, commandOutput } from '../terminal.js';
import type { ExtractResult } from './extract.js';

export function describeExtraction({ texts, truncated, maxTokens, layers, model, device }: ExtractResult): string {
  return `${counted(texts, 'text')} (${truncated} truncated to ${maxTokens} tokens) through ${counted(layers.length, 'layer')} of ${model}, on ${device}.`;
}

export function ofExtract(result: ExtractResult): CommandOutput {
  return commandOutput(result, describeExtraction(result), `States: ${result.file}`);
}
