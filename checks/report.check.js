import { existsSync, readFileSync } from 'node:fs';
import test from 'ava';
import { compare, explain, finetune, openRun, readTexts, sweep } from '../dist/index.js';
import { SAMPLE, scratch, TINY_BERT } from '../test/support/files.js';
import { openPage, saved } from './browser.js';

const LABELS = ['x<y & </script>', '<b>z "雨" \u0007'];
const HOSTILE = '<img src=x onerror=alert(1)> </script><!-- <script>';
const isWellFormed = (svg) => !new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror');

test.serial('the report works offline, by mouse and by keyboard, and shows hostile text literally', async (t) => {
  const texts = (await readTexts(SAMPLE)).map(({ text }, row) => ({
    text: `${HOSTILE} ${text}`,
    label: LABELS[row % 2],
  }));
  const { model } = await finetune({ texts, model: TINY_BERT, epochs: 1, maxTokens: 96, out: scratch(t) });
  const options = { texts, model, trained: 'include', sample: 40, maxDim: 2, tsne: true, draws: 19, permutations: 19 };
  const { run, report, figures } = await sweep({ ...options, out: scratch(t) });
  await explain({ run, by: 'sentence', sample: 'all' });
  const { page, faults } = await openPage(t, report);
  const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

  const link = page.getByRole('link', { name: 'Explanations by sentence' });
  t.true(existsSync(new URL(await link.evaluate(({ href }) => href))));
  await page.locator('input[value="01"]').focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowRight');
  for (const title of ['map', 'longest bars', 'loops (H1)', 'voids (H2)', 'Betti curves', 'Rips loops by class'])
    await shows('#explorer figure', `Layer 02: ${title}`);
  await shows('#map', `${LABELS[0]} (20)`);
  const points = page.locator('#map .role-mark').last().locator('path');
  t.is(await points.count(), 40);
  await points.last().hover();
  await shows('#reading', HOSTILE);

  await page.locator('#longest .mark-rect path').first().click();
  await shows('#reading', /Rips loop 1.*(stands out|is not shown to stand out) among these bars/);
  const opened = await openRun(run);
  const [all, { layers }] = [await opened.texts(), await opened.analysis()];
  const onCycle = layers.find(({ layer }) => layer === '02').longestLoops.rips[0].rows.map((row) => all[row].text);
  t.deepEqual(await page.locator('#reading p[dir]').allTextContents(), onCycle);
  t.true((await page.locator('#reading .player').count()) >= onCycle.length);

  await page.locator('#map').focus();
  await page.keyboard.press('ArrowRight');
  t.is(await page.locator('#reading article.pinned').count(), 1);
  await page.selectOption('[name=colouring]', 'length');
  for (const [layout, name] of [
    ['tsne', 't-SNE 1'],
    ['umap', 'UMAP 1'],
  ]) {
    await page.selectOption('[name=layout]', layout);
    await shows('#map', name);
  }
  t.true(await page.evaluate(isWellFormed, await saved(page, 'layer-02-umap-length.svg')));
  t.is((await saved(page, 'layer-02-umap-length.csv')).trim().split('\n').length, 41);
  t.regex(await saved(page, 'cka.csv'), /^\uFEFFlayer,other,cka\n01,01,1\n/);
  t.is(await page.getByText('Save SVG').count(), await page.locator('figure').count());
  t.is(await page.locator('img, figure b').count(), 0);
  t.is(await page.locator('#betti-table tbody tr').count(), 5);

  await page.setViewportSize({ width: 400, height: 800 });
  t.true(await page.evaluate(() => document.documentElement.scrollWidth <= 400));
  await page.locator('label', { has: page.locator('input[value="00"]') }).click();
  await shows('#layer-summary', 'one point');
  t.deepEqual(faults, []);
  for (const figure of figures) t.true(await page.evaluate(isWellFormed, readFileSync(figure, 'utf8')), figure);

  const comparison = await openPage(t, (await compare({ runs: [run, run], out: scratch(t) })).report);
  t.regex(await saved(comparison.page, 'probe.csv'), /series,layer,value/);
  t.deepEqual(comparison.faults, []);
});
