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
