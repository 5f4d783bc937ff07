// The pages of comparisons, explanations, detectors and the server in a browser, and every figure that they save.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { compare, explain, finetune, sentences, serve, sweep, trainDetector } from '../dist/index.js';
import { createApp } from '../dist/serve/app.js';
import { essays } from '../test/support/essays.js';
import { tinyModel } from '../test/support/families.js';
import { alteredModel, SAMPLE, scratch, TINY_BERT } from '../test/support/files.js';
import { EASY_TRAINING } from '../test/support/training.js';
import { openPage } from './browser.js';
import { figuresBeside, figuresSavedFrom, svgFaults } from './svg.js';

const QUICK = { texts: SAMPLE, sample: 30, model: TINY_BERT, dims: 4, draws: 19, alphaDraws: 0, permutations: 19 };
const NAMES = { narrow: 'machine-written (GPT-4) abstracts', wide: 'machine-written (Llama) abstracts' };
const named = (texts) => texts.map((text) => ({ ...text, label: NAMES[text.label] }));

/** Opens the page, after holding every figure that it or its folder gives to the standard of a paper. */
async function soundPage(t, path) {
  const { page, faults } = await openPage(t, path);
  const figures = { ...figuresBeside(path), ...(await figuresSavedFrom(page)) };
  t.deepEqual([...faults, ...(await svgFaults(t, figures))], []);
  return page;
}

const textOf = (page, selector) => page.locator(selector).first().textContent();

test.serial('a comparison of two depths says so, and draws no line through the layers that one lacks', async (t) => {
  const shallow = await alteredModel(t, {
    config: { num_hidden_layers: 1 },
    tensors: (all) => all.filter(([name]) => !/layer\.[12]\./.test(name)),
  });
  const folder = scratch(t);
  const runs = [];
  for (const [name, model] of Object.entries({ deep: TINY_BERT, shallow }))
    runs.push(
      (
        await sweep({
          ...QUICK,
          model,
          out: join(folder, `a-long-name-of-a-run-with-the-${name}-model-on-the-very-same-texts`),
        })
      ).run,
    );
  const page = await soundPage(t, (await compare({ runs, out: scratch(t) })).report);
  t.regex(await textOf(page, '#findings'), /The models differ: .* with 3 blocks and .* with 1 block, so layers/);
  t.true((await page.locator('#findings li').count()) <= 4);
  const lines = await page
    .locator('[data-name=probe] .mark-line path')
    .evaluateAll((all) => all.map((own) => own.getAttribute('d')));
  t.deepEqual(
    lines.map((line) => line.split('L').length - 1),
    [3, 0],
  );
  t.regex(await textOf(page, '[data-name=probe] .role-legend'), /deep.*shallow/);
});

test.serial('a comparison of reducers gives their distortion, and no setting that one does not read', async (t) => {
  const runs = [];
  for (const method of ['subspace', 'pca'])
    runs.push((await sweep({ ...QUICK, method, out: join(scratch(t), method) })).run);
  const { report, csv } = await compare({ runs, out: scratch(t) });
  const page = await soundPage(t, report);
  t.regex(await textOf(page, '#findings'), /typical error in a distance.*% in subspace, against .*% in pca/);
  t.regex(await textOf(page, '[data-name=overview]'), /Error after rescaling/);
  t.notRegex(await textOf(page, 'main'), /--iterations|models differ/);
  t.regex(readFileSync(csv, 'utf8'), /rescaledError/);
});

test.serial(
  'a detector’s pages define their features, point one way, and say that they rest on a sample',
  async (t) => {
    const texts = named(essays(30));
    const { model, report } = await trainDetector({ texts, sample: 50, encoder: 'none', out: scratch(t) });
    const detector = await soundPage(t, report);
    t.regex(await textOf(detector, 'main ul'), /a sample of 50 of the 60 texts/);
    t.regex(
      await textOf(detector, 'figure'),
      /Above 0: machine-written \(Llama\) abstractsBelow 0: machine-written \(GPT-4\)/,
    );
    const explained = await soundPage(
      t,
      (await explain({ texts: named(essays(2, 1)), model, out: scratch(t) })).report,
    );
    t.regex(await textOf(explained, '[data-name*=beeswarm]'), /towards machine-written \(Llama\)/);
    t.regex(await textOf(explained, '[data-name*=waterfall]'), /Distinct words = \d+/);
    for (const page of [detector, explained]) {
      t.regex(await textOf(page, '#features ~ table'), /Distinct words.*num_unique_lemmas/);
      t.notRegex((await page.locator('figure, main > .scrolls').allTextContents()).join(), /_/);
    }
    // Whichever class a text is explained for, a bar for the second is orange.
    const bars = await explained.locator('[data-name*=waterfall]').evaluateAll((figures) => {
      const { tables } = JSON.parse(document.getElementById('page-data').textContent);
      return figures.flatMap((figure) =>
        tables[figure.dataset.name].map((row, place) => ({
          ...row,
          fill: figure.querySelectorAll('.mark-rect.role-mark path')[place].getAttribute('fill'),
        })),
      );
    });
    t.is(new Set(bars.map(({ target }) => target)).size, 2);
    for (const { target, shap, fill } of bars.filter((own) => own.shap !== 0))
      t.is(fill === '#E69F00', shap > 0 === (target === NAMES.wide));
  },
);

