// Extraction of 100 abstracts beside PyTorch at its best batch size.
import { join } from 'node:path';
import { extract, readTexts } from '../dist/index.js';
import { bettiscope, dataFile, here, measure, PYTHON, scratch, THREADS, target, writeJsonLines } from './support.js';

const file = writeJsonLines('texts.jsonl', (await readTexts(dataFile('texts/abstracts.csv'))).slice(0, 100));
// Neither side pays for the download.
await extract({ texts: ['warm up'], out: join(scratch, 'warm') });

const peers = [2, 4, 8].map((batchSize) => {
  const run = measure(PYTHON, [here('peers/extract.py'), file, String(THREADS), String(batchSize)]);
  const { seconds: loop, version } = JSON.parse(run.stdout);
  console.log(
    `PyTorch ${version}, batches of ${batchSize}: ${run.seconds} s, of which ${loop.toFixed(1)} s in its loop`,
  );
  return { whole: run.seconds, loop };
});
const ours = bettiscope('extract', file, '--out', join(scratch, 'run'));
console.log(`Bettiscope: ${ours.seconds} s`);

target('Whole process over PyTorch’s', ours.seconds / Math.min(...peers.map(({ whole }) => whole)), 1);
const overLoop = ours.seconds / Math.min(...peers.map(({ loop }) => loop));
console.log(`Whole process over PyTorch’s loop alone, without its imports and loading: ${overLoop.toPrecision(3)}`);
