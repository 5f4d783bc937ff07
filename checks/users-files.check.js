import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import * as bettiscope from '../dist/index.js';
import '../test/support/blank-figures.js';
import { essays } from '../test/support/essays.js';
import { scratch, TINY_BERT } from '../test/support/files.js';
import { gaussianCloud, PROPERTY } from '../test/support/numbers.js';
import { runOfClouds } from '../test/support/states.js';
import { EASY_TRAINING, easyTexts } from '../test/support/training.js';

const { analyze, compare, explain, extract, features, finetune, homology, predict, reduce, report } = bettiscope;
const { sentences, trainDetector, UserError } = bettiscope;
const MODEL = { texts: easyTexts(6), model: TINY_BERT, maxTokens: 6 };
const TRAINING = { ...EASY_TRAINING, texts: easyTexts(24), epochs: 1, checkpointSeconds: 0 };
const NO_TESTS = { draws: 0, alphaDraws: 0, permutations: 0 };
const DECOYS = [
  ...['notes.txt', 'vocab.txt', 'figures/mine.svg', 'pieces/notes.txt', 'pieces/output/states.h5', 'figures', 'pieces'],
  ...['unfinished/thesis.txt', 'unfinished/model/config.json', 'unfinished/best-1.safetensors', 'unfinished'],
  ...['pieces/extract/notes.json', 'pieces/reduce/output/reduced.h5', 'run.json.partial', 'labels.csv.partial'],
  ...[
    'labels.csv.unfinished/pieces/notes.txt',
    'explanations.json.damaged',
    'bettiscope.lock.txt',
    `pieces/${'a'.repeat(32)}.json`,
  ],
];

/** Each gives the steps that fill one folder. A step takes the folder and some options. */
const STORIES = {
  'a run': async () => [
    (out, more) => extract({ ...MODEL, out, ...more }),
    (run, more) => reduce({ run, dims: 2, ...more }),
    (run, more) => explain({ run, sample: 1, by: 'word', ...more }),
    (run, more) => homology({ run, maxDim: 0, ...more }),
    (run, more) => analyze({ run, ...NO_TESTS, ...more }),
    (out, more) => extract({ ...MODEL, out, ...more, force: true }),
  ],
  'a report': async (t) => {
    const file = join(await runOfClouds(t, [gaussianCloud(4, 2)]), 'states.h5');
    return [(out, more) => homology({ run: file, out, maxDim: 0, ...more }), (run, more) => report({ run, ...more })];
  },
  explanations: async () =>
    ['word', 'sentence'].map((by) => (out, more) => explain({ ...MODEL, sample: 1, by, out, ...more, force: true })),
  'a model': async () =>
    [0, 1].map((seed) => (out, more) => finetune({ ...TRAINING, seed, out, ...more, ...(seed && { force: true }) })),
  'a comparison': async (t) => {
    const { run } = await analyze({ run: await runOfClouds(t, [gaussianCloud(4, 2)]), ...NO_TESTS, threads: 1 });
    return [(out, more) => compare({ runs: [run, run], out, ...more })];
  },
  'a detector': async () => [
    (out, more) => trainDetector({ texts: essays(8), encoder: 'none', bags: 1, pairs: 0, out, ...more }),
  ],
  'a sentence study': async () => [(out, more) => sentences({ texts: essays(5), embedding: 'bow', out, ...more })],
  'single files': async () => [
    (out, more) => predict({ ...MODEL, out: join(out, 'labels.csv'), ...more, force: true }),
    (out, more) =>
      features({ texts: MODEL.texts, encoder: 'none', out: join(out, 'labels.csv'), ...more, force: true }),
  ],
};

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
    .map((name) => name.replaceAll('\\', '/'));

