// The shape of a column of numbers, and probes that travel.
import '../support/blank-figures.js';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { numbersDesign } from '../../dist/analysis/numbers/number-line.js';
import { deviation, inBatches, mean, range, sum } from '../../dist/core/arrays.js';
import { gaussian, seededRandom, shuffled } from '../../dist/core/random.js';
import { analyzeStates, sweep } from '../../dist/index.js';
import { readHdf5 } from '../../dist/io/hdf5.js';
import { writeSafetensors } from '../../dist/io/safetensors.js';
import { chanceOverZero } from '../../dist/stats/quadratic-form.js';
import { prepared, tested } from '../support/analysis.js';
import { fixture, scratch, scratchFile } from '../support/files.js';
import { wordsInTemplates } from '../support/items.js';
import { assertClose } from '../support/numbers.js';
import { NO_DRAWS } from '../support/runs.js';

const QUICK = { ...NO_DRAWS, threads: 1 };

function statesOf(values, shapeAt, size = 0.3) {
  const random = seededRandom(0, 'numbers');
  return values.map((value) => range(24).map((axis) => (shapeAt(value)[axis] ?? 0) + size * gaussian(random)));
}

const waves = (value, period) => [Math.cos, Math.sin].map((wave) => wave((2 * Math.PI * value) / period));
const passed = ({ periods }) => periods.filter(({ significant }) => significant);

test('the tail of a ratio of chi-squared variables is Fisher’s', (t) => {
  for (const ratio of [2, 5, 40])
    for (const freedom of [6, 20]) {
      const found = chanceOverZero([
        [1 / 2, 2],
        [-ratio / freedom, freedom],
      ]);
      // It errs a little on the safe side, far out.
      assertClose(t, [found / (1 + (2 * ratio) / freedom) ** (-freedom / 2)], [1.15], 0.17);
    }
});

test('a helix has its period and its harmonic, in any unit and with values missing, and lies on a circle in their planes', async (t) => {
  const values = range(90).filter((value) => value % 11 !== 3);
  const points = statesOf(values, (value) => [value / 20, ...waves(value, 10), ...waves(value, 5), ...waves(value, 7)]);
  for (const unit of [1, 0.25]) {
    const [layer] = await tested(
      { layers: [points], labels: values.map((value) => 1900 + unit * value), kind: 'numbers' },
      ['periods'],
    );
    t.deepEqual(
      passed(layer).map(({ period, harmonicOf }) => [period / unit, harmonicOf && harmonicOf / unit]),
      [
        [10, undefined],
        [7, undefined],
        [5, 10],
      ],
    );
    const errors = [...inBatches(passed(layer)[0].plane, 2)].map((point, row) =>
      Math.hypot(...waves(values[row], 10).map((own, axis) => own - point[axis])),
    );
    t.true(mean(errors) < 0.55);
  }
});

test('far-flung values are left out of the spectrum, and a column of few or of words has none', (t) => {
  t.like(numbersDesign('n', [...range(40), 500, 1e6].map(String)).stretch, { from: 0, to: 40, step: 1, length: 40 });
  t.is(
    numbersDesign(
      'n',
      range(30).map((power) => String(2 ** power)),
    ).stretch,
    undefined,
  );
  for (const cells of [range(19), [...range(40), 'many']]) t.is(numbersDesign('n', cells.map(String)), undefined);
});

test('the interval of a logarithm’s gain is the textbook jackknife', async (t) => {
  const values = range(25).map((value) => value + 1);
  const points = statesOf(values, (value) => [Math.log(value)]);
  const offsets = (own) => own.map((value) => value - mean(own));
  const [axes, curves] = [
    points[0].map((_, axis) => points.map((point) => point[axis])),
    [values.map(Math.log), values],
  ].map((lists) => lists.map(offsets));
  const product = (i, j) => sum(axes.map((axis) => axis[i] * axis[j]));
  const gainOf = (rows) => {
    const overPairs = (term) => sum(rows.flatMap((i) => rows.map((j) => (i === j ? 0 : term(i, j)))));
    const [logarithm, line] = curves.map(
      (u) =>
        (sum(rows.map((i) => u[i] ** 2)) * overPairs((i, j) => u[i] * u[j] * product(i, j))) /
        overPairs((i, j) => (u[i] * u[j]) ** 2),
    );
    return (logarithm - line) / sum(rows.map((i) => product(i, i)));
  };
  const reach = 2.0638986 * Math.sqrt(24) * deviation(range(25).map((row) => gainOf(range(25).toSpliced(row, 1))));
  const [{ trend }] = await tested({ layers: [points], labels: values, kind: 'numbers' }, ['trend']);
  assertClose(t, trend.difference.interval, [gainOf(range(25)) - reach, gainOf(range(25)) + reach], 1e-6);
});

test('numbers that belong to a few words count as those words in the trend', async (t) => {
  const design = wordsInTemplates(seededRandom(0, 'loose'), { items: 12, templates: 10, kind: 'numbers', loose: 1 });
  const [{ facts }, [layer]] = [await prepared(design), await tested(design, ['trend'])];
  t.deepEqual([facts.numbers.units.length, layer.tests.trend.significant], [12, false]);
});

