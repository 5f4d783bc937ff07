// Runs command lines in turn in one process, which loads and optimises its code only once. A test of the process itself,
// such as of its input, its signals or --help, needs `bettiscope` from files.js.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { NODE_FLAGS } from './node-flags.js';

let child;
let last = Promise.resolve();

async function ask(request) {
  child ??= fork(new URL('warm-cli-process.js', import.meta.url), {
    execArgv: NODE_FLAGS,
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const [own, answered] = [child, new AbortController()];
  own.ref();
  own.channel.ref();
  own.send(request);
  const died = async () => {
    const [status, signal] = await once(own, 'exit', answered);
    child = undefined;
    throw new Error(`bettiscope ${request.args.join(' ')} ended its process with ${status ?? signal}`);
  };
  try {
    return (await Promise.race([once(own, 'message', answered), died()]))[0];
  } finally {
    answered.abort();
    own.unref();
    own.channel?.unref();
  }
}

/** Gives the status and the output of a command line. It never reaches the hub unless the test allows it. */
export function runCli(args, { cwd = process.cwd(), env } = {}) {
  const request = { args: args.map(String), cwd, env: { ...process.env, HF_HUB_OFFLINE: '1', ...env } };
  const result = last.then(() => ask(request));
  last = result.catch(() => {});
  return result;
}
