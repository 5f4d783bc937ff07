import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { matrixFromRows } from '../../dist/core/matrix.js';
import { seededRandom } from '../../dist/core/random.js';
import { analyze, analyzeStates, persistence, report } from '../../dist/index.js';
import { tsneLayout } from '../../dist/reduce/tsne.js';
import { umapLayout } from '../../dist/reduce/umap.js';
import { drawChart } from '../../dist/report/kit/figure.js';
import { diagramChart } from '../../dist/report/sweep/layer/bars-figure.js';
import { headlines } from '../../dist/report/sweep/opening/headlines.js';
import { drawOverview } from '../../dist/report/sweep/opening/overview.js';
import { drawing } from '../support/blank-figures.js';
import { withClusters, withLoop } from '../support/noise.js';
import { distance, gaussianCloud, rowsOf } from '../support/numbers.js';
import { runOfClouds } from '../support/states.js';

async function render(t, layers, { texts, allTests, ...options } = {}) {
  const run = await runOfClouds(t, layers, { texts });
  if (allTests) await analyze({ run, allTests, draws: 59, threads: 1 });
  const html = readFileSync((await report({ run, threads: 1, ...options })).report, 'utf8');
  const [markup, json] = /^(.*)<script type="application\/json" id="page-data">(.*?)<\/script>/s.exec(html).slice(1);
  const table = (name) =>
    Papa.parse(readFileSync(join(run, 'figures', `${name}.csv`), 'utf8').trim(), { header: true }).data;
  return { run, html, markup, data: JSON.parse(json), table };
}

test('a layer with over 45,000 bars stays light, and its table counts them all', async (t) => {
  const [rips, alpha] = ['rips', 'alpha'].map((complex) => persistence(gaussianCloud(330, 100), { complex }));
  const diagrams = { scale: rips.scale, rips: rips.diagrams, alpha: alpha.diagrams };
  const { svg, table } = await drawing(drawChart)(diagramChart({ name: '01', diagrams }, 1));
  t.true(alpha.diagrams[1].length / 2 > 45_000);
  t.is(
    table.reduce((total, { count }) => total + count, 0),
    (rips.diagrams[1].length + alpha.diagrams[1].length) / 2,
  );
  t.regex(svg, />1\.155</);
  t.true(svg.length < 150_000);
});

test('the Betti table holds the counts at multiples of the mean distance', async (t) => {
  // A unit square's mean distance is 1.138, and its loop lives from 1 to 1.414.
  const { markup } = await render(
    t,
    [
      [
        [0, 0],
        [0, 1],
        [1, 0],
        [1, 1],
      ],
    ],
    { scales: [0.5, 1, 1.5] },
  );
  const cells = [.../betti-table.*?<tbody>(.*?)<\/tbody>/s.exec(markup)[1].matchAll(/<td>(.*?)<\/td>/g)].map(
    ([, cell]) => cell,
  );
  t.deepEqual(cells, ['1.14', '4', '1', '1', '0', '1', '0', '0', '1', '0']);
  t.regex(markup, /Loops were not tested/);
});

