// A label that belongs to items is tested over those, and not over their texts.
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { permutedLabels } from '../../dist/analysis/design.js';
import { positionsByKey, range } from '../../dist/core/arrays.js';
import { gaussian, seededRandom } from '../../dist/core/random.js';
import { itemsOf } from '../../dist/data/items.js';
import {
  analyze,
  extract,
  finetune,
  homology,
  intervene,
  predict,
  reduce,
  sentences,
  trainDetector,
} from '../../dist/index.js';
import { classifierVerdicts } from '../../dist/report/kit/classifier-verdicts.js';
import { verdictOf } from '../../dist/report/kit/findings/sentences.js';
import { sentenceVerdicts } from '../../dist/report/sentences/tables.js';
import '../support/blank-figures.js';
import { prepared, tested } from '../support/analysis.js';
import { savedCase } from '../support/cases.js';
import { essays } from '../support/essays.js';
import { scratch, TINY_BERT } from '../support/files.js';
import { wordsInTemplates } from '../support/items.js';

const ROWS = range(120);
const column = (cellAt) => ROWS.map((row) => String(cellAt(row)));
const [word, template] = [column((row) => `w${row % 12}`), column((row) => `t${Math.floor(row / 12)}`)];
const halves = { kind: 'classes', values: ROWS.map((row) => Number(row % 12 < 6)) };
const found = (label, columns, groups = ROWS, asked = undefined) => {
  const items = itemsOf(label, new Map(Object.entries(columns)), groups, asked);
  return items && [items.columns, new Set(items.numbers).size, items.tooFew];
};

test('items are the values of a column that repeat with the label', (t) => {
  t.deepEqual(found(halves, { template, word }), [['word'], 12, false]);
  t.deepEqual(found(halves, { word, kind: column((row) => Math.floor((row % 12) / 3)) }), [['kind'], 4, true]);
  t.deepEqual(found(halves, { word, kind: column((row) => Math.floor((row % 12) / 3)) }, ROWS, 'word'), [
    ['word'],
    12,
    false,
  ]);
  const withSlips = { ...halves, values: halves.values.map((value, row) => (row % 17 === 0 ? 1 - value : value)) };
  t.deepEqual(found(withSlips, { template, word }), [['word'], 12, false]);
  const generator = column((row) => (row % 12 < 6 ? '' : `model ${row % 3}`));
  t.deepEqual(found(halves, { generator }), [['generator'], 4, true]);
  t.deepEqual(found({ kind: 'numbers', name: 'n', values: ROWS.map((row) => row % 12) }, {}), [['n'], 12, false]);
});

test('a column that renames the classes, crosses them or never repeats names no items', (t) => {
  const others = { template, renamed: halves.values.map((value) => `class ${value}`), id: column((row) => row) };
  t.is(found(halves, others), undefined);
  t.is(found(halves, { prompt: column((row) => (row % 12 < 6 ? '' : row)) }), undefined);
  t.is(found(halves, { word }, ROWS, 'none'), undefined);
  const numbers = { kind: 'numbers', name: 'n', values: ROWS };
  t.is(found(numbers, { tens: column((row) => Math.floor(row / 10)) }), undefined);
});

test('a label may belong to items only in part, and a named column is always obeyed', (t) => {
  const random = seededRandom(0, 'loose');
  const ofWords = range(12).map(() => gaussian(random));
  const times = { kind: 'numbers', name: 'time', values: ROWS.map((row) => ofWords[row % 12] + gaussian(random)) };
  t.deepEqual(found(times, { template, word }), [['word'], 12, false]);
  const withSlips = { ...halves, values: halves.values.map((value, row) => (row % 5 === 0 ? 1 - value : value)) };
  t.deepEqual(found(withSlips, { template, word }), [['word'], 12, false]);
  t.deepEqual(found(halves, { template, word }, ROWS, 'template'), [['template'], 10, false]);
});

