import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { seededRandom, shuffled } from '../../dist/core/random.js';
import { barsOf, extract, homology, homologyOfFile, openRun, persistence, reduce, report } from '../../dist/index.js';
import { drawing } from '../support/blank-figures.js';
import { savedCase } from '../support/cases.js';
import { SAMPLE, scratch, scratchFile, TINY_BERT } from '../support/files.js';
import { assertClose, assertSameBars, distance, gaussianCloud, rowsOf } from '../support/numbers.js';
import { runCli } from '../support/warm-cli.js';

const SQUARE = 'id,x,y\n=a,0,0\n"b,1",6,0\nc,6,6\nd,0,6\n';
const jsonOf = async (...args) => JSON.parse((await runCli(['homology', ...args, '--json'])).stdout);
const csvOf = (path) => Papa.parse(readFileSync(path, 'utf8').trim(), { header: true }).data;

test('a loop in shuffled, sampled rows is named by the original ids', async (t) => {
  const ring = Array.from({ length: 60 }, (_, step) => [
    `ring${step}`,
    9 * Math.cos(step / 9.55),
    9 * Math.sin(step / 9.55),
  ]);
  const blob = gaussianCloud(60, 2).map(([x, y], row) => [`blob${row}`, 50 + x, y]);
  const rows = shuffled([...ring, ...blob], seededRandom(0, 'rows'));
  const pointOf = Object.fromEntries(rows.map(([id, ...point]) => [id, point]));
  const file = scratchFile(t, 'cloud.csv', `id,x,y\n${rows.join('\n')}`);
  const { cycles, simplices, diagrams, points } = await jsonOf(file, '--sample', 80, '--simplices');
  const [{ bar, ids }] = cycles;
  t.true(points === 80 && ids.length > 3 && ids.every((id) => id.startsWith('ring')));
  const [first, second] = simplices[1].birth[bar].map((id) => pointOf[id]);
  assertClose(t, [distance(first, second)], [diagrams[1][bar][0]], 1e-12);
  t.is(simplices[0].death.at(-1), null);
});

test('a cut-off bar is marked in the table, JSON and CSV', async (t) => {
  const [file, out] = [scratchFile(t, 'square.csv', SQUARE), join(scratch(t), 'bars.csv')];
  t.regex(
    (await runCli(['homology', file, '--threshold', 7, '--out', out])).stdout,
    /H1 +1 +1 [\s\S]*6\.0000 +cut off +4 /,
  );
  t.like(await jsonOf(file, '--threshold', 7), { diagrams: { 1: [[6, null]] }, cutOff: [[], [0]], unit: 'diameter' });
  const loop = csvOf(out).at(-1);
  t.like(loop, { dimension: '1', birth: '6', death: 'inf', cutOff: '1', deathSimplex: '' });
  t.deepEqual(JSON.parse(loop.cycle).sort(), ['=a', 'b,1', 'c', 'd']);
  await t.throwsAsync(homologyOfFile({ file, out }), { message: /exists\. Choose another --out/ });
});

test('saved diagrams keep every bar, so that an unending one stays infinitely far from a finite one', async (t) => {
  const file = scratchFile(t, 'square.csv', SQUARE);
  for (const name of ['bars.csv', 'bars.h5']) {
    const out = join(scratch(t), name);
    const { diagrams } = await homologyOfFile({ file, threshold: 7, out });
    t.like(await homologyOfFile({ file: out }), { diagrams, cutOff: [[], [0]] });
    t.like(await homologyOfFile({ file: out, threshold: 5 }), { cutOff: [[0, 1, 2], []] });
    await t.throwsAsync(homologyOfFile({ file: out, complex: 'alpha' }), { message: /does not apply to saved/ });
    const { distances } = await homologyOfFile({ file, against: out });
    t.deepEqual(
      distances.map(({ bottleneck, wasserstein }) => [bottleneck.distance, wasserstein.distance]),
      [
        [0, 0],
        [Infinity, Infinity],
      ],
    );
  }
});

test('vectors come as JSON and in HDF5', async (t) => {
  const [file, out] = [scratchFile(t, 'square.csv', SQUARE), join(scratch(t), 'all.h5')];
  const { vectors } = await jsonOf(file, '--vectors', '--resolution', 11, '--extent', 10, '--out', out);
  const [, { betti, landscape, image }] = vectors.byDimension;
  t.deepEqual(betti, [0, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0]);
  assertClose(t, landscape[0].slice(6, 10), [0, 1, 6 * Math.SQRT2 - 8, 0], 1e-12);
  assertClose(t, [image.flat().reduce((a, b) => a + b)], [6 * Math.SQRT2 - 6], 0.02);
  t.is((await homologyOfFile({ file: `${out}:/vectors/h1_image`, input: 'points' })).points, 11);
});

