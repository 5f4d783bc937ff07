/** The ways in which a process may do only a part of a run's work. One that leaves work undone ends with `Stopped`. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256OfJson, writeAtomically } from '../../io/files.js';
import { PartDone, type Shard, shardName } from '../../jobs/shard.js';

/** A stage, and a hash of its input and settings. */
export interface Pending {
  stage: string;
  key: string;
}

export type PartialWork =
  /** A shard computes its share of the first unfinished stage's pieces. */
  (
    | { kind: 'shard'; shard: Shard }
    /** A merging job does all that comes before a stage, or all if none is named. */
    | { kind: 'until'; stage?: string }
    /** A survey only finds out what is left to do. */
    | { kind: 'survey' }
  ) & {
    /** What was to do when a job was submitted. */
    submitted?: Pending;
  };

/** The stage at which a part ended. */
export class Stopped extends PartDone implements Pending {
  constructor(
    readonly run: string,
    readonly stage: string,
    private readonly pieces: string,
    readonly key: string,
  ) {
    super(`${run} has not finished ${stage}.`);
  }

  /** Whether this shard has done its share, with these settings and on this device. */
  has(shard: Shard, device: string): boolean {
    return existsSync(this.markOf(shard, device));
  }

  mark(shard: Shard, device: string): Promise<void> {
    return writeAtomically(this.markOf(shard, device), '');
  }

  private markOf(shard: Shard, device: string): string {
    return join(
      this.pieces,
      `bettiscope-${sha256OfJson([this.key, device, shard]).slice(0, 32)}.${shardName(shard)}.done`,
    );
  }
}
