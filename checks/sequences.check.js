// Whatever commands follow one another, no input changes, no setting is forgotten, and no page holds what was withheld.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { brotliDecompressSync, gzipSync, inflateRawSync, unzipSync } from 'node:zlib';
import test from 'ava';
import fc from 'fast-check';
import Papa from 'papaparse';
import * as bettiscope from '../dist/index.js';
import { ROOT, readJson, scratch, TINY_BERT } from '../test/support/files.js';
import { PROPERTY } from '../test/support/numbers.js';

const { analyze, compare, explain, extract, features, finetune, homology, homologyOfFile, intervene } = bettiscope;
const { predict, reduce, report, sweep, UserError } = bettiscope;

/** Each marker starts with "zq", and says where it is from. */
const ROWS = Array.from({ length: 24 }, (_, row) => {
  const [hour, template] = [row % 6, Math.floor(row / 6) % 2];
  const words = ['star', 'comet', 'dough', 'and', '1', '2'];
  return {
    id: `zqid${row}`,
    text: `${words[hour]} ${words[template]} ${words[row < 12 ? 0 : 2]} zqtext zqspan${row % 2}`,
    second: 'zqpair',
    word: `zqspan${row % 2}`,
    label: row < 12 ? 'sky' : 'kitchen',
    hour,
    template: `zqtemplate${template}`,
    topic: `zqtopic${row % 3}`,
    email: `zqemail${row % 2}`,
    salary: 76543000 + 1024 * row,
    odd: row === 5 ? 'zqodd' : row,
  };
});
const TABLE = Papa.unparse(ROWS);
const NEVER = /zqemail|zqodd|7654\d{4}(?<![\d.]\d{8})\b/;
const OF_TEXTS = /zq(text|pair|span|id|template)/;

const QUICK = { draws: 0, alphaDraws: 0, permutations: 0 };
/** The flags that each stage remembers. */
const FLAGS = {
  reduce: { dims: [3, 4], method: ['pca', 'subspace'], standardize: [true, false] },
  homology: { metric: ['chord', 'euclidean'], maxDim: [0, 1], cycles: [1, 2] },
  analyze: { cycleColumn: ['hour', 'none'], within: ['template', 'none'], tested: [22, 23] },
  report: { excerpt: [0, 0, 500], scales: [[1], [0.5]], pageColumns: [['topic'], false] },
};
const READINGS = [{}, { pooling: 'mean' }, { spanColumn: 'word' }, { textColumn: 'text', pairColumn: 'second' }];

function filesIn(path) {
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) return fs.existsSync(path) ? [path] : [];
  return fs.readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}

function snapshot(...paths) {
  const hashOf = (file) => createHash('sha1').update(fs.readFileSync(file)).digest('hex');
  return Object.fromEntries(paths.flatMap(filesIn).map((file) => [file, hashOf(file)]));
}

/** A file as text, with all that its stretches of base 64 decode and unpack to. */
function readable(contents) {
  const decoded = (contents.match(/[\w+/-]{24,}/g) ?? []).map((stretch) => Buffer.from(stretch, 'base64'));
  const unpacked = decoded.flatMap((bytes) =>
    [unzipSync, inflateRawSync, brotliDecompressSync].flatMap((unpack) => {
      try {
        return [unpack(bytes)];
      } catch {
        return [];
      }
    }),
  );
  return [contents, ...decoded, ...unpacked].join('\n').replaceAll('\0', '');
}

function link(how, target, world) {
  const path = join(fs.mkdtempSync(join(world, 'link-')), basename(target));
  if (how === 'its path') return target;
  if (how === 'a detour') return `${dirname(path)}/../${target.slice(world.length + 1)}`;
  if (how === 'a symbolic link') fs.symlinkSync(target, path);
  if (how === 'hard links') {
    for (const file of filesIn(target)) {
      const copy = path + file.slice(target.length);
      fs.mkdirSync(dirname(copy), { recursive: true });
      fs.linkSync(file, copy);
    }
  }
  return path;
}
const LINKS = ['its path', 'a detour', 'a symbolic link', 'hard links'];