test('the explicit complex is counted beside Rips, listed, and with weights labelled as powers', async (t) => {
  const [file, out] = [scratchFile(t, 'cloud.csv', 'id,x\na,0\nb,2\nc,4\n'), join(scratch(t), 'complex.csv')];
  const plain = await jsonOf(file, '--explicit', '--threshold', 5, '--out', out);
  t.deepEqual(plain.counts, { alpha: [3, 2, 0, 0], rips: [3, 3, 1, 0] });
  t.deepEqual(plain.alphaSimplices.slice(3), [
    [['a', 'b'], 2],
    [['b', 'c'], 2],
  ]);
  t.deepEqual(csvOf(out).at(-1), { dimension: '1', value: '2', unit: 'diameter', simplex: '["b","c"]' });
  const weights = scratchFile(t, 'weights.csv', 'weight\n5\n0\n5\n');
  const weighted = await jsonOf(file, '--weights', weights, '--threshold', 0, '--out', out.replace('.csv', '.h5'));
  t.like(weighted, {
    unit: 'power',
    alphaSimplices: [
      [['a'], -5],
      [['c'], -5],
      [['a', 'c'], -1],
    ],
  });
});

test('a run gets H2, chords, cycles and simplices, in the positions of its own texts', async (t) => {
  const { run } = await extract({ texts: SAMPLE, model: TINY_BERT, maxTokens: 24, out: scratch(t) });
  await reduce({ run, threads: 1 });
  const { summary, file } = await homology({ run, sample: 40, maxDim: 2, metric: 'angular', simplices: true });
  const opened = await openRun(run);
  const [rows, reduced] = [await opened.rows(), rowsOf(await opened.reduced('02'))];
  for (const complex of ['rips', 'alpha']) {
    const expected = persistence(
      rows.map((row) => reduced[row]),
      { complex, maxDim: 2, metric: 'chord', cycles: 5, simplices: true },
    );
    assertSameBars(t, barsOf((await opened.diagrams('02'))[complex][2]), barsOf(expected.diagrams[2]));
    t.deepEqual(
      await opened.cycles('02', complex),
      expected.cycles.map((cycle) => ({ ...cycle, rows: cycle.rows.map((row) => rows[row]) })),
    );
    t.deepEqual(
      (await opened.simplices('02', complex))[1].death,
      expected.simplices[1].death.map((row) => rows[row]),
    );
  }
  t.true(summary.find(({ layer, complex }) => layer === '02' && complex === 'alpha').h2Bars > 0);
  t.regex(
    readFileSync((await drawing(report)({ run, threads: 1 })).report, 'utf8'),
    /Longest H2 bar[\s\S]*chords between/,
  );
  for (const name of ['/02', '/02/alpha/h1'])
    await t.throwsAsync(homologyOfFile({ file: `${file}:${name}` }), {
      message: /whole group of them, as in .*:\/02\/alpha/,
    });
  const { distances } = await homologyOfFile({ file: `${file}:/02/alpha`, against: `${file}:/03/alpha` });
  t.true(distances.length === 3 && distances[2].bottleneck.distance > 0);
});

test('a flag that would do nothing, or ask past the threshold, is refused', async (t) => {
  const file = scratchFile(t, 'square.csv', SQUARE);
  for (const [options, message] of [
    [{ order: 2 }, /Add --against/],
    [{ extent: 2 }, /Add --vectors/],
    [{ threshold: 7, diameters: [9] }, /Nothing is known past/],
  ])
    await t.throwsAsync(homologyOfFile({ file, ...options }), { name: 'UserError', message });
});

test('--input is for the cloud of a comparison, and saved diagrams stay diagrams on either side', async (t) => {
  for (const [names, input, expected] of [
    [['points.csv', 'finite-bars.csv'], 'points', Infinity],
    [['distances.csv', 'distances-bars.csv'], 'distances', 0],
  ]) {
    const paths = names.map((name) => savedCase(`clouds/${name}`));
    for (const [file, against] of [paths, paths.toReversed()])
      t.is((await homologyOfFile({ file, against, input })).distances[0].bottleneck.distance, expected);
  }
});

test('the diagonal that torch.cdist leaves is rounding, and a note says so', async (t) => {
  const notes = [];
  const { measures } = await homologyOfFile({
    file: savedCase('clouds/torch-cdist.npy'),
    input: 'distances',
    onProgress: ({ message }) => notes.push(message),
  });
  t.like(measures, [{ bars: 30 }, { bars: 23 }]);
  t.regex(notes.join(), /diagonal reaches 0\.00957/);
  await t.throwsAsync(homologyOfFile({ file: savedCase('clouds/correlations.csv'), input: 'distances' }), {
    message: /not at distance 0 from itself/,
  });
});

test('weights follow their ids, in whatever order they are listed', async (t) => {
  const file = scratchFile(t, 'points.csv', 'id,x\na,0\nb,4\nc,10\n');
  const withWeights = async (weights) =>
    (await homologyOfFile({ file, threshold: 50, weights: scratchFile(t, 'weights.csv', weights) })).diagrams;
  const inOrder = await withWeights('1\n2\n5\n');
  t.deepEqual(await withWeights('id,weight\nc,5\na,1\nb,2\n'), inOrder);
  t.notDeepEqual(await withWeights('5\n1\n2\n'), inOrder);
});
