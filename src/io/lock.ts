/**
 * A lock file that names its holder, so that one left by a killed process is taken over at once. A process on another
 * machine cannot be asked, so holders also touch the file now and then.
 */

import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorCode, UserError } from '../core/errors.js';
import { atPath, removeIfEmpty } from './files.js';

export type LockAttempt = { release: () => Promise<void> } | { holder: string };

/** A holder signs its file just after creating it. A file that stays unsigned for longer is abandoned. */
const SIGNING_MS = 5000;
const HEARTBEAT_MS = 5000;

function jobMark(name: string | undefined): string {
  return name ? ` in the job ${name}` : '';
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

async function signedHolder(path: string, silenceMs: number): Promise<string | undefined> {
  const [signature, { mtimeMs }] = await Promise.all([readFile(path, 'utf8'), stat(path)]);
  const [, pid, host] = /^process (\d+) on (\S*)/.exec(signature) ?? [];
  if (pid === undefined) return Date.now() - mtimeMs < SIGNING_MS ? 'another process' : undefined;
  if (host !== hostname()) return Date.now() - mtimeMs < silenceMs ? signature : undefined;
  // A restarted container gives out the same process id again.
  if (Number(pid) === process.pid) return mtimeMs >= performance.timeOrigin - 10 ? signature : undefined;
  return isRunning(Number(pid)) ? signature : undefined;
}

function liveHolder(path: string, silenceMs: number): Promise<string | undefined> {
  return signedHolder(path, silenceMs).catch((error) =>
    errorCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
}

function hold(path: string): LockAttempt {
  const touch = (): Promise<void> => utimes(path, new Date(), new Date()).catch(() => {});
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  return {
    release() {
      clearInterval(heartbeat);
      return rm(path, { force: true });
    },
  };
}

/** A holder on another machine counts as dead after `silenceMs` without a touch. */
export async function tryLock(path: string, silenceMs: number): Promise<LockAttempt> {
  for (;;) {
    try {
      await writeFile(path, `process ${process.pid} on ${hostname()}${jobMark(process.env.SLURM_JOB_NAME)}`, {
        flag: 'wx',
      });
      return hold(path);
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
    const holder = await liveHolder(path, silenceMs);
    if (holder) return { holder };
    // Of two who find the lock abandoned, the slower would otherwise remove the other's new one.
    const takeover = await tryLock(`${path}.takeover`, silenceMs);
    if ('holder' in takeover) return takeover;
    try {
      if (existsSync(path) && !(await liveHolder(path, silenceMs))) await rm(path, { force: true });
    } finally {
      await takeover.release();
    }
  }
}

const LOCK_NAME = 'bettiscope.lock';

/** Work on a folder can keep its process from touching the lock for minutes. */
const FOLDER_SILENCE_MS = 10 * 60_000;

export function isLockName(name: string): boolean {
  return name.startsWith(LOCK_NAME);
}

async function locksIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter(isLockName).map((name) => join(folder, name));
}

function inUse(folder: string, holder: string, path: string): UserError {
  return new UserError(`${folder} is in use by ${holder}. Wait for it; if it has died, delete ${path}.`);
}

/** Each side first takes its own lock and then looks for the other's, so they never both go on. */
async function requireNoRival(folder: string, isShared: boolean): Promise<void> {
  const shared = (await locksIn(folder)).filter((path) => path.endsWith('.shared'));
  for (const path of isShared ? [join(folder, LOCK_NAME)] : shared) {
    const holder = await liveHolder(path, FOLDER_SILENCE_MS);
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
  use: () => Promise<Result>,
  sharedAs?: string,
): Promise<Result> {
  const path = join(folder, sharedAs ? `${LOCK_NAME}.${sharedAs}.shared` : LOCK_NAME);
  const wasCreated = await atPath(folder, () => mkdir(folder, { recursive: true }));
  const lock = await atPath(folder, () => tryLock(path, FOLDER_SILENCE_MS));
  if ('holder' in lock) throw inUse(folder, lock.holder, path);
  try {
    await requireNoRival(folder, sharedAs !== undefined);
    return await use();
  } finally {
    await lock.release();
    if (wasCreated) await removeIfEmpty(folder);
  }
}

/** For a scheduler's job that is known to have ended, on whatever machine. */
export async function releaseLocksOfJob(folder: string, name: string): Promise<void> {
  for (const path of await locksIn(folder)) {
    if ((await readFile(path, 'utf8').catch(() => '')).endsWith(jobMark(name))) await rm(path, { force: true });
  }
}
