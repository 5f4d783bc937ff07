/** What a Slurm job runs: `task.js JOB_FILE shard`, or `task.js JOB_FILE merge [NEXT_STAGE]`. */
import { readFile } from 'node:fs/promises';
import { doPart, runShard } from '../commands/cluster/commands.js';
import type { JobFile } from '../commands/cluster/submit.js';
import { reportFailure } from './failure.js';
import { ProgressDisplay } from './progress.js';

const [file, kind, stage] = process.argv.slice(2);
try {
  const { command, options: saved, tasks, submitted }: JobFile = JSON.parse(await readFile(file, 'utf8'));
  const options = { ...saved, onProgress: new ProgressDisplay().listener };
  if (kind === 'shard') await runShard(command, options, `${process.env.SLURM_ARRAY_TASK_ID}/${tasks}`, submitted);
  else await doPart(command, options, { kind: 'until', stage, submitted });
} catch (error) {
  reportFailure(error);
}
