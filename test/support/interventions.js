import { range } from '../../dist/core/arrays.js';
import { asMatrix } from '../../dist/core/matrix.js';
import { pooledTokens } from '../../dist/extract/pooling.js';
import { Editor } from '../../dist/intervene/editor.js';
import { intervenedLogits, plainPass } from '../../dist/intervene/passes.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { layeredNetwork } from '../../dist/model/layered-network.js';
import { holdWeights } from '../../dist/model/memory.js';
import { isDecoder } from '../../dist/model/spec.js';
import { tinyModel, tokensOf } from './families.js';
import { fixture } from './files.js';
import { assertClose } from './numbers.js';

export const INTERVENTION_REFERENCE = fixture('interventions.json');

async function fittedVectors(network, spec, texts) {
  const vectors = await plainPass(network, texts, (text) => pooledTokens('mean', text, isDecoder(spec)));
  return new Map(network.layers.map((layer) => [layer, asMatrix(vectors[layer])]));
}

/** Fits and applies every intervention in one padded batch, as `make_interventions.py` does text by text. */
export async function assertInterventions(t, device, family) {
  const { labels, strata, folds, models } = INTERVENTION_REFERENCE;
  const { ids, layers, within, logits: expected } = models[family];
  const { spec, openWeights } = await openCheckpoint(tinyModel(family), () => {});
  const network = await layeredNetwork(device, spec, holdWeights(device, await (await openWeights()).load()), layers);
  const [texts, rows] = [ids.map((own) => tokensOf({ ids: own })), range(ids.length)];
  const design = {
    classes: 3,
    labels,
    strata: within ? strata : undefined,
    folds: range(4).map((fold) => ({
      train: rows.filter((row) => folds[row] !== fold),
      test: rows.filter((row) => folds[row] === fold),
    })),
    shuffle: () => rows.map((row) => labels.at(row - 1)),
    logits: rows.map((row) => expected.untouched.slice(3 * row, 3 * row + 3)),
    seed: 0,
  };
  const editor = new Editor(design, await fittedVectors(network, spec, texts));
  const found = await intervenedLogits(network, texts, (layer, text) => {
    const { otherErased, ...edits } = editor.editsOf(text)(layer);
    t.is(otherErased.basis.rows, edits.erased.basis.rows);
    assertClose(t, [Math.hypot(...edits.random.shift)], [Math.hypot(...edits.steered.shift)], 1e-12);
    return { ...edits, random: { shift: edits.random.shift.map((_, at) => Math.sin(text + at)) } };
  }).finally(network.dispose);
  t.deepEqual(Object.keys(found).sort(), Object.keys(expected).sort());
  for (const [pass, { data }] of Object.entries(found))
    assertClose(t, data, expected[pass], 1e-4, `${family}, ${pass}`);
}
