import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { predict } from '../../dist/index.js';
import { alteredModel, bettiscope, fixture, scratch, TINY_BERT } from '../support/files.js';
import { assertClose } from '../support/numbers.js';

const { cases } = fixture('tiny-bert.json');

test('a classifier that Python saved gives PyTorch’s probabilities', async (t) => {
  const { predictions, classes } = await predict({ texts: cases.map(({ text }) => text), model: TINY_BERT });
  for (const [row, { logits }] of cases.entries()) {
    const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
    assertClose(
      t,
      Object.values(predictions[row].probabilities),
      logits.map((logit) => Math.exp(logit) / total),
      1e-5,
    );
    t.is(predictions[row].label, classes[logits.indexOf(Math.max(...logits))]);
  }
});

test('standard input may be lines, a table or JSON Lines', async (t) => {
  const [first, second] = [cases[0].text, 'Good, review'];
  const forms = [
    [[], `${first}\r\n\r\n${second}`],
    [['-'], `text\n${first}\n"${second}"\n`],
    [[], [first, second].map((text) => JSON.stringify({ text })).join('\n')],
  ];
  for (const [args, input] of forms) {
    const { predictions } = JSON.parse(
      (await bettiscope(['predict', ...args, '--model', TINY_BERT, '--json'], { input })).stdout,
    );
    t.deepEqual(
      predictions.map(({ text }) => text),
      [first, second],
    );
    assertClose(t, predictions[0].logits, cases[0].logits, 1e-5);
  }
});

test('--out is safe for spreadsheets, and overwrites nothing unasked', async (t) => {
  const options = {
    texts: [
      { id: '=1+1', text: 'ok' },
      { id: '-1', text: 'ok' },
    ],
    model: TINY_BERT,
    out: join(scratch(t), 'labels.csv'),
  };
  await predict(options);
  t.regex(readFileSync(options.out, 'utf8'), /^\ufeffid,label,p\(low\),p\(middle\),p\(high\)\n"'=1\+1",.*\n-1,/);
  await t.throwsAsync(predict(options), { message: /exists\. Choose another --out/ });
});

test('a model that cannot pick a class is refused', async (t) => {
  const without = (entries) => entries.filter(([name]) => !name.startsWith('classifier'));
  const fresh = (entries) =>
    entries.map(([name, tensor]) => [
      name,
      name === 'classifier.bias' ? { ...tensor, data: tensor.data.fill(0) } : tensor,
    ]);
  const faults = [
    [{ config: { architectures: ['BertForMaskedLM'] }, tensors: without }, /no trained head/],
    [{ config: { architectures: null }, tensors: without }, /no trained head/],
    [{ config: { architectures: ['BertForTokenClassification'] } }, /no trained head/],
    [{ tensors: fresh }, /no trained head/],
    [{ config: { problem_type: 'multi_label_classification' } }, /several labels a text/],
  ];
  for (const [change, message] of faults)
    await t.throwsAsync(predict({ texts: ['ok'], model: await alteredModel(t, change) }), {
      name: 'UserError',
      message,
    });
});
