// What a released version saved must open whole in every later one. The scripts in fixtures/released made the archives.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import test from 'ava';
import { unzipSync } from 'fflate';
import { openRun } from '../dist/index.js';
import { ROOT, readJson, scratch } from './support/files.js';
import { runCli } from './support/warm-cli.js';

const [files, newerFiles] = ['0.1.0', '0.2.0'].map((version) =>
  unzipSync(brotliDecompressSync(readFileSync(join(ROOT, `test/fixtures/released/${version}.zip.br`)))),
);
const [released, newer] = [files, newerFiles].map((own) => JSON.parse(Buffer.from(own['results.json'])));

/** A folder with all that the release saved, and a function that runs a command there and gives its output. */
function unpacked(t, saved = files) {
  const cwd = scratch(t);
  for (const [name, contents] of Object.entries(saved)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), contents);
  }
  const run = async (command) => {
    const { status, stdout, stderr } = await runCli([...command.split(' '), '--threads', 1], { cwd });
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

/** These are computed afresh. The interval has come to allow for groups and items, and a feature that a text lacks has no value. */
const isSaved = (place) => !/^\/agreement\/accuracyInterval|^\/explanations\/0\/players\/17\/coordinate$/.test(place);
const commandsLike = (pattern) => Object.keys(released).filter((command) => pattern.test(command));
const changedIn = (cwd, saved) =>
  Object.keys(saved).filter((name) => !readFileSync(join(cwd, name)).equals(saved[name]));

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
      const places = lost(JSON.parse((await run(`${command} --json`)).stdout), released[command]);
      t.deepEqual(places.filter(isSaved), [], command);
      if (/^(sweep|finetune|train-detector|sentences)/.test(command)) await run(command);
    }
    t.deepEqual(changedIn(cwd, files), []);
  });
}

test('the library reads every part of a run and of an imported run', async (t) => {
  const { cwd } = unpacked(t);
  for (const name of ['run', 'imported']) {
    const run = await openRun(join(cwd, name));
    const summary = await run.summary();
    const [analysis, saved] = [await run.analysis(), readJson(cwd, name, 'analysis.json')];
    t.deepEqual([lost(analysis, saved), summary], [[], readJson(cwd, name, 'summary.json')]);
    t.deepEqual([analysis.label.kind, analysis.layers[0].longestLoops], ['classes', saved.layers[0].loops]);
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
  t.notRegex(readFileSync(join(cwd, 'comparison/comparison.csv'), 'utf8'), /\[object|ripsLoops/);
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

test('0.2.0: its commands give its results, and change no file', async (t) => {
  const { cwd, run } = unpacked(t, newerFiles);
  // An intervention added figures to the run after its sweep had listed them.
  for (const [command, { figures, ...saved }] of Object.entries(newer)) {
    // These two counted texts, though the label belongs to the letters, and are tested below.
    if (/^(finetune|intervene)/.test(command)) continue;
    const found = JSON.parse((await run(`${command} --json`)).stdout);
    t.deepEqual(
      [...lost(found, saved).filter(isSaved), ...(figures ?? []).filter((own) => !found.figures.includes(own))],
      [],
      command,
    );
  }
  t.deepEqual(changedIn(cwd, newerFiles), []);
  for (const command of Object.keys(newer).filter((own) => /^(finetune|intervene)/.test(own))) {
    const { figures, findings, json, csv, answers, ...saved } = newer[command];
    t.regex((await runCli(command.split(' '), { cwd })).stderr, /with .*--item-column unset, not letter/);
    const asBefore = `--item-column none${command.startsWith('intervene') ? ' --tokens all --within none' : ''}`;
    t.deepEqual(lost(JSON.parse((await run(`${command} ${asBefore} --json`)).stdout), saved), [], command);
  }
});

test('0.2.0: its runs are drawn with their ring, angles and intervention, and its kept models answer', async (t) => {
  const { cwd, run } = unpacked(t, newerFiles);
  for (const command of ['report run', 'report numbers', 'predict hours.csv --model tuned/checkpoint-4'])
    await run(command);
  const page = readFileSync(join(cwd, 'run/report.html'), 'utf8').split('<script')[0];
  for (const sign of [
    /lie in their order/,
    /no ring is a finding yet/,
    /has an angle/,
    /Steering/,
    /not tested over the 24 values of “letter”/,
  ])
    t.regex(page, sign);
  t.notRegex(page, /NaN|undefined|close into a ring|A linear probe (tells|reads)|used from/);
  const opened = await openRun(join(cwd, 'run'));
  t.deepEqual(lost(await opened.analysis(), readJson(cwd, 'run/analysis.json')), []);
  t.is((await opened.texts())[0].span, 'b');
  t.deepEqual(await opened.explanations(), readJson(cwd, 'run/explanations.json'));
});
