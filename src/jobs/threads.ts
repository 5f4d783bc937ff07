import { setImmediate as nextTurn } from 'node:timers/promises';
import fastq from 'fastq';
import { Piscina } from 'piscina';
import { usableMemory } from '../core/machine.js';

/** Returns as many of the wanted threads as half the memory allows, and at least one. */
export function fittingThreads(wanted: number, bytesEach: number): number {
  return Math.max(1, Math.min(wanted, Math.floor(usableMemory() / 2 / bytesEach)));
}

/** Calls a function of the worker module on a free thread. */
export type ThreadCall<Module> = <Name extends keyof Module & string>(
  name: Name,
  task: Module[Name] extends (task: infer Task) => unknown ? Task : never,
) => Promise<Module[Name] extends (task: never) => infer Result ? Awaited<Result> : never>;

/** A new thread must load and optimise its code again, which is most of a small stage. So one waits this long for the next. */
const LINGER_MS = 5000;
/** A waiting thread collects no garbage, so the threads end at once after work that took more memory than this. */
const MOST_LINGERING_BYTES = 250e6;

/** Each thread is a pool of one, so that it can pass from one piece of work to the next. */
const lingering = new Map<Piscina, NodeJS.Timeout>();

function takeThread(): Piscina {
  const [thread, timer] = [...lingering].at(-1) ?? [];
  // The host's own flags, such as --input-type, may be illegal in a worker.
  if (!thread) return new Piscina({ minThreads: 1, maxThreads: 1, execArgv: [] });
  clearTimeout(timer);
  lingering.delete(thread);
  return thread;
}

function keepThread(thread: Piscina): void {
  const end = (): void => {
    lingering.delete(thread);
    void thread.destroy();
  };
  lingering.set(thread, setTimeout(end, LINGER_MS).unref());
}

type Functions = Record<string, (task: unknown) => unknown>;

interface Request {
  name: string;
  task: unknown;
}

/** The task is copied as it is for a worker, so that changing it cannot make a result depend on the number of threads. */
async function runHere(module: URL, { name, task }: Request): Promise<unknown> {
  // Timers and files get their turn between two tasks.
  const [functions] = await Promise.all([import(module.href) as Promise<Functions>, nextTurn()]);
  return functions[name](structuredClone(task));
}

/**
 * Lends `use` up to that many threads to run `module`. They are ended abruptly, so none may call ONNX Runtime.
 * A single thread is the caller's own, which saves starting a worker.
 */
export async function withThreads<Module, Result>(
  module: URL,
  threads: number,
  use: (call: ThreadCall<Module>) => Promise<Result>,
): Promise<Result> {
  const [free, busy, before] = [[] as Piscina[], new Set<Piscina>(), process.memoryUsage.rss()];
  // Ending a thread while it loads a module aborts Node, so only a thread with a task loads it.
  const queue = fastq.promise(async ({ name, task }: Request) => {
    if (threads === 1) return runHere(module, { name, task });
    const thread = free.pop() ?? takeThread();
    busy.add(thread);
    return thread.run(task, { name, filename: module.href }).finally(() => busy.delete(thread) && free.push(thread));
  }, threads);
  try {
    return await use((name, task) => queue.push({ name, task }));
  } finally {
    queue.kill();
    if (process.memoryUsage.rss() - before <= MOST_LINGERING_BYTES)
      for (const thread of free.splice(0)) keepThread(thread);
    await Promise.all([...free, ...busy].map((thread) => thread.destroy()));
  }
}
