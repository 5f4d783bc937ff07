// Extraction with each family beside PyTorch in float32. `node bench/families.js PART` takes the models with PART in their names.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { release } from '../dist/core/tensor.js';
import { readTexts } from '../dist/index.js';
import { writeSafetensors } from '../dist/io/safetensors.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { storedTensors } from '../dist/model/files/layout.js';
import { weightBytes } from '../dist/model/memory.js';
import { weightsOf } from '../dist/model/parts.js';
import { randomWeights } from '../dist/model/random-weights.js';
import { bettiscope, dataFile, here, measure, PYTHON, scratch, THREADS, target, writeJsonLines } from './support.js';

const SMOL = 'HuggingFaceTB/SmolLM2-135M';
const BILLION = 'a seeded Llama of a billion parameters';
/** How many abstracts each model reads. */
const MODELS = {
  [SMOL]: 40,
  'EleutherAI/pythia-70m': 160,
  'answerdotai/ModernBERT-base': 40,
  'FacebookAI/xlm-roberta-base': 40,
  'sentence-transformers/all-mpnet-base-v2': 40,
  'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2': 300,
  'cross-encoder/ms-marco-MiniLM-L6-v2': 300,
  [BILLION]: 6,
};
const PEER_BATCH = 4;
const open = (model) => openCheckpoint(model, () => {});

/** It has the blocks of Llama 3.2 1B, and SmolLM2's tokenizer. */
async function seededBillion() {
  const folder = join(scratch, 'billion');
  mkdirSync(folder);
  const sizes = { hidden_size: 2048, intermediate_size: 8192, num_hidden_layers: 16, num_key_value_heads: 8 };
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ model_type: 'llama', vocab_size: 49152, ...sizes }));
  const { find } = await open(SMOL);
  for (const file of ['tokenizer.json', 'tokenizer_config.json'])
    cpSync(await find(file), join(folder, file), { dereference: true });
  const { family, spec } = await open(folder);
  const weights = randomWeights(spec, {}, 0);
  await writeSafetensors(join(folder, 'model.safetensors'), storedTensors(family, spec, weightsOf(spec, {}), weights));
  release(weights);
  return folder;
}

const abstracts = await readTexts(dataFile('texts/abstracts.csv'));
for (const [position, [name, count]] of Object.entries(MODELS).entries()) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const model = name === BILLION ? await seededBillion() : name;
  const { spec, tokenLimit, openWeights } = await open(model);
  // Neither side pays for the download.
  await openWeights();
  const file = writeJsonLines('texts.jsonl', abstracts.slice(-count));
  const peer = measure(PYTHON, [here('peers/extract.py'), file, THREADS, PEER_BATCH, model, tokenLimit].map(String));
  const ours = bettiscope('extract', file, '--model', model, '--out', join(scratch, `run-${position}`));
  const loop = JSON.parse(peer.stdout).seconds.toFixed(1);
  console.log(
    `${name}, ${count} abstracts: ${ours.seconds} s. PyTorch: ${peer.seconds} s (${loop} s in its loop), ${peer.gigabytes.toFixed(2)} GB`,
  );
  target('  Time over PyTorch’s', ours.seconds / peer.seconds, 1);
  target('  Peak memory, in GB', ours.gigabytes, Number(((1.5 * weightBytes(spec)) / 1e9 + 0.7).toFixed(2)));
}
