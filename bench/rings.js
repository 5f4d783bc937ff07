// Where four models order the months and the weekdays, how wide the gap is, and what the single texts show with no order given.
// Random weights are the control.
import { join } from 'node:path';
import { leastP } from '../dist/analysis/claims.js';
import { range, sum } from '../dist/core/arrays.js';
import { analyze, extract, homology, reduce } from '../dist/index.js';
import { bestOf, layerList, passing } from '../dist/report/kit/layer-words.js';
import { here, scratch, target } from './support.js';

const BERT = 'google-bert/bert-base-uncased';
const MODELS = [BERT, 'openai-community/gpt2', 'HuggingFaceTB/SmolLM2-135M', 'answerdotai/ModernBERT-base'];

/** Each template has the twelve months in their order, so a text's row tells its month. */
function goesRound({ rows }) {
  const steps = rows.map((row, place) => ((((rows.at(place - 1) - row + 6) % 12) + 12) % 12) - 6);
  return Math.abs(sum(steps)) === 12;
}

function singleTexts(layers, complex) {
  const found = layers.filter(
    ({ longestLoops }) => longestLoops[complex].length > 1 && goesRound(longestLoops[complex][0]),
  );
  const cells = found.map(({ layer, longestLoops, measures }) => {
    const [first, second] = range(2)
      .map((rank) => longestLoops[complex][rank])
      .map(({ birth, death }) => death - birth);
    return `${layer} (ratio ${(first / second).toFixed(1)}, lead ${measures[`${complex}Lead`].toFixed(2)})`;
  });
  const best = Math.max(...layers.map(({ measures }) => measures[`${complex}Lead`]));
  return `  ${complex}: best lead ${best.toFixed(2)}; the longest cycle goes round at ${cells.join(', ') || 'no layer'}`;
}

async function study(column, options) {
  const texts = here(`../examples/${column}s.csv`);
  const out = join(scratch, JSON.stringify([column, options]).replace(/\W+/g, '-'));
  const { run } = await extract({ texts, spanColumn: column, out, ...options });
  await reduce({ run });
  await homology({ run, maxDim: 0 });
  const { layers } = await analyze({
    run,
    cycleColumn: column,
    within: 'template',
    draws: 0,
    alphaDraws: 0,
    allTests: true,
  });
  const found = ['order', 'ring'].map((test) => {
    const own = passing(layers, test);
    return `${test} ${own.length > 0 ? layerList(own, layers) : 'not shown'} (${leastP(layers, test).toFixed(3)})`;
  });
  const { layer, gap } = bestOf(passing(layers, 'order'), 'ring') ?? {};
  const narrowest = gap
    ? `; narrowest ordered gap ${[gap.steps, ...gap.interval].map((own) => own.toFixed(1))} at ${layer}`
    : '';
  console.log(`${column}s, ${Object.values(options).join(', ')}: ${found.join('; ')}${narrowest}`);
  if (column === 'month') for (const complex of ['rips', 'alpha']) console.log(singleTexts(layers, complex));
  return passing(layers, 'ring').length;
}

for (const column of ['month', 'weekday']) {
  for (const model of MODELS) {
    const rings = await study(column, { model });
    if (model === BERT && column === 'month') target('Layers with a ring', rings, 3, 1);
    target('Rings with random weights', await study(column, { model, randomWeights: true }), 0);
  }
}
