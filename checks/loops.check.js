import { join } from 'node:path';
import test from 'ava';
import { analyze, homology, reduce, report, sweep } from '../dist/index.js';
import { ROOT, scratch } from '../test/support/files.js';
import { openPage } from './browser.js';
import { dataFile } from './support.js';

const FEW_DRAWS = { draws: 19, alphaDraws: 0, permutations: 0 };

test.serial('BERT’s months close into a ring in its last layer, and the page draws it', async (t) => {
  const texts = join(ROOT, 'examples/months.csv');
  const columns = { spanColumn: 'month', cycleColumn: 'month', within: 'template' };
  const { analysis, report: path } = await sweep({ texts, ...columns, ...FEW_DRAWS, draws: 0, out: scratch(t) });
  const passing = (name) => analysis.layers.filter(({ tests }) => tests[name].significant).map(({ layer }) => layer);
  t.deepEqual(passing('ring'), ['12']);
  t.deepEqual(
    analysis.claims.map(({ test }) => test),
    ['order', 'ring'],
  );
  t.true(passing('order').length >= 13);
  const { page, faults } = await openPage(t, path);
  await page.locator('[data-name=ring]', { hasText: '12: a ring' }).waitFor();
  await page.locator('#map', { hasText: 'September' }).waitFor();
  await page.selectOption('[name=colouring]', { label: 'template' });
  await page.locator('#map', { hasText: 't01 (12)' }).waitFor();
  t.deepEqual(faults, []);
});

test.serial('Mistral’s months are a leading loop, and the page lists them in the calendar’s order', async (t) => {
  const [states, texts] = ['npy', 'csv'].map((extension) => dataFile(`manifolds/months.${extension}`));
  const { run } = await reduce({ run: states, texts, out: scratch(t) });
  await homology({ run, sample: 120 });
  t.like((await analyze({ run, ...FEW_DRAWS })).layers[0], { tests: { leadingLoop: { significant: true } } });
  const { page, faults } = await openPage(t, (await report({ run })).report);
  await page.selectOption('[name=bar]', { label: 'Leading loop, by angle' });
  await page.locator('#map', { hasText: 'Angle in radians' }).waitFor();
  const listed = (await page.locator('#reading h4 .quiet').allTextContents()).map((facts) => facts.slice(0, 3));
  const months = [...new Set(listed)];
  const year = 'jan feb mar apr may jun jul aug sep oct nov dec ';
  t.is(months.length, 12);
  t.true(
    [months, months.toReversed()].some((order) => year.repeat(2).includes(order.join(' '))),
    months.join(' '),
  );
  t.deepEqual(faults, []);
});
