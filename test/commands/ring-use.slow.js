import '../support/blank-figures.js';
import { readFileSync } from 'node:fs';
import test from 'ava';
import { extract, intervene, openRun, runShard, sweep } from '../../dist/index.js';
import { tinyModel } from '../support/families.js';
import { scratch, TINY_BERT } from '../support/files.js';
import { assertClose } from '../support/numbers.js';
import { RING_ROWS, RING_TABLE } from '../support/option-inputs.js';
import { NO_DRAWS } from '../support/runs.js';

const READING = { texts: RING_TABLE, spanColumn: 'word', model: tinyModel('gpt2'), threads: 1 };
const ASKING = { answers: ['star', 'dough', 'lit'], threads: 1 };
const extracted = async (t, more) => (await extract({ ...READING, out: scratch(t), ...more })).run;

test('a run’s ring is steered at its span, after the cost and before the page', async (t) => {
  const options = { ...READING, ...ASKING, ...NO_DRAWS, cycleColumn: 'place', maxDim: 0, excerpt: 0 };
  const { run, report } = await sweep({ ...options, out: scratch(t) });
  const notes = [];
  const result = await intervene({ run, threads: 1, onProgress: ({ message, task }) => notes.push(message ?? task) });
  t.regex(notes[0], /^The cost of 6 shifts of 24 texts and 39 shuffled orders, at 3 layers/);
  // In the embeddings the whole shift swaps the word itself, and the last layer's span reaches no answer.
  const [first, last] = [result.layers[0], result.layers.at(-1)];
  assertClose(
    t,
    [first.whole.effect, first.whole.interval[0], last.whole.effect, last.ring.changed],
    [1, 1, 0, 0],
    1e-4,
  );
  t.like(result, { tokens: 'span', templates: 4, cycle: ['0', '1', '2', '3', '4', '5'] });
  t.false(result.layers.some(({ usesRing }) => usesRing));
  t.regex(result.findings[0], /^The answers hold/);
  t.regex(
    result.findings[1],
    /^The model is not shown to use the plane of the order of “place” at any layer, over 4 templates/,
  );
  const page = readFileSync(report, 'utf8');
  t.regex(page, /data-dial="intervene-place-ring"/);
  t.regex(page, /id="lens"/);
  t.false(page.includes(RING_ROWS[0].text));
  const opened = await openRun(run);
  t.deepEqual([(await opened.ringUses())[0].layers, await opened.interventions()], [result.layers, []]);

  const spread = await extracted(t, ASKING);
  const asked = { run: spread, cycleColumn: 'place', within: 'frame', threads: 1 };
  for (const index of [1, 2]) await runShard('intervene', asked, `${index}/2`);
  t.deepEqual((await intervene(asked)).layers, result.layers);
});

test('a column is steered at the span unless all tokens are asked for, and each has its own files', async (t) => {
  const texts = RING_ROWS.flatMap((row) =>
    ['', ' a'].map((end) => ({ text: row.text + end, span: row.word, label: row.word })),
  );
  const run = await extracted(t, { texts, spanColumn: 'span' });
  const [span, all] = [await intervene({ run, ...ASKING }), await intervene({ run, tokens: 'all', ...ASKING })];
  t.like(span, { tokens: 'span', lacksSpan: false, control: { kind: 'span' } });
  t.deepEqual([span.layers.at(-1).steered.changed, span.layers.length], [0, 3]);
  t.true(Math.abs(all.layers[2].steered.marginChange) > 0);
  t.regex(all.json, /intervene-label-all\.json$/);
});

test('a ring that cannot be steered is refused before any pass', async (t) => {
  const [run, ring] = [await extracted(t), { cycleColumn: 'place', ...ASKING }];
  for (const [options, message] of [
    [{ ...ring, run, within: 'word' }, /takes 3 templates.* the run has 0/],
    [{ ...ring, run, sample: 4 }, /Raise --sample/],
    [{ ...ring, run, labelColumn: 'frame' }, /--label-column does not apply to a ring/],
    [{ ...ring, run: await extracted(t, { site: 'mlp' }) }, /Sweep without --site/],
    [{ ...ring, run: await extracted(t, { spanColumn: undefined }), tokens: 'span' }, /has no span/],
    [{ ...ring, run: await extracted(t, { model: TINY_BERT }) }, /head/],
    [{ run, orders: 99 }, /--orders applies to a ring/],
  ]) {
    const onProgress = ({ kind }) => t.is(kind, 'note');
    await t.throwsAsync(intervene({ ...options, onProgress }), { name: 'UserError', message });
  }
});