test('a category of the items is no item, and forms of a word are one', (t) => {
  const words = column((row) => `w${row % 40}`);
  const category = column((row) => `c${row % 10}`);
  for (const seed of range(30)) {
    const random = seededRandom(seed, 'category');
    const ofWords = range(40).map(() => Number(random() < 0.5));
    const label = { kind: 'classes', values: ROWS.map((row) => ofWords[row % 40]) };
    t.deepEqual(found(label, { category, words }), [['words'], 40, false]);
  }
  const random = seededRandom(0, 'leaning');
  const [ofCategories, ofWords] = [10, 40].map((count) => range(count).map(() => gaussian(random)));
  const leaning = { kind: 'numbers', values: ROWS.map((row) => 1.3 * ofCategories[row % 10] + ofWords[row % 40]) };
  const { numbers, groups } = itemsOf(leaning, new Map(Object.entries({ category, words })), ROWS);
  t.deepEqual([new Set(numbers).size, new Set(groups).size], [40, 10]);
  const nouns = 'cat dog city horse fox bird wall lamp road cup desk key'.split(' ');
  const plurals = 'cats dogs cities horses foxes birds walls lamps roads cups desks keys'.split(' ');
  t.deepEqual(found(halves, { noun: column((row) => (row < 60 ? nouns : plurals)[row % 12]) }), [['noun'], 12, false]);
});

test('a value that stands for no item is cut into items, and columns that cross leave too few', (t) => {
  const generator = column((row) => (row % 12 < 6 ? 'human' : `model ${row % 12}`));
  t.deepEqual(found(halves, { generator }), [['generator'], 12, false]);
  const counts = { kind: 'numbers', name: 'count', values: ROWS.map((row) => (row < 60 ? 0 : 1 + (row % 10))) };
  t.deepEqual(found(counts, {}), [['count'], 20, false]);
  const random = seededRandom(0, 'crossed');
  const [ofWords, ofTemplates] = [12, 10].map((count) => range(count).map(() => gaussian(random)));
  const sums = { kind: 'numbers', values: ROWS.map((row) => ofWords[row % 12] + ofTemplates[Math.floor(row / 12)]) };
  t.true(found(sums, { template, word })[2]);
});

test('folds and shuffles keep items whole, with any gaps, groups and strata, and shuffles do move them', async (t) => {
  const layouts = fc.record({
    items: fc.constantFrom(12, 16, 40),
    templates: fc.integer({ min: 6, max: 12 }),
    kind: fc.constantFrom('classes', 'numbers'),
    gaps: fc.constantFrom(0, 0.3),
    within: fc.constantFrom(undefined, 'template'),
    groupsAre: fc.constantFrom(undefined, 'template', 'word'),
    seed: fc.nat(),
  });
  const holds = async ({ within, groupsAre, seed, ...layout }) => {
    const random = seededRandom(seed, 'layout');
    const texts = wordsInTemplates(random, layout);
    const groups = texts.columns[groupsAre]?.map((cell) => Number(cell.slice(1)));
    const { facts } = await prepared({ ...texts, groups, within, seed });
    const design = facts.design ?? facts.regression;
    const words = [...positionsByKey(texts.columns.word).values()];
    const shuffles = range(10).map(() => permutedLabels(design, random));
    t.is(design.units.count, words.length);
    t.true(words.every((rows) => design.groups.some((members) => rows.every((row) => members.includes(row)))));
    t.true(shuffles.every((labels) => words.every((rows) => rows.every((row) => labels[row] === labels[rows[0]]))));
    t.true(new Set(shuffles.map(String)).size > 7);
  };
  await fc.assert(fc.asyncProperty(layouts, holds), { seed: 1, numRuns: 40 });
});

test('a difference that 40 words share is found, also with gaps and slips', async (t) => {
  const layout = { items: 40, templates: 4, shared: 1, gaps: 0.3, slips: 0.05 };
  const design = { ...wordsInTemplates(seededRandom(0, 'shared'), layout), within: 'template' };
  const [{ tests }] = await tested(design, ['probe', 'betweenClasses']);
  t.like(tests, { probe: { significant: true }, betweenClasses: { significant: true } });
});

