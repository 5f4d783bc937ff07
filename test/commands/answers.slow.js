// `--answers` and `--site`, through the commands.
import '../support/blank-figures.js';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { mean, range, sum } from '../../dist/core/arrays.js';
import { explain, extract, predict, reduce, serve } from '../../dist/index.js';
import { readHdf5 } from '../../dist/io/hdf5.js';
import { logitMargin } from '../../dist/stats/softmax.js';
import { ANSWER_REFERENCES, tinyLanguageModel } from '../support/answers.js';
import { tinyModel } from '../support/families.js';
import { alteredModel, bettiscope, scratch, scratchFile } from '../support/files.js';
import { bruteForce } from '../support/games.js';
import { assertClose } from '../support/numbers.js';

async function taskOf(t, family) {
  const { answers, rows, values } = ANSWER_REFERENCES[family];
  const options = { model: await tinyLanguageModel(t, family), answers, threads: 1 };
  return { options, rows, texts: rows.map(({ text }) => text), values };
}

const tableIn = (file, name) => readHdf5(file, (opened) => [...opened.get(name).value]);
const logitsOf = ({ predictions }) => predictions.flatMap(({ logits }) => logits);

/** Gives a command's result, and its notes as one text. */
async function withNotes(command, options) {
  const notes = [];
  const result = await command({ ...options, onProgress: ({ message }) => message && notes.push(message) });
  return { ...result, notes: notes.join('\n') };
}

for (const family of ['roberta', 'gemma2']) {
  test(`${family}: predict gives PyTorch’s logits and shares`, async (t) => {
    const { options, texts, values } = await taskOf(t, family);
    const result = await predict({ ...options, texts, out: join(scratch(t), 'labels.csv') });
    t.deepEqual(result.classes, options.answers);
    assertClose(t, logitsOf(result), values.logits, 1e-4);
    const shares = result.predictions.map(({ share }) => share);
    assertClose(t, [...shares, result.share.value], [...values.share, mean(values.share)], 1e-6);
    t.regex(readFileSync(result.file, 'utf8'), /,share\r?\n/);
  });

  test(`${family}: extract saves a site’s states beside the answers, their share and the lens`, async (t) => {
    const { options, rows, values } = await taskOf(t, family);
    const texts = rows.map((row, place) => ({ ...row, label: options.answers[place] }));
    const { file, layers, task } = await extract({
      ...options,
      texts,
      site: 'mlp',
      spanColumn: 'span',
      out: scratch(t),
    });
    t.deepEqual(layers, ['01', '02']);
    assertClose(t, await tableIn(file, 'states'), values['mlp span'], 1e-4);
    for (const name of ['logits', 'share', 'lens']) assertClose(t, await tableIn(file, name), values[name], 1e-4, name);
    t.deepEqual(
      task.lens.map(({ layer }) => layer),
      ['00', '01', '02'],
    );
    t.like(task.lens[2], { settled: { value: 1 }, accuracy: { value: task.agreement.accuracy } });
  });

  test(`${family}: the server gives the share, and explains as explain does`, async (t) => {
    const { options, values } = await taskOf(t, family);
    const { url, close } = await serve({ ...options, port: 0, encoder: 'none' });
    t.teardown(close);
    const ask = (text) =>
      fetch(`${url}/analyze`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ text }),
      });
    const { predictions, explanation } = await (await ask(ANSWER_REFERENCES[family].rows[0].text)).json();
    assertClose(t, [predictions[0].share], values.share.slice(0, 1), 1e-6);
    t.regex(explanation, /^The answers hold/);
    const text = family === 'roberta' ? 'The star [MASK]' : 'The star and\n';
    const [served] = (await (await ask(text)).json()).attributions;
    const [explained] = (await explain({ ...options, text, by: 'word' })).explanations;
    assertClose(t, ...[served, explained].map(({ players }) => players.map(({ shap }) => shap)), 1e-5);
    t.is((await ask('A [MASK] and a [MASK]')).status, 400);
  });
}

test('without answers, a site’s last block computes one token and gives the same states', async (t) => {
  const { options, texts, values } = await taskOf(t, 'gemma3');
  const { file } = await extract({ ...options, answers: undefined, texts, site: 'attention', out: scratch(t) });
  assertClose(t, await tableIn(file, 'states'), values['attention last'], 1e-4);
});

test('states are reused only at the same site and with the same answers', async (t) => {
  const { options, texts, values } = await taskOf(t, 'gpt2');
  const first = { ...options, texts: texts.slice(0, 2), site: 'mlp' };
  const reversed = options.answers.toReversed();
  for (const change of [
    {},
    { site: 'attention' },
    { site: 'residual' },
    { answers: reversed },
    { answers: undefined },
  ]) {
    const { run: out } = await extract({ ...first, out: scratch(t) });
    const isSame = Object.keys(change).length === 0;
    if (!isSame) await t.throwsAsync(extract({ ...first, ...change, out }), { message: /--force/ });
    const { file, notes } = await withNotes(extract, { ...first, texts, ...change, out, force: true });
    t.is(/Reusing/.test(notes), isSame);
    if (!isSame) continue;
    assertClose(t, await tableIn(file, 'states'), values['mlp last'], 1e-4);
    for (const name of ['share', 'lens']) assertClose(t, await tableIn(file, name), values[name], 1e-4, name);
  }
});

