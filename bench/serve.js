// 500 requests from 20 clients, which try again after a 503. `node bench/serve.js MODEL...` serves those models.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from '../dist/core/arrays.js';
import { readTexts } from '../dist/index.js';
import { dataFile, familyGigabytes, here, target } from './support.js';

const [REQUESTS, CLIENTS] = [500, 20];
const flags = process.argv.slice(2).flatMap((model) => ['--model', model]);
const server = spawn(process.execPath, [here('../dist/cli/main.js'), 'serve', ...flags, '--port', '0', '--json'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
const megabytes = () => 1000 * familyGigabytes(server.pid, 'VmRSS');

const waiting = (await readTexts(dataFile('texts/abstracts.csv'))).slice(0, REQUESTS);
const [statuses, memory, healthMs] = [{}, [], []];
async function client() {
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const response = await fetch(`${url}/analyze`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(next),
    });
    await response.json();
    statuses[response.status] = (statuses[response.status] ?? 0) + 1;
    if (response.status !== 503) memory.push(megabytes());
    else await sleep(1000 * Number(response.headers.get('retry-after')), waiting.push(next));
  }
}
const checks = setInterval(async () => {
  const started = performance.now();
  await (await fetch(`${url}/health`)).json();
  healthMs.push(performance.now() - started);
}, 250);
const started = performance.now();
await Promise.all(range(CLIENTS).map(client));
clearInterval(checks);
console.log(`${((performance.now() - started) / 1000).toFixed(1)} s. Statuses:`, statuses);
await sleep(300);
server.kill();

const [early, late] = [memory.slice(100, 200), memory.slice(-100)].map((part) => Math.max(...part));
console.log(`Peak memory: ${early.toFixed(0)} MB in the second hundred, ${late.toFixed(0)} MB in the last`);
target('Late over early memory', late / early, 1.1);
target('Requests without an answer of 200', REQUESTS - statuses[200], 0);
target('Slowest /health, in ms', Math.max(...healthMs), 500);
