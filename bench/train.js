// A training step's time and memory beside PyTorch's.
import { median } from '../dist/core/arrays.js';
import { here, measure, PYTHON, THREADS, target } from './support.js';

function steps(program, script, settings, model = []) {
  const run = measure(program, [here(script), ...[...settings, THREADS].map(String), ...model]);
  const result = JSON.parse(run.stdout);
  // The first step also traces, or allocates the moments.
  return { ...result, step: median(result.seconds.slice(1)), gigabytes: run.gigabytes };
}

const ours = (settings, model) => steps(process.execPath, 'train-steps.js', settings, model);
const describe = ({ step, gigabytes }) => `${step.toFixed(2)} s, ${gigabytes.toFixed(2)} GB`;

/** Two rounds in turn, so that a slow spell of the machine falls on both sides. */
function sideBySide(settings) {
  const rounds = [1, 2].map(() => [steps(PYTHON, 'peers/train.py', settings), ours(settings)]);
  return [0, 1].map((side) => ({
    step: median(rounds.flatMap((round) => round[side].seconds.slice(1))),
    gigabytes: Math.max(...rounds.map((round) => round[side].gigabytes)),
  }));
}

for (const dropout of [0, 0.1]) {
  const [peer, own] = sideBySide([8, 128, 5, dropout]);
  console.log(`8 × 128 tokens, dropout ${dropout}: PyTorch ${describe(peer)}; Bettiscope ${describe(own)}`);
  target('Time over PyTorch’s', own.step / peer.step, 1.15);
  target('Peak memory over PyTorch’s', own.gigabytes / peer.gigabytes, 1.75);
}

const { residentBytes } = ours([8, 128, 200, 0.1], [here('../test/fixtures/tiny-bert')]);
target('Tiny model: memory at step 200 over that at step 20', residentBytes[199] / residentBytes[19], 1.05);
const long = ours([10, 512, 2, 0.1]);
console.log(`10 × 512 tokens, dropout 0.1: ${describe(long)}`);
target('Peak memory, GB', long.gigabytes, 12);
