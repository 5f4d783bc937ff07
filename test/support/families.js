import { join } from 'node:path';
import { createExtractor } from '../../dist/extract/extractor.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { storedTensors } from '../../dist/model/files/layout.js';
import { weightsOf } from '../../dist/model/parts.js';
import { lossAndGradients, lossBatch, lossInputs } from '../../dist/train/gradients.js';
import { fixture, ROOT } from './files.js';
import { assertClose } from './numbers.js';

/** BERT has only pairs and spans here, and the rest in `tiny-bert.json`. */
export const ALL_REFERENCES = fixture('families.json');
export const FAMILY_REFERENCES = Object.fromEntries(Object.entries(ALL_REFERENCES).filter(([, { cases }]) => cases));
export const ENCODERS = Object.keys(FAMILY_REFERENCES).filter((family) => FAMILY_REFERENCES[family].gradients);
export const tinyModel = (family) => join(ROOT, 'test/fixtures', `tiny-${family}`);
export const tokensOf = ({ ids }) => ({ ids: Int32Array.from(ids) });

/** Runs the texts in one padded batch, and the shortest alone. */
export async function assertFamilyStates(t, device, family, model = tinyModel(family)) {
  const { cases } = FAMILY_REFERENCES[family];
  const { spec, openWeights } = await openCheckpoint(model, () => {});
  for (const pooling of ['cls', 'mean', 'last'].filter((name) => name in cases[0])) {
    const extractor = await createExtractor(device, spec, await openWeights(), pooling);
    for (const batch of [cases, cases.slice(0, 1)]) {
      const outputs = await extractor.run(batch.map(tokensOf));
      for (const [row, expected] of batch.entries()) {
        const vectorOf = (name) => [
          ...outputs[name].data.subarray(row * outputs[name].shape[1], (row + 1) * outputs[name].shape[1]),
        ];
        assertClose(
          t,
          ['00', '01', '02'].flatMap(vectorOf),
          expected[pooling],
          5e-5,
          `${family}: ${pooling} of text ${row}`,
        );
        for (const name of ['head', 'logits'].filter((each) => each in expected))
          assertClose(t, vectorOf(name), expected[name], 5e-5, name);
      }
    }
    await extractor.dispose();
  }
}

/** Compares each gradient's norm, and its product with a wave, as `make_families.py` takes them. */
export async function assertFamilyGradients(t, device, name) {
  const { cases, gradients: expected } = FAMILY_REFERENCES[name];
  const { family, spec, openWeights } = await openCheckpoint(tinyModel(name), () => {});
  const stored = await openWeights();
  const constants = await stored.load();
  const program = await device.compile({
    inputs: lossInputs(spec, 3),
    constants,
    apply: (inputs, held) => lossAndGradients(spec, Object.keys(constants), inputs, held).gradients,
  });
  const examples = cases.map((each, row) => ({ ...tokensOf(each), label: row % 3 }));
  const outputs = await program.run(lossBatch(spec, examples, 3, () => 1)).finally(program.dispose);
  const found = storedTensors(family, spec, weightsOf(spec, stored), outputs);
  t.deepEqual(Object.keys(found).sort(), Object.keys(expected).sort());
  for (const [weight, { data }] of Object.entries(found)) {
    // PyTorch holds the padding token's rows still.
    if (spec.positions.learned?.paddingId && /word|position/.test(weight)) data.fill(0, 8, 16);
    const wave = data.reduce((total, value, at) => total + value * Math.sin(at), 0);
    assertClose(t, [Math.hypot(...data), wave], expected[weight], 1e-4, weight);
  }
}
