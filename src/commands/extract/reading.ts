/** How a model reads texts, whether their states go to a run or stay in memory. */
import { maximum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { refuseIdle } from '../../core/options.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { allFinite, type FloatTensor } from '../../core/tensor.js';
import type { LabelledText } from '../../data/texts.js';
import { POOLINGS, type Pooling } from '../../extract/pooling.js';
import { withSpanTokens } from '../../extract/spans.js';
import { withAnswers } from '../../model/answers.js';
import { type Checkpoint, openCheckpoint } from '../../model/checkpoint.js';
import { requireMemory } from '../../model/memory.js';
import { withRandomWeights } from '../../model/random-weights.js';
import { isDecoder } from '../../model/spec.js';
import { tokenizeAll } from '../../model/tokenize.js';
import type { TokenizedText } from '../../model/tokenizer/frame.js';

export async function openModel(options: {
  model: string;
  randomWeights: boolean;
  seed: number;
  answers?: string[];
  onProgress: ProgressListener;
}): Promise<Checkpoint> {
  const opened = await openCheckpoint(options.model, options.onProgress);
  return withAnswers(options.randomWeights ? withRandomWeights(opened, options.seed) : opened, options.answers);
}

/** A column of spans implies their pooling. Another run's texts may bring their own spans. */
export function askedPooling(
  options: { pooling?: Pooling; spanColumn?: string },
  hasSpans = false,
): Pooling | undefined {
  const { spanColumn, pooling = spanColumn === undefined ? undefined : 'span' } = options;
  if (pooling !== 'span') refuseIdle(options, ['spanColumn'], `applies to --pooling span, not ${pooling}. Drop one`);
  else if (spanColumn === undefined && !hasSpans)
    throw new UserError('--pooling span needs a column that holds a piece of each text. Name it with --span-column.');
  return pooling;
}

export function poolingOf(
  { name, spec, ownPooling, poolingRefusal }: Checkpoint,
  { pooling: asked, onProgress }: { pooling?: Pooling; onProgress: ProgressListener },
): Pooling {
  if (asked === undefined && poolingRefusal) throw new UserError(poolingRefusal);
  const own = POOLINGS.find((known) => known === ownPooling);
  if (asked === undefined && ownPooling) {
    if (!own)
      throw new UserError(
        `${name} was trained with ${ownPooling} pooling, which is not supported. Choose a --pooling.`,
      );
    note(onProgress, `Using ${own} pooling, which ${name} was trained with. Change that with --pooling.`);
  }
  const pooling = asked ?? own ?? (isDecoder(spec) ? 'last' : 'cls');
  if (pooling === 'cls' && isDecoder(spec))
    throw new UserError(`${name} has no [CLS], and its first token sees no other. Use --pooling last or mean.`);
  return pooling;
}

/** `placeOf` tells a person where to find a text. */
export function tokensToPool(
  checkpoint: Checkpoint,
  texts: readonly LabelledText[],
  { maxTokens, pooling }: { maxTokens: number; pooling: Pooling },
  placeOf: (text: LabelledText) => string,
  listener: ProgressListener,
): TokenizedText[] {
  const tokenized = tokenizeAll(texts, checkpoint, maxTokens, listener);
  requireMemory(checkpoint, maximum(tokenized.map(({ ids }) => ids.length)));
  return pooling === 'span' ? withSpanTokens(checkpoint, texts, tokenized, placeOf, listener) : tokenized;
}

export function requireFiniteStates(vectors: Record<string, FloatTensor>, { name }: Checkpoint): void {
  const broken = Object.keys(vectors)
    .sort()
    .find((layer) => !allFinite(vectors[layer]));
  if (broken) throw new UserError(`${name} gives non-finite values at layer ${broken}. Use a sound checkpoint.`);
}
