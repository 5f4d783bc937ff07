// The boosting machine beside InterpretML's, on the same features and split, within each set and across the two.
// `node bench/detector.js [ABSTRACTS.csv ESSAYS.csv]` takes tables that `features` wrote, or else makes them.
// SEED seeds both machines, but not the split.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { detectorSchema } from '../dist/commands/train-detector/options.js';
import { matrixFromRows } from '../dist/core/matrix.js';
import { splitItems } from '../dist/data/split.js';
import { fitBoostedModel } from '../dist/stats/boosting/fit.js';
import { logOdds } from '../dist/stats/boosting/model.js';
import { scoreLogits } from '../dist/stats/scores.js';
import { bettiscope, dataFile, here, measure, PYTHON, scratch, THREADS, target, writeJsonLines } from './support.js';

const NAMES = ['abstracts', 'essays'];
const seed = Number(process.env.SEED ?? 0);

function partsOf(name, given) {
  const path = given ?? join(scratch, `${name}.csv`);
  if (!given)
    bettiscope(
      'features',
      dataFile(`texts/${name}.csv`),
      '--lexicon',
      dataFile('lexicon/empath-categories.tsv'),
      '--out',
      path,
    );
  const rows = Papa.parse(readFileSync(path, 'utf8').trim()).data.slice(1);
  const parts = splitItems(
    rows.map(([, label, group]) => ({ label, keys: [group] })),
    { train: 0.7, validation: 0, test: 0.3 },
    0,
  );
  const casesOf = (own) => ({
    features: own.map((cells) => cells.slice(3).map(Number)),
    labels: own.map(([, label]) => Number(label !== 'human')),
    groups: own.map(([, , group]) => group),
  });
  const [train, test] = ['train', 'test'].map((part) => casesOf(rows.filter((_, row) => parts[row] === part)));
  return { train, test };
}

const sets = NAMES.map((name, position) => partsOf(name, process.argv[2 + position]));
const tests = sets.map(({ test }) => test);
for (const [position, { train }] of sets.entries()) {
  const started = performance.now();
  const model = fitBoostedModel(
    { ...train, features: matrixFromRows(train.features) },
    detectorSchema.parse({ texts: [], seed }),
  );
  const seconds = (performance.now() - started) / 1000;
  const peer = measure(PYTHON, [
    here('peers/ebm.py'),
    writeJsonLines('cases.jsonl', [train, ...tests]),
    String(THREADS),
    String(seed),
  ]);
  console.log(`Trained on ${NAMES[position]} in ${seconds.toFixed(1)} s, and InterpretML in ${peer.seconds} s`);
  for (const [other, { features, labels }] of tests.entries()) {
    const { auroc, accuracy } = scoreLogits(
      matrixFromRows(features.map((values) => [0, logOdds(model, values)])),
      labels,
    );
    const theirs = JSON.parse(peer.stdout)[other];
    console.log(
      `  on ${NAMES[other]}: accuracy ${accuracy.toFixed(3)}, AUROC ${auroc.toFixed(4)}, InterpretML's ${theirs.toFixed(4)}`,
    );
    if (other === position) target('  AUROC minus InterpretML’s', auroc - theirs, 0.01, -0.01);
  }
}
