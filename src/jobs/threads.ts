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

/** Lends `use` a pool of threads that run `module`. They are ended abruptly, so none may call ONNX Runtime. */
export function withThreads<Module, Result>(
  module: URL,
  threads: number,
  use: (call: ThreadCall<Module>) => Promise<Result>,
): Promise<Result> {
  // The host's own flags, such as --input-type, may be illegal in a worker.
  const pool = new Piscina({ minThreads: threads, maxThreads: threads, execArgv: [] });
  // Ending a thread while it loads a module aborts Node, so only a thread with a task loads it.
  return use((name, task) => pool.run(task, { name, filename: module.href })).finally(() => pool.destroy());
}