let template;
/** A folder with a table, and a training with two checkpoints. */
async function newWorld(t) {
  const world = scratch(t);
  fs.writeFileSync(join(world, 'texts.csv'), TABLE);
  const training = { model: TINY_BERT, epochs: 1, keepCheckpoints: 2, maxTokens: 32, threads: 1 };
  const others = ROWS.map(({ label }, row) => ({ label, text: `${row < 12 ? 'star' : 'dough'} ${row}` }));
  template ??= await finetune({ ...training, texts: others, out: join(world, 'first') }).then(({ model }) =>
    filesIn(model).map((file) => [file.slice(model.length), fs.readFileSync(file)]),
  );
  fs.rmSync(join(world, 'first'), { recursive: true, force: true });
  for (const [name, contents] of template) {
    fs.mkdirSync(dirname(join(world, 'model', name)), { recursive: true });
    fs.writeFileSync(join(world, 'model', name), contents);
  }
  return world;
}

/** People edit the tables of a result, so one may come to hold their texts. */
function planted(path, contents = TABLE) {
  fs.writeFileSync(path, contents);
  return path;
}

/** Each gives an input that lies among what a command would replace, and that command. `run` is a finished extraction. */
const CLASHES = {
  states: ({ run }) => [join(run, 'states.h5'), (path, more) => reduce({ run: path, out: run, ...more })],
  'an array of states': ({ run }) => [
    join(run, 'states.h5'),
    (path, more) => sweep({ states: `${path}:/states`, layerAxis: 0, out: run, ...more }),
  ],
  '--like': ({ run, model }) => [run, (like, more) => sweep({ like, model, seed: 9, out: run, ...more })],
  model: ({ texts, model }) => [model, (path, more) => finetune({ texts, model: path, out: model, ...more })],
  checkpoint: ({ texts, model }) => [
    join(model, 'checkpoint-0'),
    (path, more) => finetune({ texts, model: path, out: model, ...more }),
  ],
  'the base of an adapter': ({ texts, model, world }) => [
    join(model, 'checkpoint-0'),
    (base, more) => {
      const adapter = fs.mkdtempSync(join(world, 'adapter-'));
      fs.cpSync(join(ROOT, 'test/fixtures/cases/models/lora'), adapter, { recursive: true });
      const config = { ...readJson(adapter, 'adapter_config.json'), base_model_name_or_path: base };
      fs.writeFileSync(join(adapter, 'adapter_config.json'), JSON.stringify(config));
      return finetune({ texts, model: adapter, out: model, ...more });
    },
  ],
  ...Object.fromEntries(
    ['texts', 'validation', 'test'].map((option) => [
      `the ${option} of a training`,
      ({ texts, model }) => [
        planted(join(model, 'splits.csv'), TABLE.replaceAll('zqtext', 'other').replaceAll('zqid', 'other')),
        (path, more) => finetune({ texts, model: TINY_BERT, [option]: path, out: model, ...more }),
      ],
    ]),
  ),
  'a text in a folder': ({ model, world }) => {
    const text = planted(join(fs.mkdtempSync(join(world, 'texts-')), 'one.txt'), 'A star.');
    return [dirname(text), (texts, more) => predict({ texts, model, out: text, ...more })];
  },
  'the weights of a classifier': ({ texts, model }) => [
    model,
    (path, more) => predict({ texts, model: path, out: join(model, 'model.safetensors'), ...more }),
  ],
  'a table': ({ texts }) => [texts, (path, more) => features({ texts: path, out: texts, ...more })],
  lexicon: ({ texts, world }) => {
    const out = planted(join(world, 'lexicon.tsv'), 'sky\tstar\n');
    return [out, (lexicon, more) => features({ texts, lexicon, out, ...more })];
  },
  ...Object.fromEntries(
    ['file', 'against', 'weights'].map((option) => [
      `the ${option} of a cloud`,
      ({ world }) => {
        const [file, out] = ['cloud.csv', 'other.csv'].map((name) => planted(join(world, name), '0,0\n1,0\n0,1\n'));
        return [out, (path, more) => homologyOfFile({ file, [option]: path, out, ...more })];
      },
    ]),
  ),
};

