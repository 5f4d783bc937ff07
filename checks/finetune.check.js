import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { finetune, predict } from '../dist/index.js';
import { bettiscope, SAMPLE, scratch } from '../test/support/files.js';
import { bruteForce } from '../test/support/games.js';
import { assertClose } from '../test/support/numbers.js';
import { EASY_TRAINING } from '../test/support/training.js';
import { openPage } from './browser.js';
import { loadedByPython, maskedMargins } from './python.js';
import { resultOf } from './support.js';

const folder = mkdtempSync(join(tmpdir(), 'bettiscope-'));
test.after.always(() => rmSync(folder, { recursive: true, force: true }));
const trained = resultOf('finetune', SAMPLE, '--epochs', 1, '--max-tokens', 20, '--out', join(folder, 'model'));

test.serial('a real classifier’s Shapley values equal those of PyTorch by brute force', async (t) => {
  const { model } = await trained;
  const words = ['Naïve', 'stargazers', 'over-salt', 'the', 'minestrone', 'at', 'dusk'];
  const [found] = (await resultOf('explain', '--text', words.join(' '), '--model', model)).explanations;
  const table = await maskedMargins(t, model, found.target, words);
  const ours = [found.baseValue, found.value, ...found.players.map(({ shap }) => shap)];
  t.log('largest difference', assertClose(t, ours, [table[0], table.at(-1), ...bruteForce(table)], 1e-3));
});

test.serial('bert-base learns the bundled topics, and Python loads it whole and gives the same logits', async (t) => {
  const { model, scores, classes } = await trained;
  t.true(scores.model.accuracy > 0.85);
  const texts = ['Mars is bright tonight.', 'Stir the soup, and then stir it again. '.repeat(9)];
  const { predictions } = await predict({ texts, model });
  const { logits, ...loaded } = await loadedByPython(t, model, texts);
  t.deepEqual(loaded, { faults: [], classes });
  t.log(
    'largest difference',
    assertClose(
      t,
      predictions.flatMap((prediction) => prediction.logits),
      logits,
      1e-3,
    ),
  );
});

test.serial('predict refuses the base model', async (t) => {
  const { status, stderr } = await bettiscope(['predict', SAMPLE, '--model', 'google-bert/bert-base-uncased']);
  t.is(status, 2);
  t.regex(stderr, /has no trained head/);
});

test.serial('the training report opens offline and shows labels literally', async (t) => {
  const { report, classes, scores } = await finetune({ ...EASY_TRAINING, out: scratch(t) });
  const { page, faults } = await openPage(t, report);
  t.is(await page.locator('figure svg').count(), 3);
  t.is(await page.locator('.saving button').count(), 6);
  t.deepEqual(await page.locator('#confusion tbody th').allTextContents(), classes);
  t.deepEqual((await page.locator('#confusion td').allTextContents()).map(Number), scores.model.confusion.flat());
  t.deepEqual(faults, []);
});