test('the opening says what exceeds the null, and the bars beyond it are marked', async (t) => {
  const ring = withLoop(gaussianCloud(50, 30, 1), 10, seededRandom(0, 'ring'));
  const { run, markup, data, table } = await render(
    t,
    [gaussianCloud(50, 30), ring, withClusters(gaussianCloud(50, 30, 2), 14)],
    { allTests: true },
  );
  t.regex(markup, /A Rips loop stands out at layer 01, /);
  t.regex(markup, /fall into clusters at layer 02, over 50 texts \(/);
  const marked = (layer) =>
    table(`layer-${layer}-longest`)
      .filter(({ exceedsNull }) => exceedsNull === 'true')
      .map(({ name }) => name);
  t.deepEqual(['00', '01', '02'].map(marked), [[], ['Rips loop 1', 'Alpha loop 1'], ['H0 1: 25 + 25']]);
  t.is(table('layer-01-loops').filter(({ kind }) => kind === 'Past the null').length, 2);
  const { texts } = data.layers[1].shape.bars[0];
  const [{ birth }] = (await analyze({ run })).layers[1].longestLoops.rips;
  const steps = texts.map((text, step) => distance(ring[text], ring[texts.at(step - 1)]));
  t.true(Math.abs(Math.max(...steps) / persistence(ring).scale - birth) < 1e-5);
});

test('a ring that holds nearly all the variance is found, though restored norms would rebuild it', async (t) => {
  const { markup, table } = await render(t, [withLoop(gaussianCloud(50, 4, 1), 12, seededRandom(0, 'ring'))], {
    allTests: true,
  });
  t.regex(markup, /A Rips loop stands out at layer 00/);
  t.is(table('layer-00-longest')[0].exceedsNull, 'true');
});

test('noise is reported as noise, and users’ text stays text', async (t) => {
  const labels = ['</svg><b>z', '__proto__', 'a\u0001b', '=1+1'];
  const texts = gaussianCloud(24, 1).map((_, row) => ({ text: `</script><!-- ${row} secret`, label: labels[row % 4] }));
  const { html, markup, data, table } = await drawing(render)(t, [gaussianCloud(24, 3)], { texts, excerpt: 16 });
  t.regex(markup, /In no layer is it shown that a Rips loop stands out/);
  t.notRegex(markup, /<script|<b>z/);
  t.false(html.includes('\u0001') || html.includes('secret'));
  t.like(data.texts[0], { excerpt: '</script><!-- 0 ', isCut: true });
  t.true(table('layer-00-map').some(({ label }) => label === "'=1+1"));
});

test('few or identical points give a page without NaN', async (t) => {
  const twins = [...gaussianCloud(2, 2), ...gaussianCloud(2, 2)];
  for (const points of [
    [[1, 2]],
    new Array(20).fill([1, 2]),
    gaussianCloud(2, 2),
    gaussianCloud(3, 2),
    [...twins, ...twins, ...twins],
  ]) {
    const { markup, data } = await drawing(render)(t, [points], { tsne: true });
    t.notRegex(markup, /NaN|undefined|Infinity/);
    t.true(
      Object.values(data.layers[0].shape?.maps.positions ?? {})
        .flat()
        .every(Number.isFinite),
    );
  }
});

test('UMAP and t-SNE keep clusters apart, and repeat with their seed at any scale', (t) => {
  // The start knows nothing of the clusters.
  const umap = (points, seed) => umapLayout(points, matrixFromRows(gaussianCloud(points.rows, 2)), seed);
  for (const [seed, count] of [10, 14, 20, 30, 40].entries())
    for (const layout of [umap, tsneLayout]) {
      const points = withClusters(gaussianCloud(count, 5), 15);
      const map = rowsOf(layout(matrixFromRows(points), seed));
      const nearest = (row) =>
        [...map.keys()].sort((a, b) => distance(map[a], map[row]) - distance(map[b], map[row]))[1];
      t.true(
        [...map.keys()].every((row) => nearest(row) % 2 === row % 2),
        `${layout.name} of ${count}`,
      );
      t.deepEqual(rowsOf(layout(matrixFromRows(points.map((point) => point.map((value) => value * 1024))), seed)), map);
    }
});

test('copies and rare labels are left out and counted, and pass for no structure', async (t) => {
  const points = gaussianCloud(65, 20, 3);
  const labelOf = (row) => (row < 60 ? 'ab'[row % 2] : 'rare');
  const rows = [...points.keys(), ...[0, 2, 4, 6].flatMap((row) => new Array(7).fill(row))];
  const texts = rows.map((row) => ({ label: labelOf(row) }));
  const { markup } = await render(t, [rows.map((row) => points[row])], { texts });
  for (const sentence of [
    /In no layer is it shown that a linear probe tells .* apart better than shuffled labels/,
    /left out the class “rare”, with under a third/,
    /28 texts with the same states/,
    /In no layer is it shown that the texts fall into clusters/,
    /took 30 texts of each class.*In no layer is it shown .* total H0 persistence .* Rips’s Betti-1 curve/,
  ])
    t.regex(/id="all-findings".*?<\/details>/s.exec(markup)[0], sentence);
});

const headlinesOf = (markup) =>
  [.../id="findings">(.*?)<\/ul>/s.exec(markup)[1].matchAll(/<li>(.*?)<\/li>/g)].map(([, own]) => own);

test('the page opens with one figure and at most four sentences, and a loop that stands out comes first', async (t) => {
  const texts = gaussianCloud(50, 1).map((_, row) => ({ label: 'ab'[row % 2] }));
  const layers = [
    withLoop(gaussianCloud(50, 30, 1), 10, seededRandom(0, 'ring')),
    ...[2, 3, 4].map((seed) => withClusters(gaussianCloud(50, 30, seed), 14)),
  ];
  const { markup, table } = await render(t, layers, { texts });
  const sentences = headlinesOf(markup);
  t.is(sentences.length, 3);
  for (const sentence of sentences) t.notRegex(sentence, /\. /);
  t.regex(sentences[0], /^A Rips loop stands out at layer 00, over 50 texts/);
  t.regex(
    sentences[1],
    /^A linear probe tells .* at layers 01 to 03, over 50 texts: at layer 0\d, its accuracy is 0\.9\d .*, and chance gives 0\.50\.$/,
  );
  t.regex(sentences[2], /^The texts fall into clusters at layers 01 to 03, over 50 texts/);
  t.is(markup.slice(0, markup.indexOf('id="findings"')).match(/<figure/g).length, 1);
  const probe = table('overview').filter(({ series }) => series === 'Linear probe');
  t.deepEqual(
    probe.map(({ panel, ...row }) => row),
    table('accuracy').filter(({ series }) => series === 'Linear probe'),
  );
});

async function overviewMarks(analysis) {
  const [{ table }] = await drawOverview({ analysis, interventions: {}, ringUses: {}, layers: [{ name: '00' }] });
  return table.filter(({ significant }) => significant).map(({ series }) => series);
}

test('the opening figure marks only what its sentences claim', async (t) => {
  const states = { '00': withClusters(gaussianCloud(50, 30, 2), 14) };
  const analysis = await analyzeStates({ states, dims: 20, threads: 1 });
  const isMarked = async () => (await overviewMarks(analysis)).length > 0;
  t.true(await isMarked());
  // That passes alone, but not as one of three tests.
  analysis.layers[0].tests.clusters.correctedP = 0.04;
  t.false(await isMarked());
});

test('the opening figure marks no transfer that is not claimed', async (t) => {
  const rows = gaussianCloud(80, 12);
  const columns = { label: rows.map((_, row) => 'ab'[row % 2]), form: rows.map((_, row) => (row < 40 ? 'x' : 'y')) };
  const states = { '00': rows.map(([first, ...rest], row) => [first + 8 * (row % 2), ...rest]) };
  const analysis = await analyzeStates({ states, columns, transferColumn: 'form', dims: 8, threads: 1 });
  const isMarked = async () => (await overviewMarks(analysis)).includes('On y');
  t.true(await isMarked());
  analysis.layers[0].tests.transfer.correctedP = 0.04;
  t.false(await isMarked());
});

test('however much else is found, the opening says that an order is not shown to close', async (t) => {
  const n = Array.from({ length: 144 }, (_, row) => 1 + (row % 24));
  const points = gaussianCloud(144, 25).map((point, row) =>
    point.map((value, axis) => value / 100 + (axis ? Number(axis === n[row]) : 4 * Math.log(n[row]))),
  );
  const options = { cycleColumn: 'n', labelKind: 'numbers', itemColumn: 'none', dims: 24, threads: 1 };
  const analysis = await analyzeStates({ states: { '00': points }, columns: { n, label: n }, ...options });
  Object.assign(analysis.layers[0].tests.trend, { correctedP: 0.001, significant: true });
  const sentences = headlines({ analysis, interventions: {}, ringUses: {} });
  t.is(sentences.length, 5);
  t.regex(sentences.at(-1), /^In no layer is it shown .*close into a ring/);
});

test('on noise, the opening claims nothing', async (t) => {
  const texts = gaussianCloud(40, 1).map((_, row) => ({ label: 'ab'[row % 2] }));
  t.deepEqual(
    headlinesOf(
      (
        await render(
          t,
          [5, 6].map((seed) => gaussianCloud(40, 10, seed)),
          { texts },
        )
      ).markup,
    ),
    [
      'In no layer is it shown that a Rips loop stands out, or that an Alpha loop stands out, or that a linear probe tells the classes “a” and “b” apart better than shuffled labels, or that the texts fall into clusters, over 40 texts.',
    ],
  );
});

test('a run without labels, a null or a reduction says nothing of them', async (t) => {
  const run = await runOfClouds(t, [gaussianCloud(30, 5)]);
  await analyze({ run, draws: 0, alphaDraws: 0, threads: 1 });
  const html = readFileSync((await report({ run, threads: 1 })).report, 'utf8');
  const shown = html.slice(0, html.indexOf('id="page-data"')).replace(/<details.*?<\/details>/s, '');
  t.notRegex(shown, /Classes|probe|The null keeps|reduction changed|t-SNE|truncation/);
  t.notRegex(readFileSync(join(run, 'figures/layer-00-longest.svg'), 'utf8'), /Ticks|Stars/);
});

test('a map’s table has each text’s id and its own label, however rare, long or missing', async (t) => {
  const texts = gaussianCloud(40, 1).map((_, row) => ({
    id: `t${row}`,
    label: row < 4 ? '' : `${'long '.repeat(20)}${row % 18}`,
  }));
  const { table } = await render(t, [gaussianCloud(40, 5)], { texts });
  t.deepEqual(
    table('layer-00-map').map(({ x, y, ...row }) => row),
    texts,
  );
});

test('labels that are a cycle’s values have one colour on the map and among the classes', async (t) => {
  const days = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
  const run = await runOfClouds(t, [gaussianCloud(42, 5)], {
    texts: gaussianCloud(42, 1).map((_, row) => ({ label: days[row % 7] })),
  });
  await analyze({ run, cycleColumn: 'label', draws: 0, alphaDraws: 0, permutations: 19, threads: 1 });
  const html = readFileSync((await report({ run, threads: 1 })).report, 'utf8');
  const { colourings, columns, layers } = JSON.parse(/id="page-data">(.*?)<\/script>/s.exec(html)[1]);
  const { domain, range } = layers[0].shape.charts.at(-1).spec.encoding.color.scale;
  t.deepEqual([domain, range, columns], [days, colourings[0].styles.map(({ colour }) => colour), []]);
});
