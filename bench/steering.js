// Steering along a ring, with its test, beside the same passes in PyTorch with hooks.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { extract, openRun } from '../dist/index.js';
import { bettiscope, here, measure, PYTHON, scratch, THREADS, target, writeJsonLines } from './support.js';

for (const [model, file] of [
  ['openai-community/gpt2', 'next-month.csv'],
  ['google-bert/bert-base-uncased', 'next-month-masked.csv'],
]) {
  const { run } = await extract({
    texts: here(`../examples/${file}`),
    model,
    spanColumn: 'month',
    out: join(scratch, file),
  });
  const ours = bettiscope('intervene', run, '--cycle-column', 'month', '--sample', '36', '--orders', '19', '--json');
  const { answers, orders, dial } = JSON.parse(ours.stdout);
  const steered = new Set(Papa.parse(readFileSync(answers, 'utf8').trim(), { header: true }).data.map(({ id }) => id));
  const texts = (await (await openRun(run)).texts()).map(({ id, text, span }) => ({
    text,
    span,
    steered: steered.has(id),
  }));
  const counts = [THREADS, orders.count, orders.texts, dial.layers['00'].length].map(String);
  const passes = Number(
    measure(PYTHON, [here('peers/steering.py'), model, writeJsonLines('texts.jsonl', texts), ...counts]).stdout,
  );
  console.log(`\n${model}: ${ours.seconds} s; PyTorch's passes ${passes.toFixed(1)} s`);
  target('Our whole process over PyTorch’s passes alone', ours.seconds / passes, 0.5);
}
