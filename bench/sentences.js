// All settings of `sentences`, against embedding the same sentences once with Transformers.js's own pipeline.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bettiscope, dataFile, here, measure, scratch, THREADS, target, writeJsonLines } from './support.js';

function run(name) {
  const { stdout, seconds } = bettiscope(
    'sentences',
    dataFile(`texts/${name}`),
    '--out',
    join(scratch, name),
    '--json',
  );
  const { results, bars } = JSON.parse(stdout);
  const isPlain = ({ embedding, smoothed }) => embedding === 'sbert' && !smoothed;
  for (const { classifier, dimension, accuracy } of results.filter(isPlain))
    console.log(`  ${classifier} ${dimension}: ${accuracy.toFixed(3)}`);
  const { accuracy } = results.find(
    (result) => isPlain(result) && result.dimension === 0 && result.classifier === 'logistic',
  );
  return { seconds, accuracy, bars: bars.filter(isPlain) };
}

const given = run('abstracts-sentences.jsonl');
target('SBERT H0, the authors’ sentences', given.accuracy, 1, 0.74);
const PUBLISHED = { ai: [7.861, 0.814, 0.032], human: [7.555, 1.086, 0.053] };
for (const { label, dimension, total } of given.bars)
  target(
    `H${dimension} bars of ${label} over 1,000, minus the reference`,
    total / 1000 - PUBLISHED[label][dimension],
    0.01,
    -0.01,
  );

const texts = readFileSync(dataFile('texts/abstracts-sentences.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).sentences);
const used = writeJsonLines('sentences.jsonl', texts.filter(({ length }) => length >= 5).flat());
const peer = measure(process.execPath, [here('peers/embed.js'), used, String(THREADS)]);
console.log(`sentences: ${given.seconds} s. Embedding once: ${peer.seconds} s`);
target('All settings over embedding once', given.seconds / peer.seconds, 1.5);
target('SBERT H0, our own splitter', run('abstracts.csv').accuracy, 1, 0.73);
