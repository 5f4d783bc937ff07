import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { explain, sweep } from '../dist/index.js';
import { SAMPLE, scratch, TINY_BERT } from '../test/support/files.js';
import { NO_DRAWS } from '../test/support/runs.js';
import { openPage } from './browser.js';

const TEXTS = [
  { id: '<i>"1"', label: '</h3>', text: 'if x<y & </script> <b>z' },
  { id: "2']", label: 'b', text: `雨 "the" \\ \u0007star\u2028🙂 ${'and the dough '.repeat(20)}` },
];

async function assertSoundPage(t, { run, report }, figureCount) {
  const { page, faults } = await openPage(t, report);
  const widths = await page.$$eval('figure svg', (all) => all.map((drawing) => drawing.getBoundingClientRect().width));
  t.true(widths.length >= figureCount && widths.every((width) => width > 200));
  t.is(await page.locator('main script, main b, main i').count(), 0);
  t.is(await page.locator('script').count(), 2);
  t.is(await page.locator('.saving button').count(), 2 * widths.length);
  await page.setViewportSize({ width: 400, height: 800 });
  t.true(await page.evaluate(() => document.documentElement.scrollWidth <= 400));
  t.deepEqual(faults, []);
  const { views } = JSON.parse(readFileSync(join(run, 'run.json'), 'utf8'));
  const isWellFormed = (svg) => !new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror');
  for (const file of Object.keys(Object.values(views)[0].files).filter((name) => name.endsWith('.svg')))
    t.true(await page.evaluate(isWellFormed, readFileSync(join(run, file), 'utf8')), file);
  return page;
}

test.serial('the page shows each text literally, coloured by its values', async (t) => {
  const result = await explain({ texts: TEXTS, model: TINY_BERT, maxTokens: 24, out: scratch(t) });
  const page = await assertSoundPage(t, result, 4);
  t.deepEqual(
    await page.locator('.text').allTextContents(),
    TEXTS.map(({ text }) => text),
  );
  t.is(await page.locator('.unseen').count(), 1);

  const { players } = result.explanations[0];
  const spans = await page
    .locator('.text')
    .first()
    .locator('.player')
    .evaluateAll((all) =>
      all.map((span) => [
        span.textContent,
        getComputedStyle(span)
          .backgroundColor.match(/[\d.]+/g)
          .map(Number),
      ]),
    );
  t.deepEqual(
    spans.map(([text]) => text),
    players.map(({ text }) => text),
  );
  const largest = Math.max(...players.map(({ shap }) => Math.abs(shap)));
  // Among three classes, what counts against the explained one is grey.
  for (const [index, [, [red, , blue, opacity]]] of spans.entries())
    t.true(Math.abs((red === blue ? -1 : 1) * opacity - (0.6 * players[index].shap) / largest) < 0.01);
  t.true((await page.locator('.explained figure').first().textContent()).includes('</'));
});

test.serial('the page of dimensions has a point for each text and dimension', async (t) => {
  const { run } = await sweep({ texts: SAMPLE, model: TINY_BERT, sample: 12, dims: 5, ...NO_DRAWS, out: scratch(t) });
  const page = await assertSoundPage(t, await explain({ run, by: 'dimension', layer: 2, target: 'low' }), 14);
  t.is(await page.locator('figure').first().locator('.role-mark path').count(), 12 * 5);
});
