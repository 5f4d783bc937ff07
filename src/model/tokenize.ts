import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted } from '../core/words.js';
import type { Checkpoint } from './checkpoint.js';
import { mostTokens } from './config.js';
import type { TokenizedText } from './tokenizer/tokenizer.js';

export function tokenLimit({ name, config, tokenLimit: usual }: Checkpoint, asked: number | undefined): number {
  const positions = mostTokens(config);
  if ((asked ?? 0) > positions) throw new UserError(`${name} reads at most ${positions} tokens. Lower --max-tokens.`);
  return asked ?? usual;
}

export function tokenizeAll(
  texts: readonly { text: string }[],
  { name, config, tokenizer }: Checkpoint,
  maxTokens: number,
  listener: ProgressListener,
): TokenizedText[] {
  const tokenized = texts.map(({ text }) => tokenizer.tokenize(text, maxTokens));
  if (tokenized.some(({ ids }) => ids.some((id) => id >= config.vocab_size))) {
    throw new UserError(`The tokenizer of ${name} has more tokens than its model. Save the two together again.`);
  }
  const truncated = tokenized.filter((text) => text.truncated).length;
  if (truncated > 0)
    note(listener, `Truncated ${truncated} of ${counted(texts.length, 'text')} to ${maxTokens} tokens.`);
  return tokenized;
}
