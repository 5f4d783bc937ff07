import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ofPredict } from '../../dist/commands/predict/text.js';
import { agreementOf } from '../../dist/data/agreement.js';
import { predict, readTexts } from '../../dist/index.js';
import { savedCase } from '../support/cases.js';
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

test('a table on standard input is not taken for lines, and the flags reach the reader', async (t) => {
  const run = (name, ...flags) =>
    bettiscope(['predict', '--model', TINY_BERT, '--json', ...flags], {
      input: readFileSync(savedCase(`tables/${name}`)),
    });
  const { status, stderr } = await run('stdin-unusual-header.csv');
  t.is(status, 2);
  t.regex(stderr, /--text-column one of "review_text", "stars"/);
  const { stdout } = await run(
    'headerless.tsv',
    '--no-header',
    '--no-quotes',
    '--text-column',
    1,
    '--encoding',
    'latin1',
  );
  t.is(JSON.parse(stdout).predictions.length, 3);
});

test('an empty text keeps its row, without an answer', async (t) => {
  const out = join(scratch(t), 'labels.csv');
  const { predictions } = await predict({ texts: savedCase('tables/empty-text.csv'), model: TINY_BERT, out });
  t.deepEqual(predictions[1], { id: '2', text: '', label: '', probabilities: {}, logits: [], truncated: false });
  assertClose(
    t,
    predictions[2].logits,
    (await predict({ texts: ['Three'], model: TINY_BERT })).predictions[0].logits,
    1e-5,
  );
  t.is(readFileSync(out, 'utf8').split('\n')[2], '2,,,,');
});

test('labels match unnamed classes by their numbers, also those that a dataset names', async (t) => {
  const model = await alteredModel(t, { config: { id2label: { 0: 'LABEL_0', 1: 'LABEL_1', 2: 'LABEL_2' } } });
  for (const [name, numbers] of [
    ['int-labels.csv', { 0: 0, 1: 1, 2: 2 }],
    ['minus-one.parquet', { sky: 0, kitchen: 1 }],
  ]) {
    const texts = savedCase(`tables/${name}`);
    const { predictions, agreement } = await predict({ texts, model });
    const hits = (await readTexts(texts)).flatMap(({ label }, row) =>
      label ? [predictions[row].label === `LABEL_${numbers[label]}`] : [],
    );
    t.like(agreement, { texts: hits.length, accuracy: hits.filter(Boolean).length / hits.length });
  }
  t.is((await predict({ texts: savedCase('tables/int-labels.csv'), model: TINY_BERT })).agreement, undefined);
});

test('an accuracy is called no better than chance unless its interval lies above the commonest label’s share', async (t) => {
  const printed = async (rows) => ofPredict(await predict({ texts: rows, model: TINY_BERT })).text();
  const own = (await predict({ texts: cases.map(({ text }) => text), model: TINY_BERT })).predictions;
  const rows = (count, { text, label }) => new Array(count).fill({ text, label });
  t.regex(
    await printed([...rows(18, own[0]), ...rows(2, { ...own[0], label: own[0].label === 'low' ? 'high' : 'low' })]),
    /0\.900 .*\nThat is not shown to be better than chance: always naming "\w+" scores 0\.900/,
  );
  const copies = [...rows(10, { text: 'One', label: 'a' }), ...rows(10, { text: 'Two', label: 'b' })];
  const texts = copies.map(({ label }, row) => ({ text: `Text ${row}`, label }));
  const perfect = texts.map(({ label }) => label);
  const agreement = agreementOf({ texts }, perfect, ['a', 'b'], { seenTexts: new Set() }, () => {});
  t.like(agreement, { accuracy: 1, baseline: { accuracy: 0.5 }, beatsBaseline: true });
  t.notRegex(ofPredict({ predictions: [], agreement }).text(), /chance/);
  t.false(agreementOf({ texts: copies }, perfect, ['a', 'b'], { seenTexts: new Set() }, () => {}).beatsBaseline);
});
