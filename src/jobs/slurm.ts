/** Runs Slurm's commands. All the jobs of one run have one name, by which they are found again. */
import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';
import { errorCode, UserError } from '../core/errors.js';
import { forShell } from '../core/words.js';

export interface Resources {
  partition?: string;
  account?: string;
  /** This is a number, or a type and a number such as "a100:1". */
  gpus?: string;
  time?: string;
  memory?: string;
  threads?: number;
}

export interface Submission {
  name: string;
  command: string[];
  log: string;
  /** With these, the job is an array of tasks. */
  tasks?: number[];
  /** Names a job that must succeed first. */
  after?: string;
  resources: Resources;
}

async function slurm(program: string, args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(program, args)).stdout;
  } catch (error) {
    if (errorCode(error) === 'ENOENT')
      throw new UserError(`${program} is not on the PATH. Run this on a Slurm login node, or use --shard.`);
    const cause = String((error as { stderr?: string }).stderr)
      .trim()
      .split('\n')
      .at(-1);
    throw new UserError(`Slurm refused (${cause}). Check the cluster and the resources that you asked for.`);
  }
}

/** Gives the job's id. */
export async function submitJob({ name, command, log, tasks, after, resources }: Submission): Promise<string> {
  const { partition, account, gpus, time, memory, threads } = resources;
  const flags = {
    'job-name': name,
    // Slurm reads % as a pattern.
    output: `${log.replaceAll('%', '%%')}-${tasks ? '%A-%a' : '%j'}.log`,
    array: tasks?.join(),
    dependency: after && `afterok:${after}`,
    'kill-on-invalid-dep': after && 'yes',
    partition,
    account,
    gres: gpus && `gpu:${gpus}`,
    time,
    mem: memory,
    'cpus-per-task': threads,
    wrap: `exec ${command.map(forShell).join(' ')}`,
  };
  const args = Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}=${value}`]));
  return (await slurm('sbatch', ['--parsable', ...args])).trim().split(';')[0];
}

function selecting(name: string): string[] {
  return [`--name=${name}`, `--user=${userInfo().username}`];
}

/** Lists the jobs that are queued or running, and tells whether they all only wait for each other. */
export async function liveJobs(name: string): Promise<{ ids: string[]; allWait: boolean }> {
  const lines = (await slurm('squeue', ['--noheader', '--all', '--format=%F %r', ...selecting(name)]))
    .split('\n')
    .filter(Boolean);
  const jobs = lines.map((line) => line.trim().split(' '));
  return {
    ids: [...new Set(jobs.map(([id]) => id))].sort(),
    allWait: jobs.every(([, reason]) => reason?.startsWith('Dependency')),
  };
}

export async function cancelJobs(name: string): Promise<void> {
  await slurm('scancel', selecting(name));
}
