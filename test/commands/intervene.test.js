import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import Papa from 'papaparse';
import { extract, finetune, intervene, openRun, predict, runShard, sweep } from '../../dist/index.js';
import { drawing } from '../support/blank-figures.js';
import { tinyModel } from '../support/families.js';
import { alteredModel, bettiscope, runUntilKilled, scratch, scratchFile, TINY_BERT } from '../support/files.js';
import { assertClose } from '../support/numbers.js';
import { EASY_TRAINING, easyTexts } from '../support/training.js';

const texts = easyTexts(90, 1).map((text, row) => ({ ...text, side: ['a', 'b'][(row >> 2) % 2], same: 'x' }));
const rowsIn = (path) => Papa.parse(readFileSync(path, 'utf8').trim(), { header: true }).data;
const ONE = { threads: 1 };

test.before(async (t) => {
  t.context.folder = mkdtempSync(join(tmpdir(), 'bettiscope-'));
  t.context.model = (await finetune({ ...EASY_TRAINING, out: t.context.folder })).model;
});
test.after.always((t) => rmSync(t.context.folder, { recursive: true }));

const fileOf = (t) => scratchFile(t, 'texts.csv', Papa.unparse(texts));
const extracted = async (t, options) =>
  (await extract({ texts: fileOf(t), model: t.context.model, out: scratch(t), ...ONE, ...options })).run;

test('a trained model uses its label and no other column, and the page says so beside the probe', async (t) => {
  const quick = { maxDim: 0, draws: 0, alphaDraws: 0, permutations: 19, tested: 30 };
  const { run, report } = await sweep({ texts: fileOf(t), model: t.context.model, out: scratch(t), ...quick, ...ONE });
  const notes = [];
  const result = await drawing(intervene)({
    run,
    ...ONE,
    onProgress: (event) => notes.push(event.message ?? event.task),
  });
  t.regex(notes[0], /^The cost of 5 interventions at 5 layers of 89 texts, on cpu: .* tokens, about/);
  t.like(result.layers.at(-1), { layer: 'head', used: true, steered: { changed: 1, accuracy: 0, accuracyChange: -1 } });
  t.regex(
    result.findings[0],
    /^The column “label” is held from layer 01 \(the first that can be probed\), and used at layers? .*head, over 89 texts\./,
  );
  t.regex(result.findings.join(), /Erasing it at .* tell less of it.*cannot tell which token holds “label”/);
  t.true(readFileSync(report, 'utf8').includes(`<li>${result.findings[0]}`));
  t.true(existsSync(join(run, 'figures/intervene-label.svg')));

  const { predictions } = await predict({ texts: await (await openRun(run)).texts(), model: t.context.model, ...ONE });
  const untouched = rowsIn(result.answers).filter(({ intervention }) => intervention === 'none');
  const chances = untouched.map(({ margin }) => 1 / (1 + Math.exp(-margin)));
  assertClose(
    t,
    chances,
    predictions.map(({ probabilities }) => Math.max(...Object.values(probabilities))),
    1e-5,
  );

  const side = await intervene({ run, labelColumn: 'SIDE', ...ONE });
  t.like(side, { column: 'side', control: { kind: 'within', column: 'label' } });
  t.regex(side.findings[0], /^The column “side” is not shown to be used at any layer/);
  t.deepEqual(
    (await (await openRun(run)).interventions()).map(({ column }) => column),
    ['label', 'side'],
  );
});

test('a column that only goes with the label is not called used, however the run was made', async (t) => {
  const sourced = texts.map((text, row) => ({
    ...text,
    source: `sky${row % 7 === 0 ? row % 2 : Number(text.label === 'sky')}`,
  }));
  const runOf = (rows, options) => extracted(t, { texts: scratchFile(t, 'own.csv', Papa.unparse(rows)), ...options });
  const unlabelled = sourced.map(({ label, ...text }) => text);
  for (const [run, column] of [
    [await runOf(sourced, { labelColumn: 'source' }), 'label'],
    [await runOf(unlabelled), null],
  ]) {
    const { control, layers } = await intervene({ run, labelColumn: 'source', ...ONE });
    t.deepEqual([control, layers.some(({ used }) => used)], [{ kind: 'within', column }, false]);
  }
  const { findings } = await intervene({ run: await runOf(unlabelled, { labelColumn: 'source' }), ...ONE });
  t.regex(findings.join(), /Unless “source” is the label that it learnt/);
});

