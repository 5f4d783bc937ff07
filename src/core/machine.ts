import { totalmem } from 'node:os';

/** In bytes: the machine's, or the container's if that is less. */
export function usableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}
