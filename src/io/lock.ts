/** A lock file that names its holder, so that a lock left by a killed process is taken over at once. */
import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { errorCode } from '../core/errors.js';

export type LockAttempt = { release: () => Promise<void> } | { holder: string };

/** A holder signs its file just after creating it. A file that stays unsigned for longer is abandoned. */
const SIGNING_MS = 5000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

async function liveHolder(path: string): Promise<string | undefined> {
  const [signature, { mtimeMs }] = await Promise.all([readFile(path, 'utf8'), stat(path)]);
  const [, pid, host] = /^process (\d+) on (.*)$/.exec(signature) ?? [];
  if (pid === undefined) return Date.now() - mtimeMs < SIGNING_MS ? 'another process' : undefined;
  if (host !== hostname()) return signature;
  // A restarted container gives out the same process id again.
  if (Number(pid) === process.pid) return mtimeMs >= performance.timeOrigin - 10 ? signature : undefined;
  return isRunning(Number(pid)) ? signature : undefined;
}

export async function tryLock(path: string): Promise<LockAttempt> {
  const release = (): Promise<void> => rm(path, { force: true });
  for (;;) {
    try {
      await writeFile(path, `process ${process.pid} on ${hostname()}`, { flag: 'wx' });
      return { release };
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
    try {
      const holder = await liveHolder(path);
      if (holder) return { holder };
      await release();
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }
}
