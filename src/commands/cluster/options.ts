import * as z from 'zod';
import { name, oneOf, toggle, whole } from '../../core/options.js';

export const MAX_SHARDS = 1000;
const nameOrNumber = z.union([name, z.number().transform(String)], { error: 'a value that Slurm takes' }).optional();

export const slurmSchema = z.strictObject({
  tasks: whole(1, MAX_SHARDS).default(4).describe('For Slurm: the tasks in a job array'),
  partition: name.optional().describe('For Slurm: the partition'),
  account: name.optional().describe('For Slurm: the account'),
  gpus: nameOrNumber.describe('For Slurm: GPUs for each task, such as 1 or a100:1'),
  time: nameOrNumber.describe('For Slurm: time for each task, such as 2:00:00'),
  memory: nameOrNumber.describe('For Slurm: memory for each task, such as 8G'),
  wait: toggle.default(false).describe('For Slurm: wait for the jobs, and print the result'),
});
export type SlurmOptions = z.input<typeof slurmSchema>;

/** The command line's way to choose among the plain command, `runShard` and `submit`. */
export const executorSchema = z.object({
  executor: oneOf(['local', 'slurm']).default('local').describe('Where the work runs'),
  shard: name
    .optional()
    .describe('Do only share I/N of the next stage. The command without this flag merges the shares'),
});
