/** One writer for a folder at a time, or any number of shards. */
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../core/errors.js';
import { atPath, removeIfEmpty } from '../io/files.js';
import { jobMark, type Lock, type LockAttempt, liveHolder, tryLock } from '../io/lock.js';

const LOCK_NAME = 'bettiscope.lock';
/** This much silence allows for a slow network file system, and for clocks that differ a little. */
const SILENCE_MS = 60_000;
/** A lock of this process's own Slurm job is most likely from before the job was requeued. */
const OWN_JOB_SILENCE_MS = 10_000;

async function locksIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => name.startsWith(LOCK_NAME)).map((name) => join(folder, name));
}

function inUse(folder: string, holder: string, path: string): UserError {
  return new UserError(
    `${folder} is in use by ${holder}. Wait for it to end. If it has died, try again in a minute, or delete ${path}.`,
  );
}

/** No one is there to start a requeued task again, so it waits to see whether its predecessor's heartbeat has stopped. */
async function takeLock(path: string): Promise<LockAttempt> {
  const [attempt, job] = [await tryLock(path, SILENCE_MS), process.env.SLURM_JOB_NAME];
  if (!('holder' in attempt) || !job || !attempt.holder.endsWith(jobMark(job))) return attempt;
  const deadline = Date.now() + OWN_JOB_SILENCE_MS;
  while (Date.now() <= deadline && (await liveHolder(path, OWN_JOB_SILENCE_MS))) await sleep(250);
  return tryLock(path, OWN_JOB_SILENCE_MS);
}

/** Each side first takes its own lock and then looks for the other's, so they never both go on. */
async function requireNoRival(folder: string, isShared: boolean): Promise<void> {
  const shared = (await locksIn(folder)).filter((path) => path.endsWith('.shared'));
  for (const path of isShared ? [join(folder, LOCK_NAME)] : shared) {
    const holder = await liveHolder(path, SILENCE_MS);
    if (holder) throw inUse(folder, holder, path);
    if (!isShared) await rm(path, { force: true });
  }
}

/**
 * Creates a folder if need be, and locks it while `use` works. A new folder that stays empty is removed. Holders with
 * different `sharedAs` names may work side by side, but not beside one without.
 */
export async function withLockedFolder<Result>(
  folder: string,
  use: (lock: Lock) => Promise<Result>,
  sharedAs?: string,
): Promise<Result> {
  const path = join(folder, sharedAs ? `${LOCK_NAME}.${sharedAs}.shared` : LOCK_NAME);
  const wasCreated = await atPath(folder, () => mkdir(folder, { recursive: true }));
  const lock = await atPath(folder, () => takeLock(path));
  if ('holder' in lock) throw inUse(folder, lock.holder, path);
  try {
    await requireNoRival(folder, sharedAs !== undefined);
    return await use(lock);
  } finally {
    await lock.release();
    if (wasCreated) await removeIfEmpty(folder);
  }
}

/** Removes the locks of a scheduler's job that is known to have ended, on whatever machine. */
export async function releaseLocksOfJob(folder: string, name: string): Promise<void> {
  for (const path of await locksIn(folder)) {
    if ((await readFile(path, 'utf8').catch(() => '')).endsWith(jobMark(name))) await rm(path, { force: true });
  }
}
