// What a released version saved must open whole in every later one. fixtures/released/make.js made the archive.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import test from 'ava';
import { unzipSync } from 'fflate';
import { openRun } from '../dist/index.js';
import { bettiscope, ROOT, readJson, scratch } from './support/files.js';

const files = unzipSync(brotliDecompressSync(readFileSync(join(ROOT, 'test/fixtures/released/format-1.zip.br'))));
const released = JSON.parse(Buffer.from(files['results.json']));

/** A folder with all that the release saved, and a function that runs a command there and gives its output. */
function unpacked(t) {
  const cwd = scratch(t);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), contents);
  }
  const run = async (command) => {
    const { status, stdout, stderr } = await bettiscope([...command.split(' '), '--threads', 1], { cwd });
    t.is(status, 0, `${command}: ${stderr}`);
    t.notRegex(stdout, /NaN|undefined/, command);
    return { stdout, stderr };
  };
  return { cwd, run };
}

/** The places where something that was saved is missing or different. Later versions may add to it. */
function lost(found, saved, place = '') {
  if (typeof saved === 'number') return Math.abs(found - saved) <= 1e-4 * (1 + Math.abs(saved)) ? [] : [place];
  if (typeof saved !== 'object' || saved === null) return found === saved ? [] : [place];
  if (Array.isArray(saved) && found?.length !== saved.length) return [place];
  return Object.entries(saved).flatMap(([key, value]) => lost(found?.[key], value, `${place}/${key}`));
}

const commandsLike = (pattern) => Object.keys(released).filter((command) => pattern.test(command));

for (const [what, pattern] of Object.entries({
  'a run and its explanations': /^(sweep|explain (run|texts))/,
  'an imported run': /^(reduce|homology imported|analyze)/,
  'linear and BiLSTM models': /^finetune|--model (linear|bilstm)/,
  'a detector and a sentences result': /detector|^sentences/,
  'saved diagrams': /--against/,
})) {
  test(`${what}: the released commands give the released results, and change no file`, async (t) => {
    const { cwd, run } = unpacked(t);
    for (const command of commandsLike(pattern)) {
      // The interval of an accuracy on new input is computed afresh, and has come to allow for groups.
      const places = lost(JSON.parse((await run(`${command} --json`)).stdout), released[command]);
      t.deepEqual(
        places.filter((place) => !place.startsWith('/agreement/accuracyInterval')),
        [],
        command,
      );
      if (/^(sweep|finetune|train-detector|sentences)/.test(command)) await run(command);
    }
    const changed = Object.keys(files).filter((name) => !readFileSync(join(cwd, name)).equals(files[name]));
    t.deepEqual(changed, []);
  });
}

test('the library reads every part of a run and of an imported run', async (t) => {
  const { cwd } = unpacked(t);
  for (const name of ['run', 'imported']) {
    const run = await openRun(join(cwd, name));
    const summary = await run.summary();
    t.deepEqual(
      [await run.analysis(), summary],
      [readJson(cwd, name, 'analysis.json'), readJson(cwd, name, 'summary.json')],
    );
    t.is((await run.texts()).length, 30);
    for (const { layer, complex, h1Bars } of summary) {
      t.deepEqual([(await run.states(layer)).rows, (await run.reduced(layer)).rows], [30, 30]);
      t.is((await run.diagrams(layer))[complex][1].length, 2 * h1Bars);
      t.is((await run.cycles(layer, complex)).length, Math.min(5, h1Bars));
    }
  }
  t.deepEqual(await (await openRun(join(cwd, 'run'))).explanations(), readJson(cwd, 'run/explanations.json'));
});

test('saved runs are drawn, compared, explained further and redone', async (t) => {
  const { cwd, run } = unpacked(t);
  for (const command of ['report run', 'report imported', ...commandsLike(/^compare/)]) await run(command);
  await run('explain run --sample 2 --by sentence');
  t.deepEqual(
    lost(readJson(cwd, 'run/explanations.json'), JSON.parse(Buffer.from(files['run/explanations.json']))),
    [],
  );
  for (const page of ['run', 'imported', 'comparison'])
    t.notRegex(readFileSync(join(cwd, page, 'report.html'), 'utf8').split('<script')[0], /NaN|undefined/);
  await run('analyze run --force');
  t.false(existsSync(join(cwd, 'run/report.html')));
});

test('saved models are replaced whole, and interrupted work resumes', async (t) => {
  const { cwd, run } = unpacked(t);
  const [training] = commandsLike(/--out linear/);
  t.regex((await run(training.replace('linear', 'half-trained'))).stderr, /Resuming after step/);
  t.false(existsSync(join(cwd, 'half-trained/unfinished')));
  const losses = (model) => readJson(cwd, model, 'training.json').history.losses;
  t.deepEqual(lost(losses('half-trained'), losses('linear')), []);
  t.regex((await run('reduce half-reduced --method pca --force')).stdout, /by pca/);

  await run(`${training.replace('linear', 'bilstm')} --force`);
  const listing = (model) => readdirSync(join(cwd, model), { recursive: true }).sort();
  t.deepEqual(listing('bilstm'), listing('half-trained'));
  t.is(statSync(join(cwd, 'bilstm/model.safetensors')).size, files['linear/model.safetensors'].length);
});