/** `spell` writes a coalition as a text that `predict` can read. */
async function assertExactValues(t, options, chunks, spell) {
  const [found] = (await explain({ ...options, text: chunks.join(''), by: 'word' })).explanations;
  t.deepEqual(
    found.players.map(({ text }) => text),
    chunks.map((chunk) => chunk.trim()),
  );
  const texts = range(2 ** chunks.length).map((members) => spell((place) => (members >> place) & 1));
  const { classes, predictions } = await predict({ ...options, texts });
  const margins = predictions.map(({ logits }) => logitMargin(logits, classes.indexOf(found.target)));
  assertClose(
    t,
    found.players.map(({ shap }) => shap),
    bruteForce(margins),
    1e-4,
  );
  assertClose(t, [found.baseValue, found.value], [margins[0], margins.at(-1)], 1e-4);
  t.is(found.share === undefined, !options.answers);
}

const WORDS = ['The', ' star', ',', ' and'];
const leftOut = (empty) => (isKept) => WORDS.filter((_, place) => isKept(place)).join('') || empty;

test('a decoder’s answer is explained by leaving words out, down to its start token', async (t) => {
  await assertExactValues(t, (await taskOf(t, 'gpt2')).options, WORDS, leftOut('<|endoftext|>'));
});

test('so is a classifier that is a decoder', async (t) => {
  // Its head passes over padding, so that text stands for none.
  await assertExactValues(t, { model: tinyModel('gemma3_text'), threads: 1 }, WORDS, leftOut('<pad>'));
});

for (const family of ['bert', 'roberta']) {
  test(`${family}: absent words are masked, and the answer stays at the text’s own mask`, async (t) => {
    const { options } = await taskOf(t, family);
    const [{ players, baseValue, value }] = (await explain({ ...options, text: 'the star [MASK], and', by: 'word' }))
      .explanations;
    t.deepEqual(
      players.map(({ text }) => text),
      ['the', 'star', '[MASK]', ',', 'and'],
    );
    assertClose(t, [players[2].shap, sum(players.map(({ shap }) => shap))], [0, value - baseValue], 1e-6);
    t.true(Math.abs(players[1].shap) > 1e-4);
  });
}

test('a run is explained with its own answers, by word and by dimension, but not by a site’s dimensions', async (t) => {
  const { options, texts, values } = await taskOf(t, 'gpt2');
  const reduced = async (more) =>
    (await reduce({ run: (await extract({ ...options, texts, out: scratch(t), ...more })).run, dims: 2, threads: 1 }))
      .run;
  const run = await reduced();
  for (const view of [{ by: 'word' }, { by: 'dimension', layer: '01' }]) {
    const { explanations } = await explain({ run, ...view, threads: 1 });
    assertClose(
      t,
      explanations.map(({ share }) => share),
      values.share,
      1e-6,
    );
    const margins = explanations.map(({ target }, row) =>
      logitMargin(values.logits.slice(3 * row, 3 * row + 3), options.answers.indexOf(target)),
    );
    assertClose(
      t,
      explanations.map(({ value }) => value),
      margins,
      1e-4,
    );
  }
  await t.throwsAsync(explain({ run: await reduced({ site: 'mlp' }), by: 'dimension', layer: '01' }), {
    message: /without --site/,
  });
});

test('white space that ends a decoder’s text is left out, with a note', async (t) => {
  const { options, texts, values } = await taskOf(t, 'gpt2');
  const result = await withNotes(predict, { ...options, texts: [`${texts[0]} `, `${texts[1]} \n`, texts[2]] });
  assertClose(t, logitsOf(result), values.logits, 1e-4);
  t.regex(result.notes, /white space that ends 2 texts/);
});

test('what a language model cannot answer is refused before any work', async (t) => {
  const [encoder, decoder] = [(await taskOf(t, 'bert')).options, (await taskOf(t, 'gpt2')).options];
  const [word] = encoder.answers;
  const headless = await alteredModel(t, { config: { architectures: ['BertModel'] } });
  const untied = { model: tinyModel('qwen3'), answers: ANSWER_REFERENCES.qwen3.answers };
  const refusals = [
    [{ ...encoder, model: tinyModel('bert') }, 'A [MASK].', /without its language-model head/],
    [{ ...encoder, model: headless }, 'A [MASK].', /without its language-model head/],
    [untied, 'A star', /without its language-model head/],
    [encoder, 'A star.', /has no mask/],
    [encoder, 'A [MASK] [MASK].', /has 2 masks/],
    [{ ...encoder, maxTokens: 4 }, 'a a a a [MASK]', /no \[MASK\] in the part/],
    [{ ...encoder, answers: [word, word.toUpperCase()] }, 'A [MASK].', /cannot tell them apart/],
    [{ ...encoder, answers: [word, '🙂'] }, 'A [MASK].', /cannot spell "🙂"/],
    [{ ...decoder, answers: ['star', 'zebra'] }, 'A star', /"zebra" with several tokens/],
    [{ ...decoder, answers: ['star'] }, 'A star', /two or more words/],
    [decoder, 'A [MASK].', /gives the next word/],
    [{ ...decoder, maxTokens: 3 }, 'the star and the dough', /is cut off/],
  ];
  for (const [options, text, message] of refusals) {
    for (const command of [extract, predict, explain]) {
      const out = join(scratch(t), command === predict ? 'labels.csv' : 'run');
      const onProgress = ({ task }) => t.is(task, undefined);
      await t.throwsAsync(command({ ...options, texts: [text], out, onProgress }), { name: 'UserError', message });
      t.false(existsSync(out), `${command.name} ${message}`);
    }
  }
  await t.throwsAsync(serve({ ...untied, port: 0 }), { name: 'UserError', message: /language-model head/ });
});

test('the command line says the share before the accuracy', async (t) => {
  const file = scratchFile(t, 'texts.csv', 'text,label\nThe dough and the,star\nThe star and the,dough\n');
  const { stdout } = await bettiscope(['predict', file, '--model', tinyModel('gpt2'), '--answers', 'star,dough']);
  t.regex(stdout, /The answers hold .*Accuracy on 2 labelled texts/s);
});