test('strata that follow the numbers make no shape, and sparse whole numbers keep their short periods', async (t) => {
  const values = range(100);
  const columns = { n: values, decade: values.map((value) => `d${Math.floor(value / 10)}`) };
  const states = { '00': statesOf(values, (value) => [value / 5], 0.1) };
  const asked = { labelColumn: 'n', labelKind: 'numbers', within: 'decade', ...QUICK };
  const { claims, numbers } = await analyzeStates({ states, columns, ...asked });
  t.deepEqual([claims, numbers.followsStrata], [[], true]);
  const sparse = shuffled(range(300), seededRandom(0, 'sparse')).slice(0, 100);
  t.is(numbersDesign('n', sparse.map(String)).stretch.periods.at(-1), 2);
});

test('words whose labels a negation turns round are the units of transfer', async (t) => {
  const rows = range(72);
  const [words, random] = [rows.map((row) => row % 24), seededRandom(0, 'words')];
  const own = range(24).map(() => Number(random() < 0.5));
  const columns = {
    word: words.map((word) => `w${word}x`),
    kind: rows.map((row) => ['a', 'b', 'not'][Math.floor(row / 24)]),
  };
  const labels = rows.map((row) => own[words[row]] ^ Number(row >= 48));
  const { facts } = await prepared({ layers: [statesOf(rows, () => [])], labels, columns, transferColumn: 'kind' });
  t.like(facts.design.units, { count: 24, columns: ['word'] });
});

test('a line is not in order on any period, and a helix is on its own alone', async (t) => {
  const values = range(100);
  const claimsOn = async (shapeAt, period) => {
    const states = { '00': statesOf(values, shapeAt, 0.1) };
    return (await analyzeStates({ states, columns: { n: values }, cycleColumn: 'n', period, ...QUICK })).claims;
  };
  const [line, ...others] = await claimsOn((value) => [value / 5], 10);
  t.regex(line.sentence, /^The 100 values of “n” follow a line more closely than a logarithm/);
  t.deepEqual(others, []);
  const helix = (value) => [value / 20, ...waves(value, 10)];
  t.deepEqual((await claimsOn(helix, 10)).map(({ test }) => test).slice(0, 3), ['trend', 'periods', 'order']);
  t.deepEqual(
    (await claimsOn(helix, 7)).map(({ test }) => test),
    ['trend', 'periods'],
  );
  t.regex((await claimsOn((value) => waves(value, 5), 5)).at(-1).sentence, /repeats with the period 5\./);
});

test('the page’s methods say which tests drew, and call none sequential that was not', async (t) => {
  const [values, out] = [range(40), scratch(t)];
  const data = Float64Array.from(statesOf(values, (value) => [value / 20, ...waves(value, 10)]).flat());
  const states = join(out, 'states.safetensors');
  await writeSafetensors(states, { '00': { shape: [values.length, data.length / values.length], data } });
  const texts = scratchFile(t, 'texts.csv', Papa.unparse(values.map((n) => ({ text: `t ${n}`, n }))));
  const { report } = await sweep({ states, texts, cycleColumn: 'n', period: 10, ...QUICK, out: join(out, 'run') });
  const page = readFileSync(report, 'utf8');
  t.regex(page, /by the maximum, and those without draws by Bonferroni.*fixed number of draws: order 999/);
  t.notRegex(page, /were sequential/);
});

for (const kind of ['classes', 'numbers']) {
  test(`${kind}: transfer and the saved directions are scikit-learn’s ridge, however the run is standardised`, async (t) => {
    const {
      states,
      sets,
      [kind]: { labels, scores, answers },
    } = fixture('transfer.json');
    const file = join(scratch(t), 'states.safetensors');
    await writeSafetensors(file, { '00': { shape: [states.length, 6], data: Float64Array.from(states.flat()) } });
    const texts = scratchFile(
      t,
      'texts.csv',
      Papa.unparse(labels.map((label, row) => ({ text: `t ${row}`, label, set: sets[row] }))),
    );
    const options = {
      states: file,
      texts,
      labelKind: kind,
      transferColumn: 'set',
      standardize: kind === 'classes',
      maxDim: 0,
    };
    const { run, analysis } = await sweep({ ...options, ...QUICK, out: join(scratch(t), 'run') });
    const [{ transfer }] = analysis.layers;
    const pairs = range(3).flatMap((from) => range(3).flatMap((to) => (from === to ? [] : [[from, to]])));
    const found = pairs.map(([from, to]) => transfer[from][to].accuracy ?? transfer[from][to].r2);
    assertClose(
      t,
      found,
      pairs.map(([from, to]) => scores[from][to]),
      1e-6,
    );
    t.deepEqual([transfer[0][1].side, transfer[0][2].side], ['better', 'worse']);
    const [weights, biases] = await readHdf5(join(run, 'probes.h5'), (own) =>
      ['weights', 'biases'].map((name) => own.get(`00/${name}`).value),
    );
    const read = states
      .slice(0, 4)
      .flatMap((state) =>
        [...biases].map((bias, row) => bias + sum(state.map((own, axis) => own * weights[6 * row + axis]))),
      );
    assertClose(t, read, answers, 1e-6);
  });
}

test('a column that no probe could cross is refused', async (t) => {
  const rows = range(40);
  const columns = { label: rows.map((row) => row % 2), same: rows.map((row) => row % 2), own: rows };
  for (const [options, message] of [
    [{ transferColumn: 'same' }, /crosses the labels/],
    [{ transferColumn: 'own' }, /has 40 different values, and takes 2 to 12/],
    [{ transferColumn: 'same', labelColumn: 'none' }, /applies to labels/],
  ])
    await t.throwsAsync(analyzeStates({ states: { '00': statesOf(rows, () => []) }, columns, ...options, ...QUICK }), {
      name: 'UserError',
      message,
    });
});
