// The sweep's page as a reader uses it, in Chromium and once in Firefox.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import Papa from 'papaparse';
import { range } from '../dist/core/arrays.js';
import { seededRandom } from '../dist/core/random.js';
import { analyze, report } from '../dist/index.js';
import { scratch } from '../test/support/files.js';
import { withLoop } from '../test/support/noise.js';
import { gaussianCloud } from '../test/support/numbers.js';
import { runOfClouds } from '../test/support/states.js';
import { firefoxPage, openPage, saved } from './browser.js';
import { figuresBeside, figuresSavedFrom, svgFaults } from './svg.js';

const TWO = ['machine-written (GPT-4) abstracts', 'machine-written (Llama) abstracts'];
const TWELVE = [
  ...TWO,
  ...[
    '機械が書いた論文の要旨（大規模言語モデル）',
    '人間が書いた論文の要旨',
    'Тексты, написанные машиной',
    'نصوص كتبتها آلة',
  ],
  ...['मशीन द्वारा लिखित', '기계가 쓴 초록', 'WWWWW MMMMM WWWWW MMMMM WWWWW MMMMM', 'a', 'b', 'c'],
];

async function reportOn(t, labels, { texts = 8 * labels.length + 4, layers = 3, hasLoop, ...settings } = {}) {
  const rows = range(texts).map((row) => ({
    id: `t${row}`,
    label: row < 4 ? '' : labels[row % labels.length],
    text: `${row % 7 === 0 ? 'Ｚebra' : 'Horse'} number ${row}. ${'It runs on and on. '.repeat(30 + (row % 9))}`,
  }));
  const clouds = range(layers).map((layer) => gaussianCloud(texts, 6, layer));
  if (hasLoop) clouds[0] = withLoop(clouds[0], 12, seededRandom(0, 'ring'));
  const run = await runOfClouds(t, clouds, { texts: rows });
  await analyze({ run, draws: 19, alphaDraws: 0, permutations: 19, ...settings });
  return (await report({ run })).report;
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const pointsOf = (page) => page.locator('.texts_marks path');
const idsRead = async (page) => (await page.locator('#reading h4').allTextContents()).map((own) => own.split(' ')[0]);

/** Gives each entry of a figure's legend without its count, with its colour and shape. */
function legendOf(page, selector) {
  return page
    .locator(`${selector} .role-legend-symbol path`)
    .evaluateAll((symbols) =>
      symbols.map((symbol) => [
        symbol.parentNode.parentNode.querySelector('text').textContent.replace(/ \(\d+\)$/, ''),
        symbol.getAttribute('fill'),
        symbol.getAttribute('d'),
      ]),
    );
}

test.serial('the address keeps the view, a click pins a text, and a search rings its texts', async (t) => {
  const path = await reportOn(t, TWO, { texts: 44, hasLoop: true });
  const { page, faults } = await openPage(t, path);
  await shows(page, '#map', 'Angle in radians');
  await page.locator('.controls label', { hasText: '01' }).first().click();
  await page.selectOption('[name=layout]', 'umap');
  await shows(page, '#map', /UMAP 1.*no angle \(44\).*No angles/);
  t.is(await page.evaluate(() => location.hash), '#layer=01&map=umap');

  await pointsOf(page).last().click();
  await shows(page, '#map', 'Boxed: text t');
  const pinned = await idsRead(page);
  for (const point of range(5)) await pointsOf(page).nth(point).dispatchEvent('mouseover');
  await page.locator('#reading').hover();
  await page.locator('.controls label', { hasText: '02' }).first().click();
  await shows(page, '#map', 'Layer 02');
  t.deepEqual(await idsRead(page), pinned);

  await page.locator('#longest .mark-rect path').first().click();
  await shows(page, '#map', 'Ringed and joined: Rips loop 1');
  await page.locator('#longest .mark-rect path[stroke]').waitFor();
  await page.locator('nav a', { hasText: 'Methods' }).click();
  t.is(await page.evaluate(() => document.activeElement.id), 'methods');
  const [hash, read] = [await page.evaluate(() => location.hash), await idsRead(page)];
  t.is(hash, `#layer=02&map=umap&bar=0&text=${pinned}&section=methods`);
  const sent = await openPage(t, path, hash);
  await shows(sent.page, '#map', /Layer 02.*Rips loop 1.*Boxed/);
  await shows(sent.page, '#map', 'UMAP 1');
  t.deepEqual(await idsRead(sent.page), read);

  // Four texts have no label, which does not make the word theirs.
  await page.getByRole('searchbox').fill('label');
  await shows(page, '#reading', 'It finds 0 of 44 texts');
  await page.getByRole('searchbox').fill('zebra');
  await shows(page, '#map', 'Ringed: Search for “zebra”');
  const [panel, match] = await Promise.all(
    ['#reading', '#reading article:not(.pinned) h4'].map((own) => page.locator(own).first().boundingBox()),
  );
  t.true(match.y + match.height < panel.y + panel.height);
  await page.getByRole('button', { name: 'Unpin' }).click();
  t.deepEqual(
    await idsRead(page),
    range(7).map((own) => `t${7 * own}`),
  );
  await page.evaluate(() => location.assign('#layer=99&map=none&colour=length&text=nobody&bar=x'));
  await shows(page, '#map', /Component 1.*Length in characters/);
  await shows(page, '#address-note', 'has no layer “99” and no map “none”');
  t.notRegex(await page.locator('#map').textContent(), /e\+/);
  t.deepEqual([...faults, ...sent.faults], []);
});

test.serial('a renamed page keeps its colour bars, and saves figures that stand alone', async (t) => {
  const renamed = join(scratch(t), 'report (1).html');
  copyFileSync(await reportOn(t, TWO), renamed);
  const { page } = await openPage(t, renamed, '#layer=01&colour=length&bar=0&text=t5');
  await shows(page, '#map', 'Length in characters');
  await page.locator('#chart-2 svg').waitFor();
  const ids = await page.locator('linearGradient').evaluateAll((all) => all.map(({ id }) => id));
  t.deepEqual([ids.length, new Set(ids).size], [2, 2]);
  for (const bar of await page.locator('.role-legend-gradient path').all()) {
    const drawn = await bar.screenshot();
    t.false(drawn.equals(await bar.screenshot({ style: '.role-legend-gradient path { fill: none }' })));
  }
  const figures = await figuresSavedFrom(page);
  t.regex(figures['saved layer-01-map-length.svg'], /Ringed and joined: Rips loop 1.*Boxed: text t5/);
  t.deepEqual(await svgFaults(t, figures), []);
});

test.serial(
  'in Firefox, the page opens at its address, pins, searches, and saves figures that stand alone',
  async (t) => {
    const renamed = join(scratch(t), 'report (1).html');
    copyFileSync(await reportOn(t, TWO, { texts: 44 }), renamed);
    const [page, faults] = [await firefoxPage(t), []];
    page.on('pageerror', (error) => faults.push(error.message));
    const says = (selector, text) =>
      page.waitForFunction((own, words) => document.querySelector(own).textContent.includes(words), {}, selector, text);
    await page.goto(`${pathToFileURL(renamed)}#layer=01&map=umap&colour=length&bar=0`);
    for (const text of ['Layer 01', 'UMAP 1', 'Length in characters', 'Rips loop 1']) await says('#map', text);
    const bar = await page.$('#map .role-legend-gradient path');
    const drawn = await bar.screenshot({ encoding: 'base64' });
    await bar.evaluate((path) => path.setAttribute('fill', 'none'));
    t.not(await bar.screenshot({ encoding: 'base64' }), drawn);
    await page.click('.texts_marks path:last-child');
    await says('#map', 'Boxed: text t');
    await page.click('[value="02"] + span');
    await page.type('[name=search]', 'zebra');
    await says('#reading', 'It finds 7 of 44 texts');
    await page.reload();
    for (const text of ['Layer 02', 'UMAP 1', 'Search for “zebra”', 'Boxed: text t']) await says('#map', text);
    await page.waitForSelector('#chart-2 svg');
    t.deepEqual([...faults, ...(await svgFaults(t, await figuresSavedFrom(page)))], []);
  },
);

for (const labels of [TWO, TWELVE])
  test.serial(`each of ${labels.length} labels has one name, colour and shape on the whole page`, async (t) => {
    const path = await reportOn(t, labels);
    const { page } = await openPage(t, path);
    await page.locator('#chart-2 svg').waitFor();
    const [map, classes] = [await legendOf(page, '#map'), await legendOf(page, '#chart-2')];
    t.deepEqual(map.slice(0, -1), classes);
    for (const part of range(3)) t.is(new Set(map.map((entry) => entry[part])).size, labels.length + 1);
    for (const name of TWO) t.true(map.some(([entry]) => entry === name));
    const layer = await page.locator('[name=layer]:checked').inputValue();
    const { data } = Papa.parse((await saved(page, `layer-${layer}-map.csv`)).trim(), { header: true });
    t.deepEqual(Object.keys(data[0]), ['id', 'label', 'length', 'x', 'y']);
    t.deepEqual([...new Set(data.map(({ label }) => label))].sort(), ['', ...labels].sort());
    t.deepEqual(await svgFaults(t, figuresBeside(path)), []);
  });

for (const [name, size] of Object.entries({
  '30 layers': { layers: 31 },
  '2,000 texts': { layers: 1, texts: 2000, tested: 2000, draws: 0, permutations: 0 },
}))
  test.serial(`with ${name}, the opening and the explorer each fit a screen of 1280 × 720`, async (t) => {
    const path = await reportOn(t, TWO, size);
    const { page } = await openPage(t, path);
    const bottomOf = (selector) => page.locator(selector).evaluate((own) => own.getBoundingClientRect().bottom);
    t.true((await bottomOf('#findings')) <= 720);
    await page.locator('nav a', { hasText: 'Layers' }).click();
    t.true((await bottomOf('#map svg')) <= 720);
    const figures = Object.entries(figuresBeside(path)).filter(([file]) => !/^layer-(?!00)/.test(file));
    t.deepEqual(await svgFaults(t, Object.fromEntries(figures)), []);
  });

test.serial('the check of figures finds each fault that is planted', async (t) => {
  const svg = (body) => `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40">${body}</svg>`;
  const gradient = '<linearGradient id="a"><stop stop-color="red"/></linearGradient>';
  const faults = await svgFaults(t, {
    sound: svg(`${gradient}<rect width="9" height="9" fill="url(#a)"/><text y="20">one</text>`),
    outside: svg(`${gradient}<rect width="9" height="9" fill="url(file:///page.html#a)"/>`),
    crowded: svg('<text y="20">one</text><text x="9" y="22">two</text><text x="80" y="20">three</text>'),
  });
  t.deepEqual(faults, [
    'outside refers to url(file:///page.html#a)',
    'outside has a blank colour bar',
    'crowded prints "two" on "one"',
    'crowded cuts off "three"',
  ]);
});
