// `intervene` on all layers beside the same passes in PyTorch with hooks: their time, and how far their margins differ.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { maximum, sum } from '../dist/core/arrays.js';
import { extract, openRun } from '../dist/index.js';
import { bettiscope, dataFile, here, measure, PYTHON, scratch, THREADS, target, writeJsonLines } from './support.js';

const MODEL = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
const MAX_TOKENS = 128;

for (const [name, texts, sample, batchSize] of [
  ['60 short reviews', here('../examples/reviews.csv'), 'all', 60],
  ['20 abstracts', dataFile('texts/abstracts.csv'), 20, 5],
]) {
  const { run } = await extract({ texts, sample, model: MODEL, maxTokens: MAX_TOKENS, out: join(scratch, name) });
  const ours = bettiscope('intervene', run, '--json');
  const { answers, classes } = JSON.parse(ours.stdout);
  const rows = Papa.parse(readFileSync(answers, 'utf8').trim(), { header: true }).data;
  const untouched = rows.filter(({ intervention }) => intervention === 'none');
  const design = (await (await openRun(run)).texts()).map(({ text, label }, row) => ({
    text,
    label: Number(label === classes[1].name),
    fold: Number(untouched[row].fold),
  }));
  const peerArguments = [MODEL, writeJsonLines('texts.jsonl', design), THREADS, MAX_TOKENS, batchSize].map(String);
  const peer = measure(PYTHON, [here('peers/intervene.py'), ...peerArguments]);
  const { seconds, gaps } = JSON.parse(peer.stdout);
  const passes = sum(Object.values(seconds));
  console.log(`\n${name}: ${ours.seconds} s; PyTorch ${peer.seconds} s, of which ${passes.toFixed(1)} s in its passes`);
  target('Our whole process over PyTorch’s passes alone', ours.seconds / passes, 0.7);

  const differences = rows.flatMap(({ layer, intervention, margin }, at) => {
    const text = at % untouched.length;
    const gap = ['steered', 'erased'].includes(intervention) ? gaps[`${layer}/${intervention}`]?.[text] : undefined;
    return gap === undefined ? [] : [Math.abs((untouched[text].predicted === 'NEGATIVE' ? gap : -gap) - margin)];
  });
  target(`The largest difference in ${differences.length} steered and erased margins`, maximum(differences), 1e-3);
}