test('an unrelated column of 0 and 1 is not taken for the classes of a model that numbers them', async (t) => {
  const model = await alteredModel(t, { config: { id2label: { 0: 'LABEL_0', 1: 'LABEL_1', 2: 'LABEL_2' } } });
  const flagged = scratchFile(t, 'flags.csv', Papa.unparse(texts.map((text, row) => ({ ...text, flag: row % 2 }))));
  const run = await extracted(t, { texts: flagged, model, sample: 30 });
  t.is((await intervene({ run, labelColumn: 'flag', ...ONE })).accuracy, null);
});

test('pooled directions leave out a layer that is one point, length is a column, and groups stay in one fold', async (t) => {
  const grouped = texts.map((text, row) => ({ ...text, group: row >> 1 }));
  const run = await extracted(t, { texts: scratchFile(t, 'grouped.csv', Papa.unparse(grouped)) });
  const result = await intervene({ run, labelColumn: 'length', direction: 'pooled', sample: 40, ...ONE });
  t.deepEqual(
    result.layers.map(({ layer }) => layer),
    ['01', '02', '03', 'head'],
  );
  t.regex(result.classes.map(({ name }) => name).join(), /^at most (\d+),over \1$/);
  const folds = rowsIn(result.answers).map(({ id, fold }) => `${id.slice(2) >> 1} ${fold}`);
  t.deepEqual([result.texts, new Set(folds).size], [40, 20]);
});

test('it resumes after a kill, shards, and gives the same numbers whatever the run’s pooling', async (t) => {
  const [plain, killed, spread] = [await extracted(t), await extracted(t), await extracted(t)];
  const { layers } = await intervene({ run: plain, ...ONE });
  await runUntilKilled('intervene', { run: killed, ...ONE }, 'intervene', 1);
  await Promise.all([1, 2].map((index) => runShard('intervene', { run: spread, ...ONE }, `${index}/2`)));
  for (const [run, pattern] of [
    [killed, /Resuming intervene: 1 of/],
    [spread, /Resuming intervene: (\d+) of \1 /],
    [plain, /already done/],
  ]) {
    const notes = [];
    t.deepEqual(
      (await intervene({ run, threads: 2, onProgress: ({ message }) => notes.push(message) })).layers,
      layers,
    );
    t.regex(notes.join(), pattern);
  }
  const ofMeans = await intervene({ run: await extracted(t, { pooling: 'mean' }), ...ONE });
  assertClose(t, ...[ofMeans.layers, layers].map((own) => own.map(({ steered }) => steered.marginChange)), 1e-4);
});

test('results are replaced only by force, go with their states, and never take a user’s file', async (t) => {
  const run = await extracted(t, { sample: 30 });
  const { json } = await intervene({ run, ...ONE });
  await t.throwsAsync(intervene({ run, seed: 1, ...ONE }), { message: /made with --seed 0, not 1\. Add --force/ });
  writeFileSync(join(run, 'intervene-side.csv'), 'mine');
  await t.throwsAsync(intervene({ run, labelColumn: 'side', force: true }), { message: /not Bettiscope’s to replace/ });
  await extracted(t, { out: run, sample: 33, force: true });
  t.deepEqual([existsSync(json), existsSync(join(run, 'intervene-side.csv'))], [false, true]);
});

test('what could show nothing is refused before any pass', async (t) => {
  const run = await extracted(t);
  for (const [options, message] of [
    [{ run: await extracted(t, { model: tinyModel('gpt2') }) }, /has no trained head/],
    [{ run: await extracted(t, { randomWeights: true }) }, /made with --random-weights/],
    [{ run: await extracted(t, { texts: ['a', 'b'], model: TINY_BERT }) }, /has no labels/],
    [{ run, labelColumn: 'same' }, /"same" has one value, so it has no direction/],
    [{ run, labelColumn: 'absent' }, /no column "absent".*"length"/],
    [{ run, sample: 9 }, /5 separate texts or groups each\. Raise --sample/],
  ]) {
    const onProgress = ({ kind }) => t.is(kind, 'note');
    await t.throwsAsync(intervene({ ...options, ...ONE, onProgress }), { name: 'UserError', message });
  }
  const { status, stdout } = await bettiscope(['intervene', run, '--sample', 30, '--threads', 1]);
  t.is(status, 0);
  t.regex(stdout, /^layer +steered +erased +random +shuffled .*\n00 /m);
});
