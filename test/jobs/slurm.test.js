// Slurm's commands are scripts here. `checks/slurm.check.js` uses the real ones.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import { controlGroupLimit } from '../../dist/core/machine.js';
import { pollingDelay } from '../../dist/jobs/slurm.js';
import { SAMPLE, scratch, TINY_BERT } from '../support/files.js';
import { runCli } from '../support/warm-cli.js';

function clusterOf(t, scripts, env) {
  const [bin, out] = [scratch(t), scratch(t)];
  for (const [name, body] of Object.entries(scripts))
    writeFileSync(join(bin, name), `#!/bin/sh\ncd ${bin}; echo "${name} $*" >> calls\n${body}\n`, { mode: 0o755 });
  return {
    submit: (...flags) =>
      runCli(['extract', SAMPLE, '--model', TINY_BERT, '--out', out, '--executor', 'slurm', ...flags], {
        env: { PATH: bin, ...env },
      }),
    calls: (name) =>
      readFileSync(join(bin, 'calls'), 'utf8')
        .split('\n')
        .filter((line) => line.startsWith(name)),
  };
}

test('jobs that went to another cluster are found there, whatever squeue is set to show, and not submitted twice', async (t) => {
  const { submit, calls } = clusterOf(
    t,
    {
      sbatch: 'echo "Charged to your lab"; echo "41;far"',
      squeue:
        'case "$*" in *--clusters=far*) printf "CLUSTER: far\\n41 None\\n";; esac | while read -r line; do [ -n "$SQUEUE_PARTITION" ] || echo "$line"; done',
    },
    { SQUEUE_PARTITION: 'another' },
  );
  await submit();
  t.regex((await submit()).stdout, /^Nothing was submitted, as this run has 1 job in the queue: 41\./);
  t.deepEqual(
    calls('sbatch').map((call) => /--clusters=far .*afterok:41 /.test(call)),
    [false, true],
  );
});

test('a job that was queued on another cluster by an sbatch that timed out is not submitted again', async (t) => {
  const scripts = {
    sbatch: 'echo "sbatch: error: Socket timed out on send/recv operation" >&2; exit 1',
    squeue: 'case "$*" in *--clusters=far*) echo "41 None";; esac',
  };
  const { submit, calls } = clusterOf(t, scripts, { SBATCH_CLUSTERS: 'far' });
  t.regex((await submit()).stderr, /Slurm did not answer/);
  t.regex((await submit()).stdout, /^Nothing was submitted/);
  t.is(calls('sbatch').length, 1);
});

test('every line of a refusal is shown', async (t) => {
  const lines = ['QOSMaxWallDurationPerJobLimit', 'Batch job submission failed: Job violates accounting/QOS policy'];
  const { submit } = clusterOf(t, {
    squeue: 'true',
    sbatch: `${lines.map((line) => `echo "sbatch: error: ${line}" >&2`).join(';')}; exit 1`,
  });
  t.true((await submit()).stderr.includes(`Slurm refused (${lines.join('; ')})`));
});

test('waiting outlasts a time-out, and asks ever more rarely', async (t) => {
  const { submit, calls } = clusterOf(t, {
    sbatch: ': > submitted; echo 7',
    squeue: 'if [ -e submitted ] && [ ! -e failed ]; then : > failed; echo "Socket timed out" >&2; exit 1; fi',
  });
  t.regex((await submit('--wait')).stderr, /A Slurm job failed at extract/);
  t.is(calls('squeue').length, 3);
  t.deepEqual(
    [0, 60, 3600].map((seconds) => pollingDelay(1000 * seconds) / 1000),
    [2, 12, 60],
  );
});

test('a limit on memory is found on a parent control group, in both versions', (t) => {
  const limitWith = (files) => {
    const root = scratch(t);
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), `${contents}\n`);
    }
    return controlGroupLimit(root);
  };
  const [second, first] = ['sys/fs/cgroup/slurm/job_7', 'sys/fs/cgroup/memory/slurm/job_7'];
  t.is(
    limitWith({
      'proc/self/cgroup': '0::/slurm/job_7/step_0/task_0',
      [`${second}/memory.max`]: 8e9,
      [`${second}/step_0/task_0/memory.max`]: 'max',
    }),
    8e9,
  );
  t.is(
    limitWith({
      'proc/self/cgroup': '5:cpu:/other\n4:memory:/slurm/job_7/step_0',
      [`${first}/memory.limit_in_bytes`]: 4e9,
      [`${first}/step_0/memory.limit_in_bytes`]: 9e18,
    }),
    4e9,
  );
  t.is(limitWith({}), Infinity);
});
