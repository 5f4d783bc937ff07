// Interventions and interactions on a real classifier, and the page of a training in a browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { explain, extract, finetune, intervene, sweep } from '../dist/index.js';
import { ROOT, scratch } from '../test/support/files.js';
import { EASY_TRAINING, easyTexts } from '../test/support/training.js';
import { openPage } from './browser.js';

const model = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';

test.serial('DistilBERT uses its sentiment from layer 05, and not the topic', async (t) => {
  const { run } = await extract({ texts: join(ROOT, 'examples/reviews.csv'), model, out: scratch(t) });
  const { layers } = await intervene({ run });
  const rightAt = (kind, from, to) => layers.slice(from, to).map((layer) => layer[kind].accuracy);
  t.true(rightAt('steered', 1, 4).every((share) => share > 0.9));
  t.deepEqual(rightAt('steered', 5, 7), [0, 0]);
  t.true(rightAt('erased', 5, 7).every((share) => Math.abs(share - 0.57) < 0.1));
  t.true(rightAt('random').every((share) => share === 1));
  t.is(layers.find(({ used }) => used).layer, '05');
  t.false((await intervene({ run, labelColumn: 'topic' })).layers.some(({ used }) => used));
});

test.serial('distilgpt2 uses a month at its own token, and its answers go round with the dial', async (t) => {
  const reading = { texts: join(ROOT, 'examples/next-month.csv'), model: 'distilbert/distilgpt2', spanColumn: 'month' };
  const quick = { maxDim: 0, draws: 0, alphaDraws: 0, permutations: 0 };
  const { run, report } = await sweep({
    ...reading,
    ...quick,
    cycleColumn: 'month',
    within: 'template',
    out: scratch(t),
  });
  const { layers, cycle, task } = await intervene({ run, sample: 36 });
  t.true(task.share.value > 0.3);
  t.true(
    layers
      .slice(0, 4)
      .every(({ usesRing, whole, ring, rest }) => usesRing && whole.effect > 0.9 && ring.effect > rest.effect),
  );
  const { page, faults } = await openPage(t, report);
  const title = page
    .locator('form[data-dial] + div figure')
    .last()
    .getByText(/^The answer is/);
  const answered = async (turn, months) => {
    await page.getByLabel('Turn to').fill(turn);
    await title.filter({ hasText: months }).waitFor({ timeout: 5000 });
  };
  await answered('12', /Ju|August|September/);
  await answered('0', /January|February|March/);
  t.deepEqual(faults, []);

  const steered = await intervene({ run, labelColumn: 'month', answers: cycle, sample: 60, within: 'none' });
  t.deepEqual(
    steered.layers
      .filter(({ used }) => used)
      .slice(0, 4)
      .map(({ layer }) => layer),
    ['00', '01', '02', '03'],
  );
  const untrained = await extract({ ...reading, randomWeights: true, out: scratch(t) });
  t.false(
    (await intervene({ run: untrained.run, cycleColumn: 'month', sample: 24 })).layers.some(({ usesRing }) => usesRing),
  );
});

test.serial('the meaning of “Not bad” lies in the pair', async (t) => {
  const { explanations, report } = await explain({
    text: 'Not bad at all.',
    model,
    interactions: true,
    out: scratch(t),
  });
  const [first, second] = explanations[0].interactions.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value));
  t.deepEqual(first.players, [0, 1]);
  t.true(first.value > 10 * Math.abs(second.value));
  const { page, faults } = await openPage(t, report);
  t.regex(await page.locator('[data-name=word-pairs-1]').textContent(), /Not × bad/);
  t.deepEqual(faults, []);
});

test.serial('the map of a training steps on fixed axes, keeps its view, and saves a figure of its own', async (t) => {
  const { model } = await finetune({ ...EASY_TRAINING, keepCheckpoints: 3, out: scratch(t) });
  const quick = { draws: 19, alphaDraws: 0, permutations: 19 };
  const { report } = await sweep({ texts: easyTexts(30, 5), model, checkpoints: true, out: scratch(t), ...quick });
  const { page, faults } = await openPage(t, report);
  const axesAt = async (title) => {
    await page.locator('#map', { hasText: title }).waitFor();
    return page.locator('#map .role-axis-label').allTextContents();
  };
  await page.selectOption('[name=layer]', '02');
  const last = await axesAt('Layer 02, step 32');
  await page.locator('[name=step]').press('ArrowLeft');
  t.deepEqual(await axesAt('Layer 02, step 16'), last);
  t.regex(page.url(), /#layer=02&step=16$/);
  await page.reload();
  await axesAt('Layer 02, step 16');
  await page.click('[name=play]');
  await axesAt('Layer 02, step 32');

  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#map button:has-text("SVG")')]);
  t.regex(readFileSync(await download.path(), 'utf8'), /^<svg(?!.*file:).*Layer 02, step 32/s);
  const ids = await page.$$eval('svg [id]', (all) => all.map(({ id }) => id));
  t.true(ids.length >= 7 && new Set(ids).size === ids.length);
  t.deepEqual(faults, []);
});
