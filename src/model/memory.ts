/** How much memory a model needs, and how its weights are held so that they need little. */
import { sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { usableMemory } from '../core/machine.js';
import { bytesIn, type FloatTensor, sizeOf } from '../core/tensor.js';
import type { Computation, Device } from '../engine/computation.js';
import { MOST_COPIED_BYTES } from '../engine/onnx/large-constants.js';
import type { Checkpoint } from './checkpoint.js';
import { VOCABULARY, weightName, weightsOf } from './parts.js';
import type { Spec } from './spec.js';

export type HeldWeights = Required<Pick<Computation, 'constants' | 'variables'>>;

/** Node, the libraries and a large tokenizer take about this much. */
const PROGRAM_BYTES = 500e6;
const FLOAT_BYTES = 4;

function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

/** The CPU repacks constants for speed, and reads the other weights where they lie. So the caller may release only the constants. */
export function holdWeights(
  { name: device }: Pick<Device, 'name'>,
  weights: Record<string, FloatTensor>,
  available = usableMemory(),
): HeldWeights {
  const withCopy = PROGRAM_BYTES + 2 * bytesIn(weights);
  if ((device === 'cuda' || device === 'tensorflow') && withCopy > available)
    throw new UserError(
      `${device} takes a second copy of the weights in ordinary memory, so it needs about ${gigabytes(withCopy)}. This machine has ${gigabytes(available)}. Use --device webgpu or cpu, or more memory.`,
    );
  if (device !== 'cpu') return { constants: weights, variables: {} };
  const held: Record<keyof HeldWeights, Record<string, FloatTensor>> = { constants: {}, variables: {} };
  let repacked = 0;
  for (const [name, tensor] of Object.entries(weights)) {
    const isTable = name === weightName('tokens', 'weight') || name.startsWith(VOCABULARY);
    const isRepacked = !isTable && repacked + tensor.data.byteLength <= MOST_COPIED_BYTES;
    if (isRepacked) repacked += tensor.data.byteLength;
    held[isRepacked ? 'constants' : 'variables'][name] = tensor;
  }
  return held;
}

export function weightBytes(spec: Spec): number {
  const outputs = spec.head.words?.isTied === false ? spec.vocabulary * spec.width : 0;
  const sizes = weightsOf(spec, { hasPooler: true, classes: [] }).map(({ shape }) => sizeOf(shape));
  return FLOAT_BYTES * (sum(sizes) + outputs);
}

/** The values that one block makes of one text: a few of each width, and three sets of attention scores. */
function blockBytes({ width, feedForward, attention }: Spec, tokens: number): number {
  return FLOAT_BYTES * tokens * (10 * width + 4 * feedForward.width + 3 * attention.heads * tokens);
}

/** Estimates the peak for texts of up to `tokens`. Training adds a gradient and two moments to each weight, and keeps every block's values. */
function memoryNeeded(spec: Spec, tokens: number, isTraining: boolean): number {
  const weights = weightBytes(spec);
  if (isTraining) return PROGRAM_BYTES + 4 * weights + spec.blocks * blockBytes(spec, tokens);
  return PROGRAM_BYTES + weights + Math.min(weights, MOST_COPIED_BYTES) + blockBytes(spec, tokens);
}

/** Refuses work that cannot fit, before any weight is downloaded. */
export function requireMemory(
  { name, spec }: Pick<Checkpoint, 'name' | 'spec'>,
  tokens: number,
  isTraining = false,
  available = usableMemory(),
): void {
  const needed = memoryNeeded(spec, tokens, isTraining);
  if (needed <= available) return;
  const remedy = memoryNeeded(spec, 0, isTraining) < available ? 'Lower --max-tokens' : 'Choose a smaller model';
  throw new UserError(
    `${name} needs about ${gigabytes(needed)} to ${isTraining ? 'train on' : 'read'} texts of ${tokens} tokens, of which its weights take ${gigabytes(weightBytes(spec))} in float32. This machine has ${gigabytes(available)}. ${remedy}, or use more memory.`,
  );
}
