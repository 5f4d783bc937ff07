import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { withThreads } from '../../dist/jobs/threads.js';
import { scratchFile } from '../support/files.js';

test('a thread without a task loads no module, so ending it cannot interrupt that', async (t) => {
  const log = scratchFile(t, 'loads.txt', '');
  const source = `import { appendFileSync } from 'node:fs';
    appendFileSync(${JSON.stringify(log)}, 'x');
    export const twice = (value) => 2 * value;`;
  const work = async (call) => {
    await sleep(500);
    return call('twice', 21);
  };
  t.is(await withThreads(pathToFileURL(scratchFile(t, 'worker.mjs', source)), 3, work), 42);
  t.is(readFileSync(log, 'utf8'), 'x');
});

test.serial(
  'later work takes over the threads, keeps to its own number of them, and stops when it fails',
  async (t) => {
    const source = `import { threadId } from 'node:worker_threads';
    export const id = () => threadId;
    export const spin = () => { for (;;); };`;
    const module = pathToFileURL(scratchFile(t, 'worker.mjs', source));
    const idsOn = async (threads) =>
      new Set(await withThreads(module, threads, (call) => Promise.all([1, 2, 3].map(() => call('id')))));
    const first = await idsOn(2);
    t.is(first.size, 2);
    const [only, ...others] = await idsOn(1);
    t.deepEqual([first.has(only), others], [true, []]);
    let spinning;
    const failing = withThreads(module, 1, async (call) => {
      spinning = t.throwsAsync(call('spin'));
      throw new Error('Failed');
    });
    await t.throwsAsync(failing, { message: 'Failed' });
    await spinning;
    t.false((await idsOn(2)).has(only));
  },
);
