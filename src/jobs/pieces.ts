/** Long work as keyed pieces. Each is saved whole when done, so an interrupted job redoes only those in flight. */
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { range, sum } from '../core/arrays.js';
import { falseIfUserError } from '../core/errors.js';
import { VERSION } from '../core/package.js';
import { note, type ProgressListener } from '../core/progress.js';
import type { HostTensor } from '../core/tensor.js';
import { readJson, sha256OfJson, writeAtomically } from '../io/files.js';
import { indexSafetensors, readTensors, writeSafetensors } from '../io/safetensors.js';
import { PartDone, type Shard, shardName, shareOf } from './shard.js';

export type PieceResult = Record<string, HostTensor>;

interface PieceFormat {
  extension: string;
  write(path: string, result: never): Promise<void>;
  /** Throws a `UserError` if the file is missing or damaged. */
  check(path: string): Promise<unknown>;
  read(path: string): Promise<unknown>;
}

const readAnyJson = (path: string): Promise<unknown> => readJson(path, z.unknown(), 'Run the command again.');

const FORMATS: Record<'tensors' | 'json', PieceFormat> = {
  tensors: {
    extension: 'safetensors',
    write: writeSafetensors,
    check: indexSafetensors,
    read: async (path) => readTensors(await indexSafetensors(path)),
  },
  json: {
    extension: 'json',
    write: (path, result) => writeAtomically(path, JSON.stringify(result)),
    check: readAnyJson,
    read: readAnyJson,
  },
};

export interface Job<Piece, Result = PieceResult> {
  name: string;
  /** Holds all that a result depends on besides its piece. Other settings never reuse that result. */
  settings: unknown;
  /** A piece must be plain data, since it goes into the key. */
  pieces: readonly Piece[];
  /** A result is a `PieceResult` unless this says otherwise. */
  format?: keyof typeof FORMATS;
  /** `sizeOf` measures a piece in this unit, for the progress bar. Without it, each piece is one. */
  unit: 'tokens' | 'texts' | 'layers' | 'steps';
  sizeOf?(piece: Piece): number;
  /** Without this, the pieces are computed one at a time. */
  concurrency?: number;
  /** Is called with the pieces that are left, if there are any, before the work starts. */
  announce?(pending: readonly Piece[]): Promise<void>;
  /** A long piece can `advance` the progress bar as it goes. */
  compute(piece: Piece, advance: (amount: number) => void): Promise<Result>;
}

export interface PieceStore {
  /** The pieces are kept in this folder. */
  pieces: string;
  /** With this, a job computes only its share and then ends in `PartDone`. */
  shard?: Shard;
}

/** Reads a finished piece from disk. Results are not held in memory, so that memory stays flat. */
export type PieceReader<Piece, Result = PieceResult> = (piece: Piece) => Promise<Result>;

async function computePending<Piece, Result>(
  job: Job<Piece, Result>,
  pending: Piece[],
  keep: (piece: Piece, result: Result) => unknown,
  listener: ProgressListener,
): Promise<void> {
  const { sizeOf = () => 1, concurrency = 1 } = job;
  const total = sum(job.pieces.map(sizeOf));
  let done = total - sum(pending.map(sizeOf));
  const report = (more: number): void => {
    done += more;
    listener({ kind: 'progress', task: job.name, unit: job.unit, done, total });
  };
  const computeOne = async (piece: Piece): Promise<void> => {
    let left = sizeOf(piece);
    const result = await job.compute(piece, (amount) => {
      // The last unit waits until the piece is kept.
      const step = Math.min(amount, left - 1);
      left -= step;
      report(step);
    });
    await keep(piece, result);
    report(left);
  };
  const work = async (): Promise<void> => {
    try {
      for (let piece = pending.shift(); piece !== undefined; piece = pending.shift()) await computeOne(piece);
    } finally {
      pending.length = 0;
    }
  };
  if (pending.length > 0) await job.announce?.(pending);
  report(0);
  // After a failure, the pieces in flight are still saved before it is passed on.
  for (const outcome of await Promise.allSettled(range(concurrency).map(work))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}

/** Computes the pieces that the store does not have yet. */
export async function runJob<Piece, Result = PieceResult>(
  whole: Job<Piece, Result>,
  { pieces: folder, shard }: PieceStore,
  listener: ProgressListener,
): Promise<PieceReader<Piece, Result>> {
  const job = shard ? { ...whole, pieces: shareOf(whole.pieces, shard) } : whole;
  const format = FORMATS[job.format ?? 'tensors'];
  const pathOf = (piece: Piece): string =>
    join(folder, `bettiscope-${sha256OfJson([VERSION, job.settings, piece]).slice(0, 32)}.${format.extension}`);
  const pending: Piece[] = [];
  const isSaved = (piece: Piece): Promise<boolean> => format.check(pathOf(piece)).then(() => true, falseIfUserError);
  for (const piece of job.pieces) if (!(await isSaved(piece))) pending.push(piece);
  const saved = job.pieces.length - pending.length;
  if (saved > 0) note(listener, `Resuming ${job.name}: ${saved} of ${job.pieces.length} pieces are done.`);
  const keep = async (piece: Piece, result: Result): Promise<void> => {
    // Shards of different counts may be at the same piece.
    const own = shard ? `${pathOf(piece)}.${shardName(shard)}` : pathOf(piece);
    await format.write(own, result as never);
    if (shard) await rename(own, pathOf(piece));
  };
  await computePending(job, pending, keep, listener);
  if (shard) throw new PartDone();
  return (piece) => format.read(pathOf(piece)) as Promise<Result>;
}

/** Returns the results of all the pieces, in memory. Without a store to keep them in, the job does not resume. */
export async function resultsOf<Piece, Result>(
  job: Job<Piece, Result>,
  store: PieceStore | undefined,
  listener: ProgressListener,
): Promise<Result[]> {
  const results = new Map<Piece, Result>();
  if (store === undefined) {
    await computePending(job, [...job.pieces], (piece, result) => results.set(piece, result), listener);
  } else {
    const read = await runJob(job, store, listener);
    for (const piece of job.pieces) results.set(piece, await read(piece));
  }
  return job.pieces.map((piece) => results.get(piece) as Result);
}