/** Whether there was room for it. A file that is there already is no longer the user's to choose. */
function put(folder, name) {
  try {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), `{"mine": "${name}"}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if (['EEXIST', 'ENOTDIR', 'EISDIR'].includes(error.code)) return false;
    throw error;
  }
}

class Interruption extends Error {}

for (const [story, stepsOf] of Object.entries(STORIES)) {
  test.serial(`no command changes the files that a user puts in the folder of ${story}`, async (t) => {
    const steps = await stepsOf(t);
    // The user's names are those that the commands ever write, bar the file that --out --force names, and some near them.
    const [reference, written] = [scratch(t), new Set()];
    const look = () => {
      for (const name of filesIn(reference)) if (!/bettiscope|^labels\.csv$/.test(name)) written.add(name);
    };
    for (const step of steps) {
      await step(reference, { threads: 1, onProgress: look });
      look();
    }
    const figures = [...written].filter((name) => name.startsWith('figures/'));
    const names = [...[...written].filter((name) => !figures.includes(name)), ...figures.slice(0, 2), ...DECOYS];
    const files = fc.subarray(names, { minLength: 3 });
    const turn = fc.record({ before: files, between: files, force: fc.boolean(), isInterrupted: fc.boolean() });

    const property = fc.asyncProperty(
      fc.array(turn, { minLength: steps.length, maxLength: steps.length }),
      async (turns) => {
        const [folder, mine] = [scratch(t), new Set()];
        const add = (chosen) => {
          for (const name of chosen) if (put(folder, name)) mine.add(name);
        };
        const attempt = async (step, options) => {
          const error = await step(folder, { threads: 1, ...options }).then(
            () => {},
            (thrown) => thrown,
          );
          for (const name of mine) t.is(readFileSync(join(folder, name), 'utf8'), `{"mine": "${name}"}`);
          if (!error || error instanceof Interruption) return true;
          // A refusal names the files in the way, and all goes on once they are moved.
          const named = [...mine].filter((name) =>
            error.message
              .split(/[ ,]+/)
              .some((word) => word === name || word === join(folder, name) || name.startsWith(`${word}/`)),
          );
          t.true(error instanceof UserError && named.length > 0, error.stack);
          for (const name of named) {
            rmSync(join(folder, name));
            mine.delete(name);
          }
          return false;
        };
        for (const [position, { before, between, force, isInterrupted }] of turns.entries()) {
          add(before);
          const onProgress = ({ done }) => {
            if (done > 0 && isInterrupted) throw new Interruption();
          };
          while (!(await attempt(steps[position], { force, onProgress })));
          if (!isInterrupted) continue;
          add(between);
          while (!(await attempt(steps[position], { force })));
        }
      },
    );
    await fc.assert(property, { ...PROPERTY, numRuns: Number(process.env.FOLDER_RUNS ?? 2), endOnFailure: true });
  });
}

test('a refusal names all that is in the way, or all that --force would take', async (t) => {
  const out = scratch(t);
  for (const name of ['README.md', 'vocab.txt', 'unfinished/thesis.txt', 'unfinished/settings.json']) put(out, name);
  await t.throwsAsync(finetune({ ...TRAINING, out, force: true }), {
    message: /holds vocab\.txt, README\.md and unfinished\/settings\.json, which are not/,
  });
  const { run } = await extract({ ...MODEL, out: scratch(t), threads: 1 });
  await reduce({ run, threads: 1 });
  await explain({ run, sample: 1, by: 'word', threads: 1 });
  const { message } = await t.throwsAsync(extract({ ...MODEL, maxTokens: 5, out: run }));
  const figures = readdirSync(join(run, 'figures')).length;
  for (const name of readdirSync(run).filter((own) => own !== 'run.json')) t.true(message.includes(name), name);
  t.true(message.includes(`its ${figures} files in figures/`));
});

test('a comparison of other runs with the same names needs --force', async (t) => {
  const runs = [];
  for (const seed of [1, 2]) {
    const out = join(scratch(t), 'base');
    await runOfClouds(t, [gaussianCloud(4, 2, seed)], { out });
    runs.push((await analyze({ run: out, ...NO_TESTS, threads: 1 })).run);
  }
  const options = { out: scratch(t), threads: 1 };
  await compare({ runs: [runs[0], runs[0]], ...options });
  await t.throwsAsync(compare({ runs: [runs[1], runs[1]], ...options }), { message: /other runs.*comparison\.csv/ });
  await t.notThrowsAsync(compare({ runs: [runs[1], runs[1]], ...options, force: true }));
});

test('a model can be used while its baselines are fitted, and an interruption there costs no training', async (t) => {
  const options = { ...TRAINING, out: scratch(t) };
  const onProgress = ({ task }) => {
    if (task === 'baselines') throw new Interruption();
  };
  await t.throwsAsync(finetune({ ...options, onProgress }), { instanceOf: Interruption });
  t.is((await predict({ texts: ['star'], model: options.out })).predictions.length, 1);
  const notes = [];
  await finetune({ ...options, onProgress: ({ message }) => notes.push(message) });
  t.regex(notes.join(), /Resuming after step (\d+) of \1\./);
  t.false(existsSync(join(options.out, 'unfinished')));
});
