import { readFileSync } from 'node:fs';
import test from 'ava';
import { readTexts, sweep } from '../dist/index.js';
import { SAMPLE, scratch, TINY_BERT } from '../test/support/files.js';
import { openPage } from './browser.js';

const LABELS = ['x<y & </script>', '<b>z "雨" \u0007'];

test('the report opens offline, draws every figure and shows labels literally', async (t) => {
  const texts = (await readTexts(SAMPLE)).map(({ text }, row) => ({ text, label: LABELS[row % 2] }));
  const { report, figures } = await sweep({ texts, model: TINY_BERT, maxDim: 2, out: scratch(t) });
  const { page, faults } = await openPage(t, report);

  const widths = await page.$$eval('figure svg', (drawings) =>
    drawings.map((drawing) => drawing.getBoundingClientRect().width),
  );
  t.is(widths.length, figures.length);
  t.true(widths.every((width) => width > 250));
  t.is(await page.locator('#layer-02 figure').first().locator('.role-mark path').count(), texts.length);
  t.true((await page.locator('#layer-02').textContent()).includes(`${LABELS[0]} (60)`));
  t.regex(await page.locator('#layer-02').textContent(), /voids \(H2\)/);
  t.is(await page.locator('script, figure b').count(), 0);
  t.is(await page.locator('#betti-table tbody tr').count(), 5);

  await page.setViewportSize({ width: 400, height: 800 });
  t.true(await page.evaluate(() => document.documentElement.scrollWidth <= 400));

  const isWellFormed = (svg) => !new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror');
  t.deepEqual(faults, []);
  for (const figure of figures) t.true(await page.evaluate(isWellFormed, readFileSync(figure, 'utf8')), figure);
});
