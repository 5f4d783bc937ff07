import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { openDevice } from '../../dist/engine/device.js';
import { createExtractor } from '../../dist/extract/extractor.js';
import { extract } from '../../dist/index.js';
import { readHdf5 } from '../../dist/io/hdf5.js';
import { planBatches } from '../../dist/model/batch-plan.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { tokensOf } from '../support/families.js';
import { alteredModel, fixture, scratch, TINY_BERT } from '../support/files.js';
import { assertClose, PROPERTY } from '../support/numbers.js';

const { cases, secondCaseLogitsByActivation } = fixture('tiny-bert.json');
const texts = cases.map(({ text }) => text);
const TOLERANCE = 2e-5;

async function extracted(t, options) {
  const result = await extract({ texts, model: TINY_BERT, out: scratch(t), threads: 1, ...options });
  const read = (file) => Object.fromEntries(file.keys().map((name) => [name, file.get(name).to_array()]));
  return { result, ...(await readHdf5(result.file, read)) };
}

const renamed = (rename) => (entries) => entries.map(([name, tensor]) => [rename(name), tensor]);
const without = (pattern) => (entries) => entries.filter(([name]) => !pattern.test(name));

for (const pooling of ['cls', 'mean', 'last']) {
  test(`${pooling} states, head and logits equal PyTorch’s`, async (t) => {
    const { states, head, logits } = await extracted(t, { pooling });
    t.is(states.length, 4);
    for (const [layer, vectors] of states.entries()) {
      assertClose(
        t,
        vectors.flat(),
        cases.flatMap((each) => each[pooling][layer]),
        TOLERANCE,
        `layer ${layer}`,
      );
    }
    assertClose(
      t,
      head.flat(),
      cases.flatMap((each) => each.head),
      TOLERANCE,
    );
    assertClose(
      t,
      logits.flat(),
      cases.flatMap((each) => each.logits),
      TOLERANCE,
    );
  });

  test(`${pooling}: neither the batch nor its padding changes a vector`, async (t) => {
    const checkpoint = await openCheckpoint(TINY_BERT, () => {});
    const extractor = await createExtractor(
      await openDevice('cpu', 1),
      checkpoint.spec,
      await checkpoint.openWeights(),
      pooling,
    );
    const agrees = async (batch) => {
      const outputs = await extractor.run(batch.map(tokensOf));
      assertClose(
        t,
        outputs['03'].data,
        batch.flatMap((each) => each[pooling][3]),
        TOLERANCE,
      );
    };
    await agrees([cases[0], cases[8]]);
    await fc.assert(fc.asyncProperty(fc.shuffledSubarray(cases, { minLength: 1, maxLength: 4 }), agrees), {
      ...PROPERTY,
      numRuns: 12,
    });
  });
}

test('the file holds the texts, their token counts and which were truncated', async (t) => {
  const { result, id, text, tokens, truncated } = await extracted(t);
  t.deepEqual(text, texts);
  t.deepEqual(
    id,
    texts.map((_, row) => String(row + 1)),
  );
  t.deepEqual(
    tokens,
    cases.map(({ ids }) => ids.length),
  );
  t.deepEqual(
    truncated,
    texts.map((_, row) => Number(row === texts.length - 1)),
  );
  t.like(result, {
    truncated: 1,
    layers: ['00', '01', '02', '03', 'head'],
    classes: ['low', 'middle', 'high'],
    device: 'cpu',
  });
});

for (const [activation, expected] of Object.entries(secondCaseLogitsByActivation)) {
  test(`the ${activation} activation equals PyTorch’s`, async (t) => {
    const { logits } = await extracted(t, { model: await alteredModel(t, { config: { hidden_act: activation } }) });
    assertClose(t, logits[1], expected, 3e-6);
  });
}

test('old tensor names load, with or without the bert. prefix', async (t) => {
  const old = (name) => name.replace('LayerNorm.weight', 'LayerNorm.gamma').replace('LayerNorm.bias', 'LayerNorm.beta');
  for (const rename of [old, (name) => old(name).replace('bert.', '')]) {
    const { logits } = await extracted(t, { model: await alteredModel(t, { tensors: renamed(rename) }) });
    assertClose(
      t,
      logits.flat(),
      cases.flatMap((each) => each.logits),
      TOLERANCE,
    );
  }
});

test('logits need a trained sequence classifier, and the head needs a pooler', async (t) => {
  const partsOf = async (architecture, tensors) => {
    const file = await extracted(t, {
      model: await alteredModel(t, { config: { architectures: [architecture] }, tensors }),
    });
    return ['head', 'logits'].filter((name) => name in file);
  };
  t.deepEqual(await partsOf('BertModel', without(/classifier/)), ['head']);
  t.deepEqual(await partsOf('BertForTokenClassification'), ['head']);
  t.deepEqual(await partsOf('BertForMaskedLM', without(/classifier|pooler/)), []);
});

test('a faulty model is refused by cause', async (t) => {
  const poisoned = (entries) =>
    entries.map(([name, tensor]) => [
      name,
      name.endsWith('1.output.dense.bias') ? { ...tensor, data: tensor.data.fill(Number.NaN) } : tensor,
    ]);
  const faults = [
    [{ tensors: without(/layer\.1\.output\.dense\.bias/) }, /lacks the tensor encoder\.layer\.1\.output\.dense\.bias/],
    [{ tensors: without(/classifier/) }, /lacks the tensor classifier\.weight/],
    [{ tensors: poisoned }, /non-finite values at layer 02/],
    [{ config: { intermediate_size: 21 } }, /as \[20,12\], but config\.json implies \[21,12\]/],
    [{ config: { model_type: 't5' } }, /is a t5 model/],
    [{ config: { position_embedding_type: 'relative_key' } }, /position_embedding_type/],
    [{ config: { is_decoder: true } }, /is_decoder/],
  ];
  for (const [change, message] of faults) {
    await t.throwsAsync(extracted(t, { model: await alteredModel(t, change) }), { name: 'UserError', message });
  }
  const model = await alteredModel(t);
  truncateSync(join(model, 'model.safetensors'), 30_000);
  await t.throwsAsync(extracted(t, { model }), { name: 'UserError', message: /model\.safetensors is cut short/ });
});

test('batches hold every text once, and equal texts together', (t) => {
  const covers = (lengths) => {
    const planned = planBatches(
      lengths.map((length) => ({ ids: new Int32Array(length) })),
      640,
    ).flat();
    t.deepEqual(
      planned.flatMap(({ rows }) => rows).sort((a, b) => a - b),
      [...lengths.keys()],
    );
    t.true(planned.every(({ ids, rows }) => rows.every((row) => lengths[row] === ids.length)));
    t.is(planned.length, new Set(lengths).size);
  };
  fc.assert(fc.property(fc.array(fc.integer({ min: 3, max: 512 }), { maxLength: 60 }), covers), PROPERTY);
});
