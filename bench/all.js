// The commands and library functions, on a small and a large input, beside what a user would otherwise take: all.js [PART OF A NAME]
// Work that no other tool does is timed beside the build in the folder `RELEASED`, if that is set. The worst ratio comes first.
// Steering along a ring and the server have benchmarks of their own.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, range } from '../dist/core/arrays.js';
import { seededRandom } from '../dist/core/random.js';
import { bettiscope, dataFile, here, measure, PYTHON, released, scratch, THREADS, writeJsonLines } from './support.js';

const library = { ...(await import('../dist/index.js')) };
const CLASSIFIER = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
const MASKED_MODEL = 'distilbert/distilbert-base-uncased';
const SMALL_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
/** A call that takes longer than this is timed once. */
const LONG_SECONDS = 2;
const SIZES = {
  small: { texts: 40, words: 10, points: 100, bars: 100, features: 12 },
  large: { texts: 300, words: 30, points: 1000, bars: 3000, features: 40 },
};
const essays = await library.readTexts(dataFile('texts/essays.csv'));
const python = (...args) => measure(PYTHON, [here('peers/everything.py'), ...args.map(String)]);
const isAsked = (name) => name.includes(process.argv[2] ?? '');
const rows = [];

function record(work, size, seconds, peer, peerSeconds) {
  const ratio = peerSeconds && Number((seconds / peerSeconds).toPrecision(2));
  const [own, theirs] = [seconds, peerSeconds].map((value) => value && Number(value.toPrecision(3)));
  rows.push({ work, size, seconds: own, peer: theirs && peer, theirs, ratio });
  console.error(JSON.stringify(rows.at(-1)));
}

function inputsOf({ points, bars, features }) {
  const random = seededRandom(points, 'everything');
  const drawn = (count, width) => range(count).map(() => range(width).map(random));
  const [first, second] = [1, 2].map(() => drawn(bars, 2).map(([birth, life]) => [birth, birth + life ** 4]));
  return { points: drawn(points, 3), threshold: 1.5 / Math.cbrt(points), first, second, table: drawn(11, features) };
}

async function timeLibrary(size) {
  const texts = writeJsonLines('texts.jsonl', essays.slice(0, SIZES[size].texts));
  const given = { ...inputsOf(SIZES[size]), texts };
  const { points, threshold, first, second, table } = given;
  const file = join(scratch, 'inputs.json');
  writeFileSync(file, JSON.stringify(given));
  const model = (cells) => cells.map((row) => row.reduce((total, value) => total + value, row[0] * row[1]));
  const calls = {
    persistence: ['Ripser.py', points, { threads: THREADS }],
    alphaComplex: ['GUDHI', points, { threshold }],
    bottleneckDistance: ['Hera', first, second],
    wassersteinDistance: ['Hera', first, second],
    persistenceLandscape: ['GUDHI', first, { resolution: 100 }],
    persistenceImage: ['persim', first],
    bettiNumbers: ['GUDHI', first, range(100).map((step) => step / 100)],
    measureDiagram: ['NumPy', first],
    readTexts: ['pandas', given.texts],
    kernelShap: ['shap', { players: table[0].length, values: model }, { evaluations: 1024 }],
    explainTable: ['shap', model, { rows: table.slice(0, 1), background: table.slice(1) }, { evaluations: 1024 }],
  };
  const timed = async (name, call, peer) => {
    const times = [];
    while (isAsked(name) && times.length < 3 && !(times[0] > LONG_SECONDS)) {
      const started = performance.now();
      await call();
      times.push((performance.now() - started) / 1000);
    }
    if (times.length > 0)
      record(`${name}()`, size, median(times), peer, peer && Number(python('library', name, file, SMALL_MODEL).stdout));
  };
  for (const [name, [peer, ...args]] of Object.entries(calls)) await timed(name, () => library[name](...args), peer);
  const loaded = await library.loadModel(SMALL_MODEL, { threads: THREADS });
  const own = await library.readTexts(texts);
  const statesOf = () => loaded.states(own, { maxTokens: 32 });
  await timed('model.states', statesOf, 'PyTorch');
  const [states, columns] = [await statesOf(), { label: own.map(({ label }) => label) }];
  await loaded.dispose();
  await timed('analyzeStates', () => library.analyzeStates({ states, columns, threads: THREADS }));
}

