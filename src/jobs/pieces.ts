/** Long work as keyed pieces. Each is saved whole when done, so an interrupted job redoes only those in flight. */
import { join } from 'node:path';
import { range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import type { HostTensor } from '../core/tensor.js';
import { VERSION } from '../core/version.js';
import { sha256OfJson } from '../io/files.js';
import { indexSafetensors, readTensors, writeSafetensors } from '../io/safetensors.js';

export type PieceResult = Record<string, HostTensor>;

export interface Job<Piece> {
  name: string;
  /** Everything besides the piece itself that its result depends on. Other settings never reuse it. */
  settings: unknown;
  /** Plain data, as it goes into the key. */
  pieces: readonly Piece[];
  /** How much of the job a piece is, in the unit of the progress bar. */
  unit: 'tokens' | 'layers';
  sizeOf(piece: Piece): number;
  /** How many pieces may be computed at a time. */
  concurrency: number;
  compute(piece: Piece): Promise<PieceResult>;
}

/** Reads a finished piece from disk. Results are not held in memory, so that memory stays flat. */
export type PieceReader<Piece> = (piece: Piece) => Promise<PieceResult>;

async function isSaved(path: string): Promise<boolean> {
  try {
    await indexSafetensors(path);
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** Computes the pieces that `folder` does not have yet. */
export async function runJob<Piece>(
  job: Job<Piece>,
  folder: string,
  listener: ProgressListener,
): Promise<PieceReader<Piece>> {
  const pathOf = (piece: Piece): string =>
    join(folder, `${sha256OfJson([VERSION, job.settings, piece]).slice(0, 32)}.safetensors`);
  const pending: Piece[] = [];
  for (const piece of job.pieces) if (!(await isSaved(pathOf(piece)))) pending.push(piece);
  const saved = job.pieces.length - pending.length;
  if (saved > 0) note(listener, `Resuming ${job.name}: ${saved} of ${job.pieces.length} pieces are done.`);

  const total = sum(job.pieces.map(job.sizeOf));
  let done = total - sum(pending.map(job.sizeOf));
  const report = (): void => listener({ kind: 'progress', task: job.name, unit: job.unit, done, total });
  const work = async (): Promise<void> => {
    try {
      for (let piece = pending.shift(); piece !== undefined; piece = pending.shift()) {
        await writeSafetensors(pathOf(piece), await job.compute(piece));
        done += job.sizeOf(piece);
        report();
      }
    } finally {
      pending.length = 0;
    }
  };
  report();
  // After a failure, the pieces in flight are still saved before it is passed on.
  for (const outcome of await Promise.allSettled(range(job.concurrency).map(work))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
  return async (piece) => readTensors(await indexSafetensors(pathOf(piece)));
}