async function assertRefused(t, world, [input, command], how, force, what) {
  const [path, work] = [link(how, input, world), []];
  const before = snapshot(world);
  const onProgress = ({ kind, task }) => kind === 'progress' && work.push(task);
  const error = await command(path, { force, threads: 1, onProgress }).then(
    () => {},
    (thrown) => thrown,
  );
  const after = snapshot(world);
  const changed = Object.keys(before).filter((file) => before[file] !== after[file]);
  t.deepEqual({ changed, work }, { changed: [], work: [] }, `An input changed: ${what}, by ${how}`);
  t.regex(String(error?.message), /own input/, `${what}, by ${how}`);
}

const someOf = (...stages) =>
  fc.record(
    Object.fromEntries(
      stages
        .flatMap((stage) => Object.entries(FLAGS[stage]))
        .map(([flag, values]) => [flag, fc.constantFrom(...values)]),
    ),
    { requiredKeys: [], noNullPrototype: true },
  );
const ALL = Object.keys(FLAGS);
const reading = fc.constantFrom(...READINGS);
const mostly = (usual, ...others) =>
  fc.noBias(fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, fc.constantFrom(...others)));
const stepOf = (command, more) =>
  fc.record({
    command: fc.constant(command),
    run: mostly('a', 'b'),
    force: mostly(true, false),
    stopsAt: mostly(undefined, 1, 4, 12),
    ...more,
  });
const step = fc.oneof(
  ...['sweep', 'trajectory'].map((command) => stepOf(command, { flags: someOf(...ALL), reading })),
  stepOf('like', { run: mostly('b', 'a'), flags: someOf('reduce') }),
  stepOf('extract', { reading }),
  ...ALL.map((stage) => stepOf(stage, { flags: someOf(stage) })),
  { weight: 3, arbitrary: stepOf('explain', { by: fc.constantFrom('word', 'sentence', 'dimension') }) },
  stepOf('intervene'),
  stepOf('compare'),
  stepOf('clash', { what: fc.constantFrom(...Object.keys(CLASHES)), how: fc.constantFrom(...LINKS) }),
);

const COMMANDS = {
  sweep: ({ texts, model, run }, { reading }, more) => sweep({ texts, model, out: run, ...reading, ...QUICK, ...more }),
  trajectory: (paths, own, more) => COMMANDS.sweep(paths, own, { checkpoints: true, ...more }),
  like: ({ model, run, other }, _, more) => sweep({ like: other, model, out: run, ...more }),
  extract: ({ texts, model, run }, { reading }, more) => extract({ texts, model, out: run, ...reading, ...more }),
  reduce: ({ run }, _, more) => reduce({ run, ...more }),
  homology: ({ run }, _, more) => homology({ run, ...more }),
  analyze: ({ run }, _, more) => analyze({ run, ...QUICK, ...more }),
  report: ({ run }, _, more) => report({ run, ...more }),
  explain: ({ run }, { by }, more) =>
    explain({ run, by, sample: 1, ...(by === 'dimension' ? { layer: 'head' } : { interactions: true }), ...more }),
  intervene: ({ run }, _, more) => intervene({ run, ...more }),
  compare: ({ run, world }, _, more) => compare({ runs: [run, run], out: join(world, 'comparison'), ...more }),
};

class Interruption extends Error {}

/** `chosen` has, for each flag that the user gave a folder, the values that it may have: two after an interruption. */
function choose(chosen, flags, isSure) {
  for (const [flag, values] of Object.entries(flags)) {
    if (isSure) chosen[flag] = values;
    else chosen[flag] &&= values && [...chosen[flag], ...values];
  }
}

function assertRemembered(t, run, chosen) {
  for (const [stage, { settings }] of Object.entries(readJson(run, 'run.json').stages))
    for (const flag of Object.keys(FLAGS[stage] ?? {}).filter((own) => chosen[own])) {
      const found = String(settings[flag] ?? 'none');
      t.true(chosen[flag].map(String).includes(found), `A setting was lost: ${flag} is ${found}, not ${chosen[flag]}`);
    }
}

