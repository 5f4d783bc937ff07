/** Batches that shrink when a device's memory runs out, or when they are more than WebGPU can dispatch. */
import { errorMessage, UserError } from '../core/errors.js';
import type { Device } from './computation.js';
import { MOST_WORKGROUPS, OversizedDispatch } from './dispatch.js';

const OUT_OF_MEMORY = [
  // ONNX Runtime, CUDA and TensorFlow.
  /out.of.(device.)?memory|failed to allocate|ALLOC_FAILED|bad_alloc|\bOOM\b/i,
  // In WebGPU, a buffer that could not be had is invalid when used, and one that is too large breaks another limit.
  /Invalid Buffer|exceeds the max buffer|larger than the maximum|maxStorageBuffersPerShaderStage|narrowing_error/,
];

/** Passes on any other error, and explains one that no smaller batch could avoid. */
export function requireShrinkable(error: unknown, items: number, { name }: Pick<Device, 'name'>): void {
  const isOversized = error instanceof OversizedDispatch;
  if (!isOversized && !OUT_OF_MEMORY.some((sign) => sign.test(errorMessage(error)))) throw error;
  if (items > 1) return;
  if (isOversized)
    throw new UserError(`${error.message}, even on the smallest batch. Use --device cpu, or lower --max-tokens.`);
  const remedy = `${name === 'cpu' ? 'Free some' : 'Use --device cpu, free some'}, or lower --max-tokens or --sample`;
  throw new UserError(`${name} ran out of memory even on the smallest batch. ${remedy}.`, { cause: error });
}

/** Says what share of a failed batch to try next. A lack of memory does not tell its size, so that halves the batch. */
export function shareToRetry(error: unknown): number {
  return error instanceof OversizedDispatch ? MOST_WORKGROUPS / error.workgroups : 1 / 2;
}

/** Calls `work` on ranges of `count` items, each as large as `tokensEach` tokens. The device remembers what fitted. */
export async function inFittingBatches(
  device: Device,
  count: number,
  tokensEach: number,
  work: (from: number, to: number) => Promise<void>,
): Promise<void> {
  for (let from = 0; from < count; ) {
    const size = Math.min(count - from, Math.max(1, Math.floor(device.batchTokens / tokensEach)));
    try {
      await work(from, from + size);
      from += size;
    } catch (error) {
      requireShrinkable(error, size, device);
      device.batchTokens = size * tokensEach * shareToRetry(error);
    }
  }
}

/** Other work than a network's is sized in tokens too: one holds about as much memory as this many numbers. */
export const NUMBERS_PER_TOKEN = 3072;
