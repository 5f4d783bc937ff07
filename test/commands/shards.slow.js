import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { explain, extract, homology, openRun, reduce, runShard, submit } from '../../dist/index.js';
import { tryLock } from '../../dist/io/lock.js';
import { releaseLocksOfJob, withLockedFolder } from '../../dist/store/folder-lock.js';
import '../support/blank-figures.js';
import { bettiscope, runProgram, SAMPLE, scratch, TINY_BERT } from '../support/files.js';

const inShards = (command, options) => Promise.all([1, 2, 3].map((index) => runShard(command, options, `${index}/3`)));

/** Runs the plain command, which must find every piece done. */
async function merged(t, command, options) {
  const notes = [];
  const result = await command({ ...options, onProgress: ({ message }) => notes.push(message) });
  t.regex(notes.join('\n'), /Resuming \w+: (\d+) of \1 pieces/);
  return result;
}

test('shards side by side do every piece, and merge to the numbers of one process', async (t) => {
  const [spread, local] = [scratch(t), scratch(t)];
  const extraction = { texts: SAMPLE, model: TINY_BERT, threads: 1 };
  t.like(await inShards('extract', { ...extraction, out: spread }), [
    { finished: false, stage: 'extract', device: 'cpu' },
  ]);
  t.false(existsSync(join(spread, 'states.h5')));
  await merged(t, extract, { ...extraction, out: spread });
  await extract({ ...extraction, out: local, threads: 2 });
  for (const run of [spread, local]) await reduce({ run, dims: 4, threads: 1 });

  const later = { sample: 6, threads: 1 };
  await inShards('homology', { run: spread, ...later });
  t.deepEqual(
    (await merged(t, homology, { run: spread, ...later })).summary,
    (await homology({ run: local, ...later })).summary,
  );
  await inShards('explain', { run: spread, ...later, by: 'sentence' });
  t.deepEqual(
    (await merged(t, explain, { run: spread, ...later, by: 'sentence' })).explanations,
    (await explain({ run: local, ...later, by: 'sentence' })).explanations,
  );
  t.deepEqual(...(await Promise.all([spread, local].map(async (run) => (await openRun(run)).states('03')))));
  t.deepEqual(readdirSync(spread), readdirSync(local));
  t.like(await runShard('extract', { ...extraction, out: spread }, '1/3'), { finished: true });
});

test('a changed input reuses none of the shards’ pieces', async (t) => {
  const options = { model: TINY_BERT, out: scratch(t), threads: 1 };
  await inShards('extract', { ...options, texts: ['one', 'two'] });
  const [changed, fresh] = [
    await extract({ ...options, texts: ['one', 'six'] }),
    await extract({ ...options, texts: ['one', 'six'], out: scratch(t) }),
  ];
  t.deepEqual(...(await Promise.all([changed, fresh].map(async ({ run }) => (await openRun(run)).states('03')))));
});

test('redoing a stage drops the pieces of later ones; a job repeats no work when forced, and refuses changed input', async (t) => {
  const extraction = { texts: ['one', 'two', 'six'], model: TINY_BERT, out: scratch(t), threads: 1 };
  const { run } = await extract(extraction);
  await reduce({ run, threads: 1 });
  await runShard('homology', { run, threads: 1 }, '1/2');
  await extract({ ...extraction, force: true });
  t.false(existsSync(join(run, 'pieces')));
  t.like(await submit('extract', { ...extraction, force: true }), { finished: true, result: { texts: 3 } });
  const changed = runShard('extract', { ...extraction, out: scratch(t) }, '1/2', {
    stage: 'extract',
    key: 'of other texts',
  });
  await t.throwsAsync(changed, { message: /has changed since this job was submitted/ });
});

test('shards and a writer keep each other out, and a dead job’s locks can be released', async (t) => {
  const folder = scratch(t);
  const enter = (sharedAs) => withLockedFolder(folder, async () => 'entered', sharedAs);
  await withLockedFolder(folder, () => t.throwsAsync(enter('a'), { message: /is in use/ }));
  await withLockedFolder(
    folder,
    async () => {
      t.is(await enter('b'), 'entered');
      for (const rival of ['a', undefined]) await t.throwsAsync(enter(rival), { message: /is in use/ });
    },
    'a',
  );
  writeFileSync(join(folder, 'bettiscope.lock.a.shared'), 'process 1 on elsewhere in the job ours');
  await releaseLocksOfJob(folder, 'theirs');
  await t.throwsAsync(enter(), { message: /on elsewhere/ });
  await releaseLocksOfJob(folder, 'ours');
  t.is(await enter(), 'entered');
});

test('of many who find a lock abandoned, at most one takes it', async (t) => {
  const path = join(scratch(t), 'lock');
  const { stdout: deadProcess } = await runProgram(process.execPath, ['-p', 'process.pid']);
  for (const round of range(30)) {
    writeFileSync(path, `process ${deadProcess.trim()} on ${hostname()}`);
    const attempts = await Promise.all(
      range(8).map((rival) => sleep((rival * round) % 3).then(() => tryLock(path, 1000))),
    );
    const holders = attempts.filter(({ release }) => release);
    t.true(holders.length <= 1);
    for (const { release } of holders) await release();
  }
});

test('spreading is refused by its cause', async (t) => {
  const refusals = [
    [['--shard', '0/4'], /I from 1 to N/],
    [['--partition', 'gpu'], /applies to --executor slurm/],
    [['--executor', 'pbs'], /one of local, slurm/],
    [['--executor', 'slurm', '--gpus', '1'], /--device cuda/],
    [['--executor', 'slurm'], /is not on the PATH/],
  ];
  for (const [flags, message] of refusals) {
    const { status, stderr } = await bettiscope(
      ['extract', SAMPLE, '--model', TINY_BERT, '--out', scratch(t), ...flags],
      { env: { PATH: scratch(t) } },
    );
    t.deepEqual([status, message.test(stderr)], [2, true], stderr);
  }
  await t.throwsAsync(runShard('extract', { texts: '-' }, '1/2'), { message: /in a file/ });
});

test('resources pass through to every job, and each job waits for the one before', async (t) => {
  const bin = scratch(t);
  const script = (name, body) => writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  script('squeue', 'true');
  script('sbatch', `echo "$*" >> ${bin}/calls; /usr/bin/env -i wc -l < ${bin}/calls`);
  const flags =
    '--executor slurm --tasks 3 --partition fast --gpus 2 --time 90 --memory 8G --threads 5 --device cuda'.split(' ');
  const { stdout, stderr } = await bettiscope(['sweep', SAMPLE, '--model', TINY_BERT, '--out', scratch(t), ...flags], {
    env: { PATH: bin },
  });
  t.regex(stdout, /merge analyze/, stderr);
  const calls = readFileSync(join(bin, 'calls'), 'utf8').trim().split('\n');
  t.deepEqual(
    calls.map((call) => /--array=(\S+)/.exec(call)?.[1]),
    range(3).flatMap(() => ['1,2,3', undefined]),
  );
  for (const [position, call] of calls.entries()) {
    t.regex(call, /--partition=fast --gres=gpu:2 --time=90 --mem=8G --cpus-per-task=5/);
    t.is(Number(/afterok:(\d+)/.exec(call)?.[1] ?? 0), position);
  }
});