function assertWithheld(t, file, { excerpt, pageColumns }) {
  const markers = [NEVER];
  if (excerpt?.every((length) => length === 0)) markers.push(OF_TEXTS);
  if (!pageColumns?.some(Array.isArray)) markers.push(/zqtopic/);
  const contents = readable(fs.readFileSync(file, 'latin1'));
  for (const marker of markers) t.is(marker.exec(contents)?.[0], undefined, `A marker is in ${file}`);
}

const isShared = (file) => /\.html$|[\\/]figures[\\/]|comparison\.\w+$|trajectory\.\w+$/.test(file);

/** Runs the steps in a new world, checks each, and gives the commands that ran to their end. */
async function play(t, steps) {
  const world = await newWorld(t);
  const [texts, model] = [join(world, 'texts.csv'), join(world, 'model')];
  const [choices, done] = [{ a: {}, b: {}, training: {} }, []];
  for (const own of steps) {
    const { command, force, stopsAt, flags = {} } = own;
    const [name, otherName] = [command === 'trajectory' ? 'training' : own.run, own.run === 'a' ? 'b' : 'a'];
    const paths = { world, texts, model, run: join(world, name), other: join(world, otherName) };
    if (command === 'clash') {
      if (fs.existsSync(join(paths.run, 'states.h5')))
        await assertRefused(t, world, CLASHES[own.what](paths), own.how, force, own.what);
      continue;
    }
    const inputs = [texts, model, ...(command === 'like' ? [paths.other] : [])];
    const [inputsBefore, before] = [snapshot(...inputs), snapshot(paths.run)];
    let events = 0;
    const onProgress = ({ kind }) => {
      if (kind === 'progress' && ++events >= stopsAt) throw new Interruption();
    };
    const error = await COMMANDS[command](paths, own, { ...flags, force, threads: 1, onProgress }).then(
      () => {},
      (thrown) => (thrown instanceof UserError || thrown instanceof Interruption ? thrown : Promise.reject(thrown)),
    );
    t.deepEqual(snapshot(...inputs), inputsBefore, 'An input changed');

    const chosen = choices[name];
    const given = Object.fromEntries(Object.entries(flags).map(([flag, value]) => [flag, [value]]));
    if (command === 'like' && !(error instanceof UserError)) {
      // The other run's settings go first, if it has any. Texts that either leaves out stay out.
      const isWithheld = [chosen, choices[otherName]].map(({ excerpt }) => excerpt?.every((length) => length === 0));
      const pageColumns = [...(chosen.pageColumns ?? []), ...(choices[otherName].pageColumns ?? []), true];
      for (const flag of Object.keys(chosen)) delete chosen[flag];
      if (!error) Object.assign(chosen, choices[otherName]);
      Object.assign(chosen, { pageColumns, excerpt: isWithheld[0] || (isWithheld[1] && !error) ? [0] : undefined });
    }
    if (error && !(error instanceof UserError) && given.pageColumns) chosen.pageColumns ??= [true];
    if (!(error instanceof UserError)) choose(chosen, given, !error);
    if (!error) done.push(command);
    else if (process.env.SEQUENCE_RUNS) t.log(`${command}: ${error.message || 'interrupted'}`);

    const after = snapshot(paths.run);
    const records = Object.keys(after).filter((file) => basename(file) === 'run.json');
    for (const record of records) assertRemembered(t, dirname(record), chosen);
    // Once a report is drawn, all that lies beside it may be shared too.
    const isDrawn = !error && /sweep|like|report|trajectory/.test(command);
    const written = Object.keys(after).filter((file) => isDrawn || before[file] !== after[file]);
    for (const file of [...written, ...(command === 'compare' ? filesIn(join(world, 'comparison')) : [])])
      if (isShared(file)) assertWithheld(t, file, chosen);
  }
  return done;
}

const first = (flags, reading = {}) => ({ command: 'sweep', run: 'a', flags, reading });

