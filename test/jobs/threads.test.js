import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { threadId } from 'node:worker_threads';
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
      new Set(await withThreads(module, threads, (call) => Promise.all([1, 2, 3, 4].map(() => call('id')))));
    const first = await idsOn(3);
    t.is(first.size, 3);
    const second = [...(await idsOn(2))];
    t.deepEqual(
      second.map((id) => first.has(id)),
      [true, true],
    );
    let spinning;
    const failing = withThreads(module, 2, async (call) => {
      spinning = t.throwsAsync(call('spin'));
      throw new Error('Failed');
    });
    await t.throwsAsync(failing, { message: 'Failed' });
    await spinning;
    t.is([...(await idsOn(3))].filter((id) => first.has(id)).length, 2);
  },
);

test('a single thread is the caller’s own, and works on copies of its tasks, one after another', async (t) => {
  const source = `import { setTimeout as sleep } from 'node:timers/promises';
    import { threadId } from 'node:worker_threads';
    let running = 0;
    export async function spoil(values) {
      const others = running++;
      await sleep(5);
      running--;
      return { threadId, others, length: values.push(0) };
    }`;
  const [module, values] = [pathToFileURL(scratchFile(t, 'worker.mjs', source)), [1, 2]];
  const results = await withThreads(module, 1, (call) => Promise.all([1, 2].map(() => call('spoil', values))));
  t.deepEqual(results, Array(2).fill({ threadId, others: 0, length: 3 }));
  t.deepEqual(values, [1, 2]);
});
