// Where four models order the months and the weekdays, and where they close them into a ring. Random weights are the control.
import { join } from 'node:path';
import { analyze, extract, homology, reduce } from '../dist/index.js';
import { layerList, passing, peakOf, smallestP } from '../dist/report/kit/layer-words.js';
import { here, scratch, target } from './support.js';

const BERT = 'google-bert/bert-base-uncased';
const MODELS = [BERT, 'openai-community/gpt2', 'HuggingFaceTB/SmolLM2-135M', 'answerdotai/ModernBERT-base'];

async function study(column, options) {
  const texts = here(`../examples/${column}s.csv`);
  const out = join(scratch, JSON.stringify([column, options]).replace(/\W+/g, '-'));
  const { run } = await extract({ texts, spanColumn: options.pooling ? undefined : column, out, ...options });
  await reduce({ run });
  await homology({ run, maxDim: 0 });
  const { layers } = await analyze({ run, cycleColumn: column, within: 'template', draws: 19, alphaDraws: 0 });
  const found = ['order', 'ring', 'leadingLoop'].map((test) => {
    const own = passing(layers, test);
    return `${test} ${own.length > 0 ? layerList(own, layers) : 'nowhere'} (${smallestP(layers, test)})`;
  });
  const { layer, value } = peakOf(layers, 'windingLifetime');
  console.log(
    `${column}s, ${Object.values(options).join(', ')}: ${found.join('; ')}; longest winding ${value.toFixed(2)} at ${layer}`,
  );
  return passing(layers, 'ring').map((own) => own.layer);
}

for (const column of ['month', 'weekday']) {
  for (const model of MODELS) {
    const rings = await study(column, { model });
    if (model === BERT && column === 'month')
      target('Rings in layers 10 to 12', rings.filter((layer) => ['10', '11', '12'].includes(layer)).length, 3, 2);
    target('Rings with random weights', (await study(column, { model, randomWeights: true })).length, 0);
  }
}
await study('month', { model: BERT, pooling: 'cls' });