test.serial('a run keeps its settings and its secrets while its stages are redone', async (t) => {
  const flags = {
    dims: 3,
    metric: 'chord',
    maxDim: 0,
    cycleColumn: 'hour',
    within: 'template',
    pageColumns: ['topic'],
  };
  const steps = [
    first(flags, { spanColumn: 'word' }),
    { command: 'explain', by: 'word' },
    { command: 'report', flags: { excerpt: 0 } },
    { command: 'extract', reading: READINGS[3], stopsAt: 1 },
    { command: 'extract', reading: READINGS[3] },
    { command: 'explain', by: 'word' },
    { command: 'like', run: 'b' },
    ...['reduce', 'homology', 'analyze'].map((command) => ({ command })),
  ].map((own) => ({ run: 'a', force: true, ...own }));
  t.deepEqual(
    await play(t, steps),
    steps.filter(({ stopsAt }) => !stopsAt).map(({ command }) => command),
  );
});

test.serial('random sequences of commands change no input, forget no setting and leak nothing', async (t) => {
  const numRuns = Number(process.env.SEQUENCE_RUNS ?? 1);
  const finish = ['reduce', 'homology', 'analyze'].map((command) => ({ command, run: 'a', force: false }));
  const counts = {};
  const property = fc.asyncProperty(
    fc.tuple(someOf(...ALL), reading),
    fc.array(step, { minLength: 3, maxLength: numRuns > 1 ? 10 : 3 }),
    async (start, steps) => {
      for (const command of await play(t, [first(...start), ...steps, ...finish]))
        counts[command] = (counts[command] ?? 0) + 1;
    },
  );
  await fc.assert(property, { ...PROPERTY, numRuns, endOnFailure: true });
  t.log(counts);
  t.true(counts.sweep >= numRuns);
});

test.serial('every kind of input is safe from its command, by any path or link', async (t) => {
  const world = await newWorld(t);
  const [texts, model] = [join(world, 'texts.csv'), join(world, 'model')];
  const { run } = await extract({ texts, model, out: join(world, 'a'), threads: 1 });
  for (const [position, [what, clash]] of Object.entries(CLASHES).entries())
    for (const force of [true, false]) {
      const how = LINKS[(position + 2 * force) % LINKS.length];
      await assertRefused(t, world, clash({ world, texts, model, run }), how, force, what);
    }
  // A file beside a model is not read for lying there.
  const beside = { texts, model, out: planted(join(model, 'labels.csv')), force: true, threads: 1 };
  t.is((await predict(beside)).predictions.length, ROWS.length);
});

test.serial('a remembered setting that no longer applies is capped, dropped with its column, or named', async (t) => {
  const [texts, out, threads] = [planted(join(scratch(t), 'texts.csv')), scratch(t), 1];
  const redo = async (more) => {
    await extract({ texts, model: TINY_BERT, out, force: true, threads, ...more });
    await reduce({ run: out, threads });
    return homology({ run: out, maxDim: 0, threads });
  };
  t.is((await redo({ sample: 16, labelColumn: 'salary' })).texts, 16);
  await analyze({ run: out, ...QUICK, labelKind: 'numbers', within: 'template', threads });
  const fewer = ROWS.map(({ text, label }) => ({ text, label }));
  t.is((await redo({ texts: fewer })).texts, 24);
  await t.throwsAsync(report({ run: out, threads }), { message: /remembers --within "template".*--within none/ });
  t.like(await analyze({ run: out, within: 'none', threads }), { label: { kind: 'classes' } });
  await t.throwsAsync(report({ run: out, pageColumns: ['topic'], threads }), { message: /no column "topic"/ });
});

test('the search for markers sees through base 64 and compression', (t) => {
  const hidden = `A text with zqtext in it, and some more words.`;
  for (const bytes of [Buffer.from(hidden), Buffer.from(hidden, 'utf16le'), gzipSync(hidden)])
    t.regex(readable(`<script>"${bytes.toString('base64')}"</script>`), OF_TEXTS);
});
