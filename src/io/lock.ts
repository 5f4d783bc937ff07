/**
 * A lock file that names its holder, so that one left by a killed process is taken over at once. A process on another
 * machine cannot be asked, so holders also touch the file now and then.
 */

import { mkdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorCode, UserError } from '../core/errors.js';
import { atPath, removeIfEmpty } from './files.js';

export type LockAttempt = { release: () => Promise<void> } | { holder: string };

/** A holder signs its file just after creating it. A file that stays unsigned for longer is abandoned. */
const SIGNING_MS = 5000;
const HEARTBEAT_MS = 5000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

async function liveHolder(path: string, silenceMs: number): Promise<string | undefined> {
  const [signature, { mtimeMs }] = await Promise.all([readFile(path, 'utf8'), stat(path)]);
  const [, pid, host] = /^process (\d+) on (.*)$/.exec(signature) ?? [];
  if (pid === undefined) return Date.now() - mtimeMs < SIGNING_MS ? 'another process' : undefined;
  if (host !== hostname()) return Date.now() - mtimeMs < silenceMs ? signature : undefined;
  // A restarted container gives out the same process id again.
  if (Number(pid) === process.pid) return mtimeMs >= performance.timeOrigin - 10 ? signature : undefined;
  return isRunning(Number(pid)) ? signature : undefined;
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
      await writeFile(path, `process ${process.pid} on ${hostname()}`, { flag: 'wx' });
      return hold(path);
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
    try {
      const holder = await liveHolder(path, silenceMs);
      if (holder) return { holder };
      await rm(path, { force: true });
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }
}

export const LOCK_NAME = 'bettiscope.lock';

/** Work on a folder can keep its process from touching the lock for minutes. */
const FOLDER_SILENCE_MS = 10 * 60_000;

/** Creates a folder if need be, and locks it while `use` works. A new folder that stays empty is removed. */
export async function withLockedFolder<Result>(folder: string, use: () => Promise<Result>): Promise<Result> {
  const path = join(folder, LOCK_NAME);
  const wasCreated = await atPath(folder, () => mkdir(folder, { recursive: true }));
  const lock = await atPath(folder, () => tryLock(path, FOLDER_SILENCE_MS));
  if ('holder' in lock)
    throw new UserError(`${folder} is in use by ${lock.holder}. Wait for it; if it has died, delete ${path}.`);
  try {
    return await use();
  } finally {
    await lock.release();
    if (wasCreated) await removeIfEmpty(folder);
  }
}
