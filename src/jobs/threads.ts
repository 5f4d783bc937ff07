import { Piscina } from 'piscina';

/** Calls a function of the worker module on a free thread. */
export type ThreadCall<Module> = <Name extends keyof Module & string>(
  name: Name,
  task: Module[Name] extends (task: infer Task) => unknown ? Task : never,
) => Promise<Module[Name] extends (task: never) => infer Result ? Awaited<Result> : never>;

/** Lends `use` a pool of threads that run `module`, and closes the pool afterwards. */
export async function withThreads<Module, Result>(
  module: URL,
  threads: number,
  use: (call: ThreadCall<Module>) => Promise<Result>,
): Promise<Result> {
  // The host's own flags, such as --input-type, may be illegal in a worker.
  const pool = new Piscina({ filename: module.href, minThreads: threads, maxThreads: threads, execArgv: [] });
  try {
    return await use((name, task) => pool.run(task, { name }));
  } finally {
    await pool.destroy();
  }
}
