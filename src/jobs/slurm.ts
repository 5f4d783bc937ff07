/** Runs Slurm's commands. All the jobs of one run have one name, by which they are found again. */
import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { errorCode, errorMessage, UserError } from '../core/errors.js';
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

export interface Submission extends JobFamily {
  command: string[];
  log: string;
  /** With these, the job is an array of tasks. */
  tasks?: number[];
  /** Names a job that must succeed first. */
  after?: string;
  resources: Resources;
}

/** A job's id is of use only with its cluster, which `sbatch` names if that is not the local one. */
export interface JobFamily {
  name: string;
  cluster?: string;
}

const POLL_MS = { least: 2000, most: 60_000 };
/** A busy or restarting controller lets questions time out for a while. */
const LONGEST_SILENCE_MS = 15 * 60_000;

async function slurm(program: string, args: string[]): Promise<string> {
  // These variables are a user's habits for looking at the queue. They would hide a run's jobs, or spare them.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(SQUEUE|SCANCEL)_/.test(name)));
  try {
    return (await promisify(execFile)(program, args, { env })).stdout;
  } catch (error) {
    if (errorCode(error) === 'ENOENT')
      throw new UserError(`${program} is not on the PATH. Run this on a Slurm login node, or use --shard.`);
    const cause = String((error as { stderr?: string }).stderr)
      .trim()
      .split('\n')
      .map((line) => line.replace(/^\w+: error: /, '').trim())
      .filter(Boolean)
      .join('; ');
    if (/timed out|unable to contact/i.test(cause))
      throw new Error(`Slurm did not answer (${cause}). Run this again: jobs that it did queue are found.`);
    throw new UserError(`Slurm refused (${cause}). Check the cluster and the resources that you asked for.`);
  }
}

export async function submitJob({
  name,
  cluster,
  command,
  log,
  tasks,
  after,
  resources,
}: Submission): Promise<{ id: string; cluster?: string }> {
  const { partition, account, gpus, time, memory, threads } = resources;
  const flags = {
    'job-name': name,
    clusters: cluster,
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
  // A site's plug-in may print lines of its own before the id.
  const [, id, taken] = /^(\d+)(?:;(\S+))?\s*$/m.exec(await slurm('sbatch', ['--parsable', ...args])) ?? [];
  if (!id) throw new Error('sbatch gave no job id. Look at the queue with squeue before you run this again.');
  return { id, cluster: taken ?? cluster };
}

function selecting({ name, cluster }: JobFamily): string[] {
  return [`--name=${name}`, `--user=${userInfo().username}`, ...(cluster ? [`--clusters=${cluster}`] : [])];
}

/** Lists the jobs that are queued or running, and tells whether they all only wait for each other. */
export async function liveJobs(family: JobFamily): Promise<{ ids: string[]; allWait: boolean }> {
  const lines = (await slurm('squeue', ['--noheader', '--all', '--format=%F %r', ...selecting(family)]))
    .split('\n')
    .filter((line) => line && !line.startsWith('CLUSTER:'));
  const jobs = lines.map((line) => line.trim().split(' '));
  return {
    ids: [...new Set(jobs.map(([id]) => id))].sort(),
    allWait: jobs.every(([, reason]) => reason?.startsWith('Dependency')),
  };
}

export async function cancelJobs(family: JobFamily): Promise<void> {
  await slurm('scancel', selecting(family));
}

/** Every question loads the controller that all users share, so they grow rarer as the wait grows long. */
export function pollingDelay(waitedMs: number): number {
  return Math.min(POLL_MS.most, Math.max(POLL_MS.least, waitedMs / 5));
}

/** Returns once no job is left. Those that wait for a failed one are removed by Slurm. */
export async function waitForJobs(family: JobFamily): Promise<void> {
  const started = performance.now();
  for (let answered = started; ; await sleep(pollingDelay(performance.now() - started))) {
    try {
      if ((await liveJobs(family)).ids.length === 0) return;
      answered = performance.now();
    } catch (error) {
      if (performance.now() - answered > LONGEST_SILENCE_MS)
        throw new Error(
          `squeue has failed for 15 minutes, but the jobs go on. Run this again later. ${errorMessage(error)}`,
        );
    }
  }
}
