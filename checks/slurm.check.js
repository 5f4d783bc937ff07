// A sweep on a real one-node Slurm.
import { existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { bettiscope, ROOT, runProgram, scratch, TINY_BERT } from '../test/support/files.js';
import { contentsOf } from './results.js';
import { dataFile } from './support.js';

async function startSlurm(t) {
  const folder = mkdtempSync(join(tmpdir(), 'slurm-'));
  const [program, ...first] = [...(process.getuid() === 0 ? [] : ['sudo']), join(ROOT, 'scripts/one-node-slurm.sh')];
  t.teardown(() => runProgram(program, [...first, 'stop', folder]));
  const { status, stdout, stderr } = await runProgram(program, [...first, 'start', folder]);
  t.is(status, 0, stderr);
  return { SLURM_CONF: stdout.trim() };
}

test.serial('a sweep in four tasks, one of them killed, equals the local sweep', async (t) => {
  const env = await startSlurm(t);
  const slurm = async (program, ...args) => (await runProgram(program, args, { env })).stdout.trim();
  const resultOf = async (...args) => {
    const { status, stdout, stderr } = await bettiscope([...args, '--threads', 1, '--json'], { env });
    t.is(status, 0, stderr);
    return JSON.parse(stdout);
  };
  const [spread, local] = [join(scratch(t), "it's 100% a run"), scratch(t)];
  const sweep = [
    'sweep',
    dataFile('texts/abstracts.csv'),
    '--model',
    TINY_BERT,
    '--sample',
    200,
    '--tested',
    40,
    '--dims',
    5,
    '--out',
  ];
  const onSlurm = ['--executor', 'slurm', '--tasks', 4, '--partition', 'checks', '--time', 5, '--memory', '1G'];

  const { jobs } = await resultOf(...sweep, spread, ...onSlurm);
  t.is(jobs.length, 6);
  const victim = `${jobs[0].id}_2`;
  while (!existsSync(join(spread, 'bettiscope.lock.shard-2-of-4.shared'))) await sleep(10);
  await slurm('scancel', '--signal=KILL', '--full', victim);
  while ((await slurm('squeue', '--noheader')) !== '') await sleep(200);
  t.false(readdirSync(spread).includes('states.h5'));

  t.like((await resultOf(...sweep, spread, ...onSlurm)).jobs[0], { work: 'extract', tasks: [2] });
  t.deepEqual((await resultOf(...sweep, spread, ...onSlurm)).jobs, []);
  t.regex((await bettiscope([...sweep, spread, ...onSlurm, '--seed', 1], { env })).stderr, /other options/);
  t.like(await resultOf(...sweep, spread, ...onSlurm, '--wait'), { run: spread, extraction: { texts: 200 } });
  await resultOf(...sweep, local);
  const explain = ['--by', 'sentence', '--sample', 4];
  await resultOf('explain', spread, ...explain, ...onSlurm, '--wait');
  await resultOf('explain', local, ...explain);
  t.deepEqual(await contentsOf(spread), await contentsOf(local));
});
