import test from 'ava';
import { matrixFromRows, persistence } from '../../dist/index.js';
import { principalLayout } from '../../dist/reduce/layout.js';
import { legendEntries } from '../../dist/report/map-figure.js';
import { renderReport } from '../../dist/report/page.js';
import { gaussianCloud } from '../support/numbers.js';

async function render(points, { labels = points.map(() => ''), input = 'texts.csv', scales = [1] } = {}) {
  const [rips, alpha] = ['rips', 'alpha'].map((complex) => persistence(points, { complex }));
  const layer = {
    name: '01',
    layout: await principalLayout(matrixFromRows(points)),
    diagrams: { scale: rips.scale, rips: rips.diagrams, alpha: alpha.diagrams },
    distortion: null,
  };
  const extraction = {
    input,
    columns: { text: 'text' },
    model: 'm',
    modelRevision: 'r',
    device: 'cpu',
    pooling: 'cls',
    maxTokens: 9,
    seed: 0,
    textsRead: 9,
    trained: { texts: 0, excluded: true },
    texts: 9,
    truncated: 0,
    width: 2,
  };
  return renderReport(
    {
      extraction,
      reduction: { method: 'none', dims: 2, iterations: 0, seed: 0, device: 'cpu' },
      homologyDevice: 'cpu',
      labels,
      maxDim: 1,
      scales,
      layers: [layer],
    },
    () => {},
  );
}

test('a layer with over 45,000 bars stays light', async (t) => {
  const { figures } = await render(gaussianCloud(330, 100));
  const { svg } = figures.find(({ name }) => name === 'layer-01-loops');
  t.true(Number(/([\d,]+) Alpha bars/.exec(svg)[1].replace(',', '')) > 45_000);
  t.regex(svg, />1\.155</);
  t.true(svg.length < 150_000);
});

test('the Betti table holds the counts at multiples of the mean distance', async (t) => {
  // A unit square's mean distance is 1.138, and its loop lives from 1 to 1.414.
  const { html } = await render(
    [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ],
    { scales: [0.5, 1, 1.5] },
  );
  const cells = [.../<tbody>(.*?)<\/tbody>/s.exec(html)[1].matchAll(/<td>(.*?)<\/td>/g)].map(([, cell]) => cell);
  t.deepEqual(cells, ['1.14', '4', '1', '1', '0', '1', '0', '0', '1', '0']);
});

test('users’ text stays text', async (t) => {
  const labels = ['</svg><b>z', '__proto__', 'a\u0001b', '0.123456'];
  const { html } = await render(gaussianCloud(4, 2), { labels, input: '<script>x</script>.csv' });
  t.notRegex(html, /<script|<b>z/);
  t.false(html.includes('\u0001'));
  for (const shown of ['&lt;/svg&gt;&lt;b&gt;z (1)', '__proto__ (1)', '0.123456 (1)'])
    t.true(html.includes(shown), shown);
});

test('few or identical points give a page without NaN', async (t) => {
  for (const points of [[[1, 2]], new Array(20).fill([1, 2]), gaussianCloud(2, 2), gaussianCloud(3, 2)]) {
    t.notRegex((await render(points)).html, /NaN|undefined|Infinity/);
  }
});

test('rare labels share a legend entry, and long ones stay apart', (t) => {
  const { entries } = legendEntries([...'abcdefghij', ...'abcdefg']);
  t.deepEqual(entries, [...[...'abcdefg'].map((label) => `${label} (2)`), 'other labels (3)']);
  t.is(
    new Set(legendEntries(['1', '2'].map((middle) => `${'x'.repeat(20)}${middle}${'x'.repeat(20)}`)).entries).size,
    2,
  );
});