function timeCommands(size) {
  const { texts, words } = SIZES[size];
  const [file, few] = [texts, texts / 5].map((count) => writeJsonLines(`${count}.jsonl`, essays.slice(0, count)));
  const text = essays[0].text.split(' ').slice(0, words).join(' ');
  const cloud = join(scratch, 'cloud.csv');
  writeFileSync(cloud, inputsOf(SIZES[size]).points.join('\n'));
  const square = join(scratch, 'square.csv');
  writeFileSync(square, '0,0\n0,1\n1,0\n1,1\n');
  const path = (name) => join(scratch, size, name);
  const beside = (name, args, peer, timePeer) =>
    isAsked(name) && record(name, size, bettiscope(...args).seconds, peer, timePeer?.().seconds);
  /** `argsIn` takes the side's own folder. */
  const besideRelease = (name, argsIn) =>
    beside(name, argsIn(path('ours')), 'the release', released && (() => released(...argsIn(path('released')))));
  const onRuns = ['reduce', 'reduce pca', 'homology RUN', 'analyze', 'analyze pca', 'report', 'compare'].some(isAsked);
  const sides = { ours: bettiscope, ...(released && { released }) };
  for (const [side, command] of Object.entries(onRuns ? sides : {})) {
    command('extract', file, '--max-tokens', 32, '--out', path(`${side}/subspace`));
    cpSync(path(`${side}/subspace`), path(`${side}/pca`), { recursive: true });
    for (const method of ['subspace', 'pca']) {
      command('reduce', path(`${side}/${method}`), '--method', method);
      command('homology', path(`${side}/${method}`));
    }
  }
  const [run, pca, short] = [path('ours/subspace'), path('ours/pca'), ['--max-tokens', 128]];
  const extraction = [here('peers/extract.py'), few, String(THREADS), '4', 'google-bert/bert-base-uncased', '128'];
  beside('extract', ['extract', few, ...short, '--out', path('states')], 'PyTorch', () => measure(PYTHON, extraction));
  beside('predict', ['predict', few, ...short, '--model', CLASSIFIER], 'PyTorch', () =>
    python('predict', CLASSIFIER, few),
  );
  const explanation = ['explain', '--text', text, '--model', CLASSIFIER, '--evaluations', 256];
  beside('explain', explanation, 'shap', () => python('explain', CLASSIFIER, text, 256));
  beside('reduce', ['reduce', run, '--force'], 'scikit-learn', () => python('reduce', run, 'randomized'));
  beside('reduce pca', ['reduce', pca, '--force'], 'scikit-learn', () => python('reduce', pca, 'full'));
  if (isAsked('reduce pca')) bettiscope('homology', pca);
  beside('homology RUN', ['homology', run, '--force'], 'Ripser.py, for Rips alone', () => python('homology', run));
  beside('start-up', ['homology', square], 'Ripser.py', () => python('homology', square));
  beside('homology FILE', ['homology', cloud], 'Ripser.py', () => python('homology', cloud));
  besideRelease('analyze', (side) => ['analyze', `${side}/subspace`]);
  besideRelease('analyze pca', (side) => ['analyze', `${side}/pca`]);
  besideRelease('report', (side) => ['report', `${side}/subspace`]);
  besideRelease('compare', (side) => ['compare', `${side}/subspace`, `${side}/pca`, '--out', `${side}/both`]);
  for (const [side, command] of Object.entries(isAsked('intervene') ? sides : {}))
    command('extract', file, '--max-tokens', 16, '--model', CLASSIFIER, '--out', path(`${side}/classified`));
  besideRelease('intervene', (side) => ['intervene', `${side}/classified`, '--sample', Math.max(20, texts / 5)]);
  const sweeping = ['--model', SMALL_MODEL, '--max-tokens', 32];
  besideRelease('sweep', (side) => ['sweep', file, ...sweeping, '--out', `${side}/swept`]);
  const masked = essays.slice(0, texts / 5).map((own) => ({ text: `${own.text.slice(0, 200)} It is [MASK].` }));
  const asked = writeJsonLines('masked.jsonl', masked);
  beside('predict --answers', ['predict', asked, '--model', MASKED_MODEL, '--answers', 'good,bad'], 'PyTorch', () =>
    python('answers', MASKED_MODEL, asked),
  );
  const training = ['--model', SMALL_MODEL, '--max-tokens', 32, '--epochs', 1];
  besideRelease('finetune', (side) => ['finetune', file, ...training, '--out', `${side}/model`]);
  besideRelease('features', (side) => ['features', few, '--out', `${side}-features.csv`]);
  besideRelease('train-detector', (side) => ['train-detector', file, '--encoder', 'none', '--out', `${side}/glass`]);
  besideRelease('sentences', (side) => ['sentences', file, '--embedding', 'bow', '--out', `${side}/sentences`]);
}

for (const size of Object.keys(SIZES)) {
  await timeLibrary(size);
  timeCommands(size);
}
console.table(rows.toSorted((a, b) => (b.ratio ?? 0) - (a.ratio ?? 0)));
