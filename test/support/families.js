import { join } from 'node:path';
import { createExtractor } from '../../dist/extract/extractor.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { fixture, ROOT } from './files.js';
import { assertClose } from './numbers.js';

export const FAMILY_REFERENCES = fixture('families.json');
export const tinyModel = (family) => join(ROOT, 'test/fixtures', `tiny-${family}`);

/** Runs the texts in one padded batch, and the shortest alone. */
export async function assertFamilyStates(t, device, family, model = tinyModel(family)) {
  const { cases } = FAMILY_REFERENCES[family];
  const { config, openWeights } = await openCheckpoint(model, () => {});
  for (const pooling of ['cls', 'mean', 'last'].filter((name) => name in cases[0])) {
    const extractor = await createExtractor(device, config, await openWeights(), pooling);
    for (const batch of [cases, cases.slice(0, 1)]) {
      const outputs = await extractor.run(batch.map(({ ids }) => Int32Array.from(ids)));
      for (const [row, expected] of batch.entries()) {
        const vectorOf = (name) => [
          ...outputs[name].data.subarray(row * outputs[name].shape[1], (row + 1) * outputs[name].shape[1]),
        ];
        assertClose(
          t,
          ['00', '01', '02'].flatMap(vectorOf),
          expected[pooling],
          5e-5,
          `${pooling} states of text ${row}`,
        );
        for (const name of ['head', 'logits'].filter((each) => each in expected))
          assertClose(t, vectorOf(name), expected[name], 5e-5, name);
      }
    }
    await extractor.dispose();
  }
}
