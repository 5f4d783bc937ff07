// Small inputs that could cost far more than their size. Each must end quickly, with its result or its refusal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { finetune } from '../dist/index.js';
import { CLI, TINY_BERT } from '../test/support/files.js';
import { familyGigabytes, here, measure, scratch, THREADS, target } from './support.js';

const [MOST_SECONDS, MOST_GIGABYTES] = [3, 0.5];
const costly = (name) => here(`../test/fixtures/cases/costly/${name}`);

for (const [name, status] of [
  ['space-in-last-cell.xlsx', 0],
  ['dictionary-unpacks-to-5GB.parquet', 2],
  ['30-million-rows.parquet', 2],
]) {
  const command = [process.execPath, CLI, 'predict', costly(name), '--model', TINY_BERT];
  const { seconds, gigabytes } = measure('sh', ['-c', `"$@"; test $? = ${status}`, 'sh', ...command]);
  target(`${name}, seconds`, seconds, MOST_SECONDS);
  target(`${name}, GB`, gigabytes, MOST_GIGABYTES);
}

const server = spawn(process.execPath, [CLI, 'serve', '--model', TINY_BERT, '--port', '0', '--json', '--quiet']);
const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
const started = performance.now();
const body = readFileSync(costly('server-many-commas.json'));
const answer = await fetch(`${url}/analyze`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
if (!answer.ok) throw new Error(await answer.text());
target('server-many-commas.json, seconds', (performance.now() - started) / 1000, MOST_SECONDS);
target('server-many-commas.json, GB of both processes', familyGigabytes(server.pid, 'VmHWM'), MOST_GIGABYTES);
server.kill();

const [first, last] = [{}, {}];
const onProgress = ({ task }) => {
  first[task] ??= performance.now();
  last[task] = performance.now();
};
await finetune({
  texts: costly('500-labels.csv'),
  model: TINY_BERT,
  out: join(scratch, 'model'),
  threads: THREADS,
  onProgress,
});
const [training, baselines] = ['train', 'baselines'].map((task) => (last[task] - first[task]) / 1000);
target(
  `500-labels.csv, baselines (${baselines.toFixed(1)} s) over training (${training.toFixed(1)} s)`,
  baselines / training,
  1,
);
