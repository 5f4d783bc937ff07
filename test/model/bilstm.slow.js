import { join } from 'node:path';
import test from 'ava';
import { openDevice } from '../../dist/engine/device.js';
import { tf } from '../../dist/engine/tfjs.js';
import { explain, finetune, openRun, predict, readTexts } from '../../dist/index.js';
import { indexSafetensors, readTensors } from '../../dist/io/safetensors.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { createClassifier } from '../../dist/model/classifier.js';
import { lossAndGradients, lossBatch, lossInputs } from '../../dist/train/gradients.js';
import '../support/blank-figures.js';
import { fixture, ROOT, readJson, SAMPLE, scratch, TINY_BERT } from '../support/files.js';
import { assertClose } from '../support/numbers.js';
import { analysedRun } from '../support/runs.js';

tf.enableProdMode();

test('the BiLSTM’s logits and every gradient equal PyTorch’s on packed sequences', async (t) => {
  const stored = Object.entries(
    await readTensors(await indexSafetensors(join(ROOT, 'test/fixtures/bilstm.safetensors'))),
  );
  const [head, gradients] = ['weight/', 'gradient/'].map((prefix) =>
    Object.fromEntries(
      stored.filter(([name]) => name.startsWith(prefix)).map(([name, tensor]) => [name.slice(prefix.length), tensor]),
    ),
  );
  const base = await openCheckpoint(TINY_BERT, () => {});
  const constants = { ...(await (await base.openWeights()).load()), ...head };
  const spec = { ...base.spec, bilstm: { layers: 4, width: 5, steps: 12 } };
  const { texts, logits } = fixture('detectors.json').bilstm;
  const ids = texts.map((text) => ({ ids: Int32Array.from(text) }));
  const device = await openDevice('cpu', 1);
  const classifier = await createClassifier(device, spec, { constants });
  assertClose(t, (await classifier.run(ids)).logits.data, logits.flat(), 1e-5);
  assertClose(t, (await classifier.run([ids[3]])).logits.data, logits[3], 1e-5);

  const apply = (inputs, held) => lossAndGradients(spec, Object.keys(gradients), inputs, held).gradients;
  const program = await device.compile({ inputs: lossInputs(spec, 3), constants, apply });
  const computed = await program.run(
    lossBatch(
      spec,
      ids.map((own, row) => ({ ...own, label: row % 3 })),
      3,
      () => 1 / 4,
    ),
  );
  for (const [name, { data }] of Object.entries(gradients)) assertClose(t, computed[name].data, data, 2e-5, name);
});

test('a BiLSTM model learns, and predict, explain and sweep agree on its logits', async (t) => {
  const all = (await readTexts(SAMPLE)).map(({ text, label }) => ({ text: `${label[0]} ${text}`, label }));
  const options = {
    texts: all,
    model: TINY_BERT,
    head: 'bilstm',
    maxTokens: 6,
    epochs: 10,
    patience: 0,
    learningRate: 5e-4,
    threads: 1,
  };
  const { model, scores } = await finetune({ ...options, out: scratch(t) });
  t.true(scores.model.accuracy > 0.8);
  t.like(readJson(model, 'config.json'), { architectures: ['BertModel'], bilstm: { layers: 4, width: 64, steps: 6 } });

  const texts = all.filter((_, row) => row % 10 === 0);
  const margins = (await predict({ texts, model })).predictions.map(({ logits }) => Math.abs(logits[0] - logits[1]));
  const run = await analysedRun(t, {
    texts,
    model,
    trained: 'include',
    dims: 3,
    draws: 0,
    alphaDraws: 0,
    permutations: 0,
    threads: 1,
  });
  t.like(await (await openRun(run)).states('head'), { rows: 12, columns: 128 });
  for (const view of [{ by: 'word' }, ...['02', '03', 'head'].map((layer) => ({ by: 'dimension', layer }))])
    assertClose(
      t,
      (await explain({ run, threads: 1, ...view })).explanations.map(({ value }) => value),
      margins,
      1e-4,
    );

  await t.throwsAsync(predict({ texts, model, maxTokens: 7 }), { message: /at most 6 tokens/ });
  await t.throwsAsync(finetune({ ...options, maxTokens: 129 }), { message: /at most 128 tokens/ });
  const linear = await finetune({
    texts: all,
    model,
    epochs: 1,
    maxTokens: 8,
    out: scratch(t),
    test: [
      { text: 'z', label: 'cooking' },
      { text: 'y', label: 'astronomy' },
    ],
    validation: [
      { text: 'x', label: 'cooking' },
      { text: 'w', label: 'astronomy' },
    ],
  });
  t.is(readJson(linear.model, 'config.json').bilstm, undefined);
});