test.serial('the page of sentences fills its images, marks its best cell and explains binning', async (t) => {
  const { report, results, best } = await sentences({
    texts: named(essays(25)),
    sample: 40,
    embedding: 'bow',
    out: scratch(t),
  });
  const page = await soundPage(t, report);
  t.regex(await textOf(page, 'main'), /a sample of 40 of the 50 texts.*Binning fits no weights/s);
  t.true((await page.locator('td b').textContent()).startsWith(`★ ${results[best.position].accuracy.toFixed(3)}`));
  const filled = await page
    .locator('[data-name=images-bow] .mark-rect.role-mark')
    .evaluateAll((all) => all.map((own) => own.getBBox()).map(({ width, height }) => width * height));
  t.true(Math.max(...filled) > 100 * 100);
});

test.serial('the figures of words, pairs, dimensions, training and checkpoints are sound', async (t) => {
  const { model, report } = await finetune({ ...EASY_TRAINING, epochs: 1, keepCheckpoints: 2, out: scratch(t) });
  const { run } = await sweep({ ...QUICK, out: scratch(t) });
  const texts = [{ id: '論文の要旨その一'.repeat(4), text: '星と彗星 star 機械が書いた dough' }];
  for (const path of [
    report,
    (await explain({ texts, model, interactions: true, out: scratch(t) })).report,
    (await explain({ run, by: 'dimension', layer: 2, sample: 3 })).report,
    (await sweep({ ...QUICK, model, checkpoints: true, out: scratch(t) })).report,
  ])
    await soundPage(t, path);
});

test.serial('the paste page shows how much of the probability a language model’s answers hold', async (t) => {
  const { url, close } = await serve({
    model: tinyModel('gpt2'),
    answers: ['star', 'dough'],
    encoder: 'none',
    port: 0,
  });
  t.teardown(close);
  const { page } = await openPage(t, `${url}/`);
  await page.locator('#text').fill('The dough and the ');
  await page.locator('#send').click();
  await page.locator('#verdict h2').waitFor();
  t.regex(await textOf(page, '#verdict'), /The answers hold .*% of the model’s probability.*every word left out/);
});

test.serial('the paste page shows what was not read, errors and test accuracy, and no stale verdict', async (t) => {
  const { model, scores } = await finetune({ ...EASY_TRAINING, epochs: 1, maxTokens: 64, out: scratch(t) });
  const { url, close } = await serve({ model: [model, TINY_BERT], encoder: 'none', port: 0 });
  t.teardown(close);
  const { page } = await openPage(t, `${url}/`);
  const send = async (text, answer) => {
    await page.locator('#text').fill(text);
    await page.locator('#send').click();
    await page.locator('#status', { hasText: answer }).waitFor();
  };
  await send('star and comet dough '.repeat(40), 'answers');
  const first = page.locator('#verdict .text').first();
  t.deepEqual(
    [(await first.locator('.unseen').count()) > 0, (await first.locator('.player').count()) > 7],
    [true, true],
  );
  const verdict = await textOf(page, '#verdict');
  t.true(verdict.includes(`test texts was ${scores.model.accuracy.toFixed(3)} (95% interval`));
  t.regex(verdict, /unseen by the model.*Standard error.*accuracy is unknown/);
  t.notRegex(await textOf(page, '#status'), /different answers/);
  t.regex(verdict, /start from a base value of [+-]\d/);
  t.regex(await textOf(page, '#caution'), /^A model’s answer/);
  await page.locator('#second summary').click();
  await page.locator('#pair').fill('comet');
  await page.locator('#second summary').click();
  await send(`${'star and '.repeat(13)}🙂`, 'answers');
  t.is(await first.locator('.player').count(), 27);
  t.is(await first.locator('.unknown').textContent(), '🙂');
  await send('…', /no words/);
  t.is(await textOf(page, '#verdict'), '');
});

test.serial('the paste page gives its place in the queue, and can be cancelled there or at work', async (t) => {
  const started = [];
  const analyze = ({ text }, left) =>
    new Promise((resolve) => {
      started.push({ text, left });
      left.addEventListener('abort', () => resolve({ refusal: 'Left.' }));
    });
  const app = await createApp({ analyze, host: '127.0.0.1', queue: 4, onProgress: () => {} });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  t.teardown(() => app.close());
  const other = new AbortController();
  fetch(`${url}/analyze`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"text":"first"}',
    signal: other.signal,
  }).catch(() => {});
  const { page } = await openPage(t, `${url}/`);
  const says = (text) => page.locator('#status', { hasText: text }).waitFor();
  const holds = async (requests) => {
    while ((await (await fetch(`${url}/health`)).json()).requests !== requests) await sleep(20);
  };
  for (const text of ['dropped', 'kept']) {
    await page.locator('#text').fill(text);
    await page.locator('#send').click();
    await says('Waiting: 1 text ahead of yours.');
    if (text === 'kept') other.abort();
    if (text === 'kept') await says('Working on your text');
    await page.locator('#cancel').click();
    await says('Cancelled.');
    await holds(text === 'kept' ? 0 : 1);
  }
  t.deepEqual(
    started.map(({ text, left }) => [text, left.aborted]),
    [
      ['first', true],
      ['kept', true],
    ],
  );
});
