// The manual's examples of numbers and of statements, in a real model.
import { join } from 'node:path';
import test from 'ava';
import { analyze, extract, homology, reduce } from '../dist/index.js';
import { ROOT, scratch } from '../test/support/files.js';

async function analysisOf(t, file, reading, asked) {
  const texts = join(ROOT, 'examples', file);
  const { run } = await extract({ texts, model: 'openai-community/gpt2', ...reading, out: scratch(t) });
  await reduce({ run });
  await homology({ run, maxDim: 0 });
  return analyze({ run, draws: 0, alphaDraws: 0, permutations: 0, ...asked });
}

test.serial('GPT-2’s numbers have the periods 2, 5 and 10, and not 7, and with random weights none', async (t) => {
  const periodsWith = async (randomWeights) => {
    const [reading, asked] = [{ spanColumn: 'number', labelColumn: 'number', randomWeights }, { within: 'template' }];
    const { layers } = await analysisOf(t, 'numbers.csv', reading, asked);
    return layers.flatMap(({ periods }) => periods.flatMap(({ period, significant }) => (significant ? period : [])));
  };
  const found = await periodsWith(false);
  t.deepEqual(
    [2, 5, 10, 7].map((period) => found.includes(period)),
    [true, true, true, false],
  );
  t.deepEqual(await periodsWith(true), []);
});

test.serial('GPT-2’s probe for truth is worse than chance on negations', async (t) => {
  const { claims } = await analysisOf(t, 'statements.csv', {}, { transferColumn: 'form' });
  t.deepEqual(
    claims.map(({ test: name }) => name),
    ['inversion'],
  );
});
