import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { compare, explain, finetune, sentences, sweep, trainDetector } from '../dist/index.js';
import { DRAWN_MEASURES } from '../dist/report/kit/measure-trends.js';
import { drawing } from '../test/support/blank-figures.js';
import { essays } from '../test/support/essays.js';
import { SAMPLE, scratch, TINY_BERT } from '../test/support/files.js';
import { assertClose } from '../test/support/numbers.js';
import { EASY_TRAINING } from '../test/support/training.js';

const QUICK_SWEEP = {
  texts: SAMPLE,
  sample: 40,
  model: TINY_BERT,
  draws: 0,
  alphaDraws: 0,
  permutations: 19,
  threads: 1,
};

/** Asserts that each figure beside a page has a CSV with rows, and that the page can save them. Returns the tables. */
function assertTables(t, page) {
  const folder = join(dirname(page), 'figures');
  const tables = {};
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.svg'))) {
    const name = file.slice(0, -'.svg'.length);
    const csv = readFileSync(join(folder, `${name}.csv`), 'utf8');
    tables[name] = Papa.parse(csv.trim(), { header: true, dynamicTyping: true }).data;
    t.true(tables[name].length > 0, name);
    t.notRegex(csv, /\[object|NaN|undefined/, name);
  }
  const html = readFileSync(page, 'utf8');
  const embedded = JSON.parse(/id="page-data">(.*?)<\/script>/s.exec(html)[1]).tables;
  const shown = Array.from(html.matchAll(/<figure data-name="([\w.-]+)"/g), ([, name]) => name);
  t.true(shown.length > 0);
  for (const name of shown) t.is(embedded[name].length, tables[name].length, name);
  return tables;
}

test('every figure of a sweep, a comparison and an explanation by dimension has a table', async (t) => {
  const first = await drawing(sweep)({ ...QUICK_SWEEP, dims: 4, out: scratch(t) });
  const second = await sweep({ ...QUICK_SWEEP, dims: 5, out: scratch(t) });
  assertTables(t, first.report);
  const compared = assertTables(
    t,
    (await drawing(compare)({ runs: [first.run, second.run], out: scratch(t), threads: 1 })).report,
  );
  // These runs have no numeric label, no cycle and no transfer.
  const drawn = DRAWN_MEASURES.filter(
    (name) => !/^(probeR2|order|gapSteps|windingLifetime|logarithmGain|lineShare|period)|Transfer$/.test(name),
  );
  t.is(Object.keys(compared).filter((name) => !/^(change-|distortion-|overview)/.test(name)).length, drawn.length);

  const { report, explanations } = await drawing(explain)({
    run: first.run,
    by: 'dimension',
    layer: '02',
    sample: 4,
    threads: 1,
  });
  const [, swarm] = Object.entries(assertTables(t, report)).find(([name]) => name.includes('beeswarm'));
  for (const { id, player, shap, coordinate } of swarm) {
    const own = explanations.find((text) => text.id === String(id)).players.find(({ text }) => text === player);
    t.deepEqual([Math.abs(shap), coordinate], [Math.abs(own.shap), own.coordinate]);
  }
});

test('the tables of an explanation name its players, and keep them as text', async (t) => {
  const texts = [{ id: '=1+1', text: '= star </script> dough' }];
  const { report, explanations } = await drawing(explain)({ texts, model: TINY_BERT, out: scratch(t), threads: 1 });
  const [{ players, baseValue, value }] = explanations;
  const steps = assertTables(t, report)['word-waterfall-1'];
  t.deepEqual(Object.keys(steps[0]), [
    'id',
    'target',
    'rank',
    'player',
    'shap',
    'standardError',
    'from',
    'to',
    'low',
    'high',
  ]);
  t.deepEqual(steps.map(({ player }) => player).sort(), players.map(({ text }) => text.replace(/^=/, "'=")).sort());
  t.is(steps[0].id, "'=1+1");
  assertClose(t, [steps.at(-1).from, steps[0].to], [baseValue, value], 1e-9);
});

test('the tables of a fine-tuning name their series, and mark the step that was kept', async (t) => {
  const { report, bestStep } = await drawing(finetune)({ ...EASY_TRAINING, out: scratch(t) });
  const tables = assertTables(t, report);
  t.deepEqual([...new Set(tables.loss.map(({ part }) => part))], ['Training', 'Validation']);
  for (const name of ['loss', 'validation-accuracy']) t.is(tables[name].find(({ kept }) => kept).step, bestStep);
});

test('every figure of a detector and of sentence topology has a table', async (t) => {
  const options = { texts: essays(20), threads: 1 };
  assertTables(t, (await drawing(trainDetector)({ ...options, encoder: 'none', bags: 2, out: scratch(t) })).report);
  assertTables(t, (await drawing(sentences)({ ...options, embedding: 'bow', out: scratch(t) })).report);
});
