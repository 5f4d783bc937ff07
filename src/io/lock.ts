/**
 * A lock file that names its holder, who touches it every second. One that has fallen silent is taken over, whatever
 * process it names, since process ids are given out again. So is one whose process is known to have ended.
 * `proper-lockfile` beats from the main thread, so it loses a busy holder's lock, and waits out a killed one's.
 */
import { existsSync } from 'node:fs';
import { type FileHandle, open, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { Worker } from 'node:worker_threads';
import { errorCode } from '../core/errors.js';

export interface Lock {
  /** Turns false once another process has taken it over, as happens while its holder is suspended. */
  isHeld(): Promise<boolean>;
  release(): Promise<void>;
}

export type LockAttempt = Lock | { holder: string };

/** A holder signs its file just after creating it. A file that stays empty for longer is abandoned. */
const SIGNING_MS = 5000;
/** The heartbeat has its own thread, since work can block the main one for minutes. A missed beat is no failure. */
const HEARTBEAT = `
  const { workerData } = require('node:worker_threads');
  setInterval(() => {
    try {
      require('node:fs').futimesSync(workerData, new Date(), new Date());
    } catch {}
  }, 1000);`;

/** A process in a Slurm job ends its signature with this. */
export function jobMark(name: string | undefined): string {
  return name ? ` in the job ${name}` : '';
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

async function signedHolder(file: FileHandle, silenceMs: number): Promise<string | undefined> {
  const [signature, { mtimeMs }] = await Promise.all([file.readFile('utf8'), file.stat()]);
  const silence = Date.now() - mtimeMs;
  const [, pid, host] = /^process (\d+) on (\S*)/.exec(signature) ?? [];
  // A file that is no lock of ours is never removed.
  if (pid === undefined) return signature !== '' || silence < SIGNING_MS ? 'another process' : undefined;
  if (silence >= silenceMs) return undefined;
  if (host !== hostname()) return signature;
  // A restarted container gives out the same process id again.
  if (Number(pid) === process.pid) return mtimeMs >= Date.now() - 1000 * process.uptime() - 10 ? signature : undefined;
  return isRunning(Number(pid)) ? signature : undefined;
}

/** Says who holds the lock, if anyone has touched it in the last `silenceMs`. */
export async function liveHolder(path: string, silenceMs: number): Promise<string | undefined> {
  try {
    // Opening the file makes a network file system ask its server for the time of the last touch.
    const file = await open(path);
    return await signedHolder(file, silenceMs).finally(() => file.close());
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    return undefined;
  }
}

async function hold(path: string, file: FileHandle): Promise<Lock> {
  await file.writeFile(`process ${process.pid} on ${hostname()}${jobMark(process.env.SLURM_JOB_NAME)}`);
  // While the file is open, no successor can have its number.
  const { ino } = await file.stat({ bigint: true });
  const isHeld = async (): Promise<boolean> => (await stat(path, { bigint: true }).catch(() => undefined))?.ino === ino;
  const heartbeat = new Worker(HEARTBEAT, { eval: true, execArgv: [], workerData: file.fd });
  heartbeat.unref();
  return {
    isHeld,
    async release() {
      await heartbeat.terminate();
      const wasHeld = await isHeld();
      await file.close();
      if (wasHeld) await rm(path, { force: true });
    },
  };
}

async function removeAbandoned(path: string, silenceMs: number): Promise<void> {
  if (existsSync(path) && !(await liveHolder(path, silenceMs))) await rm(path, { force: true });
}

/** A holder counts as dead after `silenceMs` without a touch. */
export async function tryLock(path: string, silenceMs: number): Promise<LockAttempt> {
  const takeoverPath = `${path}.takeover`;
  for (;;) {
    const file = await open(path, 'wx').catch((error) =>
      errorCode(error) === 'EEXIST' ? undefined : Promise.reject(error),
    );
    if (file) {
      const lock = await hold(path, file);
      // A process that was killed at the end of a takeover leaves this file, and no other.
      await removeAbandoned(takeoverPath, silenceMs);
      return lock;
    }
    const holder = await liveHolder(path, silenceMs);
    if (holder) return { holder };
    // Of two who find the lock abandoned, the slower would otherwise remove the other's new one.
    const takeover = await tryLock(takeoverPath, silenceMs);
    if ('holder' in takeover) return takeover;
    await removeAbandoned(path, silenceMs).finally(takeover.release);
  }
}