test('a label that was given to 12 words at random is not found', async (t) => {
  const [run, threads] = [join(scratch(t), 'run'), 1];
  await reduce({
    run: savedCase('states/words.npy'),
    texts: savedCase('states/words.csv'),
    dims: 4,
    out: run,
    threads,
  });
  await homology({ run, maxDim: 0, threads });
  const tests = { run, within: 'template', draws: 0, alphaDraws: 0, permutations: 19, force: true, threads };
  const analysis = await analyze(tests);
  t.deepEqual(analysis.units, { count: 12, texts: 120, columns: ['word'] });
  t.false(analysis.layers.some((layer) => Object.values(layer.tests).some(({ significant }) => significant)));
  t.regex(verdictOf(analysis, 'probe'), /^In no layer .* over 12 values of “word”/);

  // Where nothing names the words, the probe finds them, but no better than their spelling does.
  const unaware = await analyze({ ...tests, itemColumn: 'none' });
  t.regex(
    verdictOf(unaware, 'probe'),
    /over 10 groups of texts.*no layer is shown to beat a bag of words.*On a bag of words, it gives [\d.]+ /,
  );
  t.true(unaware.wordsAccuracy > 0.8);
});

const lettered = (count) =>
  range(5 * count).map((row) => {
    const letter = 'bcdefghijklmnopq'[row % count];
    return {
      text: `${'a '.repeat(Math.floor(row / count))}${letter}`,
      letter,
      label: row % count < count / 2 ? 'low' : 'high',
    };
  });

test('a training holds out whole items, or claims nothing', async (t) => {
  const trained = (texts, more) =>
    finetune({ texts, model: TINY_BERT, epochs: 1, out: scratch(t), threads: 1, ...more });
  const [many, few] = [await trained(lettered(16)), await trained(lettered(4))];
  t.deepEqual(many.counts, { train: [30, 30], validation: [5, 5], test: [5, 5] });
  t.like(many.comparisons, { groups: 2, items: { count: 2, columns: ['letter'] } });
  t.deepEqual(few.comparisons.balancedAccuracy.interval, [0, 1]);
  t.regex(classifierVerdicts('It', 'those', few.comparisons)[0], /not shown .* belong to 4 values of “letter”/);
  const { agreement } = await predict({
    texts: lettered(16).map(({ text, ...row }) => ({ ...row, text: `${text} .` })),
    model: few.model,
    threads: 1,
  });
  t.is(agreement.units.count, 16);
});

test('an intervention rests on the items, and is refused for too few', async (t) => {
  const intervened = async (texts) => {
    const { run } = await extract({ texts, model: TINY_BERT, out: scratch(t), threads: 1 });
    return intervene({ run, threads: 1 });
  };
  const { units, groups, findings } = await intervened(lettered(8));
  t.deepEqual([units, groups], [{ count: 8, texts: 40, columns: ['letter'] }, 8]);
  t.regex(findings[0], /over 8 values of “letter”/);
  await t.throwsAsync(intervened(lettered(4)), { message: /belongs to 4 values of “letter”.*--item-column none/ });
});

test('detectors and sentences hold out whole authors', async (t) => {
  const texts = essays(12).map(({ text, label }, row) => ({ text, label, author: `author ${row % 12}` }));
  const { comparisons } = await trainDetector({
    texts,
    encoder: 'none',
    bags: 1,
    pairs: 0,
    out: scratch(t),
    threads: 1,
  });
  t.like(comparisons, { groups: 2, items: { count: 2, texts: 4, columns: ['author'] } });
  const tables = await sentences({ texts, embedding: 'bow', out: scratch(t), threads: 1 });
  t.is(tables.best.comparisons.groups, 12);
  t.regex(sentenceVerdicts(tables).join(' '), /12 values of “author”/);
});
