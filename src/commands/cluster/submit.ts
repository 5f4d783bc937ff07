/** `--executor slurm`: a job array for each heavy stage that is still to do, and after each a job that merges it. */

import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { parseOptions } from '../../core/options.js';
import { packageFile } from '../../core/package.js';
import { ignoreProgress, note, type ProgressListener } from '../../core/progress.js';
import { sha256OfJson, writeAtomically } from '../../io/files.js';
import { cancelJobs, liveJobs, type Resources, submitJob } from '../../jobs/slurm.js';
import { releaseLocksOfJob, withLockedFolder } from '../../store/folder-lock.js';
import { type Pending, Stopped } from '../../store/run/partial-work.js';
import { STAGES, type Stage } from '../../store/run/record.js';
import { doPart, type OptionsOf, type ResultOf, type SpreadCommand, spreadOptions } from './commands.js';
import { type SlurmOptions, slurmSchema } from './options.js';

export interface SubmittedJob {
  id: string;
  /** What the job does, such as "extract" or "merge extract". */
  work: string;
  tasks?: number[];
}

export type SubmitResult<Command extends SpreadCommand> =
  | { finished: true; result: ResultOf<Command> }
  /** `jobs` is empty if those in `waitingFor` were there already. */
  | { finished: false; run: string; logs: string; jobs: SubmittedJob[]; waitingFor: string[] };

/** What a task reads. */
export interface JobFile {
  command: SpreadCommand;
  options: object;
  tasks: number;
  submitted: Pending;
}

const FOLDER = 'slurm';
const JOB_FILE = 'job.json';
const TASK = fileURLToPath(packageFile('dist/cli/task.js'));
/** A sweep's other stages are short, and run in the merging jobs. */
const HEAVY_STAGES: Stage[] = ['extract', 'homology', 'analyze'];
const HANDOVER_MS = 10_000;
const POLL_MS = 2000;

interface Step {
  work: string;
  /** The arguments of `cli/task.ts`. */
  args: string[];
  tasks?: number[];
}

function stepsOf(command: SpreadCommand, pending: Stopped, count: number, device: string): Step[] {
  const first = pending.stage as Stage;
  const stages =
    command === 'sweep' ? HEAVY_STAGES.filter((stage) => STAGES.indexOf(stage) >= STAGES.indexOf(first)) : [first];
  const merge = (work: string, next?: string): Step => ({ work, args: ['merge', ...(next ? [next] : [])] });
  const spread = stages.flatMap((stage, position) => {
    const tasks = range(count)
      .map((task) => task + 1)
      .filter((index) => stage !== first || !pending.has({ index, count }, device));
    return [
      ...(tasks.length > 0 ? [{ work: stage, args: ['shard'], tasks }] : []),
      merge(`merge ${stage}`, stages[position + 1]),
    ];
  });
  return stages[0] === first ? spread : [merge(first, stages[0]), ...spread];
}

async function submitSteps(
  steps: Step[],
  jobName: string,
  logs: string,
  job: JobFile,
  resources: Resources,
): Promise<SubmittedJob[]> {
  const file = resolve(logs, JOB_FILE);
  if (existsSync(file) && !/^\{"command":"\w+","tasks":\d+,"submitted":/.test(await readFile(file, 'utf8')))
    throw new UserError(`${file} is not Bettiscope’s to replace. Move it, or choose another --out.`);
  await writeAtomically(file, JSON.stringify(job));
  const jobs: SubmittedJob[] = [];
  try {
    for (const { work, args, tasks } of steps) {
      const [command, log] = [[process.execPath, TASK, file, ...args], resolve(logs, work.replace(' ', '-'))];
      jobs.push({
        id: await submitJob({ name: jobName, command, log, tasks, after: jobs.at(-1)?.id, resources }),
        work,
        tasks,
      });
    }
  } catch (error) {
    if (jobs.length > 0) await cancelJobs(jobName);
    throw error;
  }
  return jobs;
}

async function requireSameJob(logs: string, { command, options }: JobFile, ids: string[]): Promise<void> {
  const queued: JobFile = JSON.parse(await readFile(join(logs, JOB_FILE), 'utf8'));
  if (queued.command === command && isDeepStrictEqual(queued.options, JSON.parse(JSON.stringify(options)))) return;
  throw new UserError(
    `Slurm is at work on this run with another command or other options. Wait for that, or run "scancel ${ids.join(' ')}".`,
  );
}

/** Between two stages all jobs wait for a moment, and must not then be cancelled as stuck. */
async function settledJobs(jobName: string): ReturnType<typeof liveJobs> {
  const deadline = performance.now() + HANDOVER_MS;
  for (;;) {
    const live = await liveJobs(jobName);
    if (live.ids.length === 0 || !live.allWait || performance.now() > deadline) return live;
    await sleep(POLL_MS);
  }
}

async function waitFor(jobName: string): Promise<void> {
  // Jobs wait for each other for a moment between stages, but for good only after a failure, when Slurm removes them.
  while ((await liveJobs(jobName)).ids.length > 0) await sleep(POLL_MS);
}

/** Submits what is missing of a command to Slurm. Once nothing is, it gives the command's result. */
export async function submit<Command extends SpreadCommand>(
  command: Command,
  given: OptionsOf<Command>,
  slurm: SlurmOptions = {},
): Promise<SubmitResult<Command>> {
  const { tasks, wait, ...asked } = parseOptions(slurmSchema, slurm);
  const { onProgress = ignoreProgress, ...options } = (await spreadOptions(given)) as {
    onProgress?: ProgressListener;
    device: string;
    threads?: number;
    run?: string;
  };
  if (asked.gpus && asked.gpus !== '0' && (given.device ?? 'auto') === 'auto')
    throw new UserError('All tasks must use one kind of device. Beside --gpus, name it, as in --device cuda.');
  // The login node need not have the device.
  const survey = (more: object) => doPart(command, { ...options, device: 'cpu', ...more }, { kind: 'survey' });
  const pending = await survey({ onProgress });
  if (!(pending instanceof Stopped)) return { finished: true, result: pending };

  const { run } = pending;
  const logs = join(run, FOLDER);
  const submitted = { stage: pending.stage, key: pending.key };
  const job = { command, tasks, submitted, options: options.run === undefined ? { ...options, out: run } : options };
  const { jobName, jobs, waitingFor } = await withLockedFolder(logs, async () => {
    const jobName = `bettiscope-${sha256OfJson(await realpath(run)).slice(0, 12)}`;
    const live = await settledJobs(jobName);
    if (!live.allWait) {
      await requireSameJob(logs, job, live.ids);
      return { jobName, jobs: [], waitingFor: live.ids };
    }
    if (live.ids.length > 0) await cancelJobs(jobName);
    await releaseLocksOfJob(run, jobName);
    const jobs = await submitSteps(stepsOf(command, pending, tasks, options.device), jobName, logs, job, {
      ...asked,
      threads: options.threads,
    });
    return { jobName, jobs, waitingFor: jobs.map(({ id }) => id) };
  });
  if (!wait) return { finished: false, run, logs, jobs, waitingFor };

  note(onProgress, `Waiting for the Slurm jobs ${waitingFor.join(', ')}. They go on if you stop this.`);
  await waitFor(jobName);
  const outcome = await survey({});
  if (!(outcome instanceof Stopped)) return { finished: true, result: outcome };
  throw new Error(
    `A Slurm job failed at ${outcome.stage}. Read the logs in ${logs}, and run this again to submit what is missing.`,
  );
}
