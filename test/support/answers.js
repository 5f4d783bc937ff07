// Language models with answers, and their comparison with what `make_answers.py` computes under hooks.
import { join } from 'node:path';
import { maximum, range } from '../../dist/core/arrays.js';
import { layerNames } from '../../dist/core/layers.js';
import { release } from '../../dist/core/tensor.js';
import { createExtractor } from '../../dist/extract/extractor.js';
import { withSpanTokens } from '../../dist/extract/spans.js';
import { intervenedLogits, passName, UNTOUCHED } from '../../dist/intervene/passes.js';
import { indexSafetensors, readTensors } from '../../dist/io/safetensors.js';
import { withAnswers } from '../../dist/model/answers.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { layeredNetwork } from '../../dist/model/layered-network.js';
import { holdWeights } from '../../dist/model/memory.js';
import { layersAt } from '../../dist/model/parts.js';
import { tokenizeAll } from '../../dist/model/tokenize.js';
import { tinyModel } from './families.js';
import { alteredModel, fixture, ROOT } from './files.js';
import { assertClose } from './numbers.js';

export const ANSWER_REFERENCES = fixture('answers.json');
const HEADS = join(ROOT, 'test/fixtures/language-heads.safetensors');
const EDITS = 2;
const quiet = () => {};

/** A copy of a family's tiny model that has its language-model head. */
export async function tinyLanguageModel(t, family) {
  const head = Object.entries(await readTensors(await indexSafetensors(HEADS)))
    .filter(([name]) => name.startsWith(`${family}/`))
    .map(([name, tensor]) => [name.slice(family.length + 1), tensor]);
  const config = { architectures: ANSWER_REFERENCES[family].architectures };
  return alteredModel(t, { model: tinyModel(family), config, tensors: (entries) => [...entries, ...head] });
}

/** Every layer's edits go through one padded batch, as they do for a run. */
async function steeredLogits(device, spec, weights, texts) {
  const held = holdWeights(device, await weights.load());
  const network = await layeredNetwork(device, spec, held, layersAt('residual', spec, weights));
  const layers = layerNames(spec.blocks + 1, false);
  const wave = (start) => ({ shift: Float64Array.from(range(spec.width), (at) => Math.sin(start + at)) });
  const editsAt = (layer, text) =>
    layers.includes(layer) ? { ...range(EDITS).map((edit) => wave(edit * texts.length + text)) } : undefined;
  const found = await intervenedLogits(network, texts, editsAt).finally(network.dispose);
  const steered = layers.flatMap((layer) => range(EDITS).flatMap((edit) => [...found[passName(layer, edit)].data]));
  return { steered, untouched: found[UNTOUCHED].data };
}

/** A program releases the weights that it was given, but cannot release plain copies. */
async function loadedOnce(weights) {
  const loaded = await weights.load();
  const copies = Object.entries(loaded).map(([name, { shape, data }]) => [name, { shape, data: data.slice() }]);
  release(loaded);
  return { ...weights, load: async () => Object.fromEntries(copies) };
}

/** Gives each difference as a share of the largest value. */
export async function assertAnswers(t, device, model, { answers, rows, values }) {
  const checkpoint = withAnswers(await openCheckpoint(model, quiet), answers);
  const { spec } = checkpoint;
  const named = rows.map((row, id) => ({ ...row, id }));
  const texts = withSpanTokens(checkpoint, named, tokenizeAll(named, checkpoint, 64, quiet), String, quiet);
  const weights = await loadedOnce(await checkpoint.openWeights());
  const gaps = {};
  const compare = (name, found, expected = values[name]) => {
    const largest = maximum(expected.map(Math.abs));
    gaps[name] = Math.max(gaps[name] ?? 0, assertClose(t, found, expected, 1e-4 * largest, name) / largest);
  };
  for (const site of ['attention', 'mlp']) {
    const extractor = await createExtractor(device, spec, weights, undefined, site);
    for (const pooling of ['span', 'last']) {
      const outputs = await extractor.run(texts, pooling);
      compare(
        `${site} ${pooling}`,
        layersAt(site, spec, weights).flatMap((layer) => [...outputs[layer].data]),
      );
      for (const name of ['logits', 'share', 'lens']) compare(name, outputs[name].data);
    }
    await extractor.dispose();
  }
  const { steered, untouched } = await steeredLogits(device, spec, weights, texts);
  compare('steered', steered);
  compare('logits', untouched);
  return gaps;
}
