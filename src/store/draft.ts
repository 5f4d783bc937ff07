/** Work in progress. Its files are known by their names, so that a user's files beside them are never taken for them. */
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PARTIAL, removeIfEmpty } from '../io/files.js';

const STAGED = '.bettiscope-staged';
/** A piece is named by a hash of all that decides it, and so is the mark of a finished shard. */
const PIECE = /^bettiscope-[\da-f]{32}\./;

/** Gives the path at which to write a file of the results, such as `figures/probe.svg`. */
export type Output = (name: string) => string;

/** Where a job works. */
export interface Workspace {
  /** The folder that keeps its pieces across interruptions. */
  pieces: string;
  /** What is written there joins the results once all of it is whole. */
  output: Output;
  /** Identifies the settings of this work and of all that it builds on. */
  lineage: unknown;
}

export function stagedPath(folder: string, name: string): string {
  return join(folder, encodeURIComponent(name) + STAGED);
}

/** New results that wait in a folder of work in progress. */
export class Draft {
  readonly names = new Set<string>();

  constructor(readonly folder: string) {}

  readonly output: Output = (name) => {
    this.names.add(name);
    return stagedPath(this.folder, name);
  };
}

export function isWork(name: string): boolean {
  return PIECE.test(name) || name.endsWith(STAGED) || name.endsWith(PARTIAL);
}

/** Deletes the pieces and drafts in a folder, and then the folder if they were all that it held. */
export async function clearWork(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (isWork(entry.name) && entry.isFile()) await rm(join(folder, entry.name), { force: true });
  }
  await removeIfEmpty(folder);
}
