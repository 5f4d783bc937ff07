// Time for each evaluation beside batched PyTorch, and the solver's share: explain.js [CLASSIFIER]
import { join } from 'node:path';
import { median, range } from '../dist/core/arrays.js';
import { explain, finetune, kernelShap, readTexts } from '../dist/index.js';
import { interactionGame } from '../test/support/games.js';
import { dataFile, here, measure, PYTHON, scratch, THREADS, target } from './support.js';

const ROUNDS = 2;
const quickTraining = {
  texts: here('../examples/two-topics.csv'),
  epochs: 1,
  maxTokens: 20,
  out: join(scratch, 'model'),
};
const model = process.argv[2] ?? (await finetune(quickTraining)).model;
const [{ text: abstract }] = await readTexts(dataFile('texts/abstracts.csv'));
const opening = (words) => abstract.split(' ').slice(0, words).join(' ');

/** From the first to the last sign of progress, so with the solver and without loading the model. */
async function timeOurs(text, evaluations) {
  const times = [];
  const onProgress = ({ kind }) => kind === 'progress' && times.push(performance.now() / 1000);
  const options = { model, text, evaluations, by: 'word', maxTokens: 512, threads: THREADS, onProgress };
  const [{ players }] = (await explain(options)).explanations;
  return { seconds: times.at(-1) - times[0], players: players.length };
}

async function solverSeconds(players, evaluations) {
  const started = performance.now();
  await kernelShap(interactionGame(players, 0), { evaluations });
  return (performance.now() - started) / 1000;
}

for (const [text, evaluations, batchSizes] of [
  [opening(12), 1024, [32, 64, 128]],
  [opening(60), 256, [8, 16, 32]],
]) {
  const ratios = [];
  for (const _ of range(ROUNDS)) {
    const peerArguments = [model, text, evaluations / 4, THREADS, ...batchSizes].map(String);
    const peer = Math.min(
      ...Object.values(JSON.parse(measure(PYTHON, [here('peers/explain.py'), ...peerArguments]).stdout)),
    );
    const { seconds, players } = await timeOurs(text, evaluations);
    const [ours, theirs] = [seconds / evaluations, peer].map((each) => (1000 * each).toFixed(1));
    console.log(
      `${players} words, ${evaluations} evaluations: ${ours} ms each; PyTorch at its best batch size, ${theirs} ms`,
    );
    target('  The solver’s share, %', (100 * (await solverSeconds(players, evaluations))) / seconds, 5);
    ratios.push(seconds / evaluations / peer);
  }
  target('Time for each evaluation over PyTorch’s', median(ratios), 1);
}
