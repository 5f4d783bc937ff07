import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { faultOf, variableOf } from '../../dist/analysis/columns.js';
import { range } from '../../dist/core/arrays.js';
import { spanIn } from '../../dist/data/spans.js';
import { refuseUnwritten } from '../../dist/data/states/unwritten.js';
import { readTextTable } from '../../dist/data/texts.js';
import { extract, openRun, reduce, sweep } from '../../dist/index.js';
import '../support/blank-figures.js';
import { readJson, scratch, TINY_BERT } from '../support/files.js';

test('ids that repeat stay as a column, also when a run is imported', async (t) => {
  const ids = range(12).map((row) => `w${row % 4}`);
  for (const name of ['id', 'uid']) {
    const texts = ids.map((id, row) => ({ text: `star ${row}`, [name]: id }));
    const { run } = await extract({ texts, model: TINY_BERT, out: scratch(t), threads: 1 });
    t.deepEqual(await (await openRun(run)).columns(), { [name]: ids });
    const again = await reduce({ run: join(run, 'states.h5'), method: 'none', out: scratch(t), threads: 1 });
    t.deepEqual(Object.values(await (await openRun(again.run)).columns()).at(-1), ids);
  }
  const unique = await readTextTable([{ text: 'star', id: 'a' }], { keepsOthers: true }, () => {});
  t.is(unique.others.size, 0);
});

test('a span is no part of a contraction, a number or a word with a soft hyphen', (t) => {
  for (const [text, span] of [
    ["Staff won't go", 'won'],
    ['I can’t go', 'can'],
    ["At five o'clock", 'clock'],
    ['Pi is 3.14', '14'],
    ['Some 1,000 came', '1'],
    ['The em\u00adbank\u00adment', 'bank'],
  ])
    t.regex(spanIn({ text }, span).fault, /only a part of a longer word/, text);
  for (const [text, span] of [
    ["March's end", 'March'],
    ['The banks’ rates', 'banks'],
    ["A 'bank' here", 'bank'],
    ['A river-bank', 'bank'],
    ['In 1914.', '1914'],
    ["I can't, but you can", 'can'],
  ])
    t.deepEqual(spanIn({ text }, span), { span }, text);
  t.like(spanIn({ text: "Staff won't go" }, "[won]'t"), { span: 'won' });
});

test('a run of the states of another leaves out the texts that it does', async (t) => {
  const texts = range(8).map((row) => ({ text: `star ${row} zqmarker` }));
  const quick = { method: 'none', maxDim: 0, tsne: false, threads: 1 };
  const { run } = await sweep({ ...quick, texts, model: TINY_BERT, excerpt: 0, out: scratch(t) });
  const states = join(run, 'states.h5');
  for (const excerpt of [undefined, 100]) {
    const swept = await sweep({ ...quick, states, excerpt, out: scratch(t) });
    t.is(readFileSync(join(swept.run, 'report.html'), 'utf8').includes('zqmarker'), excerpt > 0);
  }
  const reduced = await reduce({ run: states, method: 'none', threads: 1, out: scratch(t) });
  t.is(readJson(reduced.run, 'run.json').remembered.report.excerpt, 0);
});

test('among sparse features, a last row of zeros is refused if no other is so', (t) => {
  const table = (...firsts) => Float32Array.from(firsts.flatMap((first) => [first, 0, 0, 0]));
  t.throws(() => refuseUnwritten('a', table(1, 2, 3, 0), 4), { message: /1 row of its 4 \(4\)/ });
  t.notThrows(() => refuseUnwritten('a', table(1, 0, 3, 0), 4));
});

test('a stray word among numbers that repeat does not make them classes unasked', (t) => {
  const times = range(80).map((row) => (row === 7 ? '#DIV/0!' : `${500 + (row % 20)}.5`));
  t.regex(faultOf(variableOf('rt', times)), /"#DIV\/0!" among its numbers.*--label-kind classes/);
  t.is(faultOf(variableOf('rt', times, 'classes')), undefined);
  const answers = range(80).map((row) => ['1', '2', 'other'][row % 3]);
  t.is(faultOf(variableOf('answer', answers)), undefined);
});
