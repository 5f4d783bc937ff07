// 20,000 texts against 2,000, through the tests' tiny model: time must be linear, and memory flat.
import { join } from 'node:path';
import { range } from '../dist/core/arrays.js';
import { readTexts } from '../dist/index.js';
import { TINY_BERT } from '../test/support/files.js';
import { bettiscope, dataFile, scratch, target, writeJsonLines } from './support.js';

const abstracts = await readTexts(dataFile('texts/abstracts.csv'));

function textsFile(count) {
  // The number keeps copies from being computed once.
  const texts = range(count).map((row) => ({ ...abstracts[row % abstracts.length], id: row, group: row >> 1 }));
  return writeJsonLines(
    `${count}.jsonl`,
    texts.map((own, row) => ({ ...own, text: `${row} ${own.text}` })),
  );
}

const files = [2000, 20_000].map(textsFile);
const measured = (args) => files.map((file, size) => bettiscope(...args(file, size)));
const reading = ['--model', TINY_BERT, '--max-tokens', 128];
const results = {
  extract: measured((file, size) => ['extract', file, ...reading, '--out', join(scratch, `run-${size}`)]),
  reduce: measured((_, size) => ['reduce', join(scratch, `run-${size}`), '--dims', 5]),
  predict: measured((file, size) => ['predict', file, ...reading, '--out', join(scratch, `labels-${size}.csv`)]),
};
for (const [command, [few, many]] of Object.entries(results)) {
  const [small, large] = [few, many].map(
    ({ seconds, gigabytes }) => `${seconds} s and ${(1000 * gigabytes).toFixed(0)} MB`,
  );
  console.log(`${command}: ${small}, then ${large}`);
  target('  Time', many.seconds / few.seconds, 11);
  target('  Memory', many.gigabytes / few.gigabytes, 1.5);
}
