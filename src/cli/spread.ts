/** `--executor` and `--shard`, for the commands that take them. */
import { UserError } from '../core/errors.js';
import { counted, flagOf, quoted } from '../core/words.js';
import type { OptionsOf, ResultOf, SpreadCommand } from '../workflows/cluster/commands.js';
import type { SubmittedJob } from '../workflows/cluster/submit.js';
import type { FlagName } from './flags.js';
import { type Output, output } from './outputs.js';
import { alignedTable } from './terminal.js';

const SLURM_FLAGS: FlagName[] = ['tasks', 'partition', 'account', 'gpus', 'time', 'memory', 'wait'];
export const SPREAD_FLAGS: FlagName[] = ['executor', 'shard', ...SLURM_FLAGS];

function describeJobs(jobs: SubmittedJob[]): string {
  return alignedTable(
    [['job', 'work', 'tasks'], ...jobs.map(({ id, work, tasks }) => [id, work, tasks?.join() ?? ''])],
    [1, 2],
  );
}

/** Runs a command here, as one shard, or on Slurm. */
export async function runSpread<Command extends SpreadCommand>(
  command: Command,
  all: object,
  show: (result: ResultOf<Command>) => Output,
): Promise<Output> {
  const { executor = 'local', shard, ...rest } = all as Record<string, unknown>;
  const chosen = (isOfSlurm: boolean) =>
    Object.fromEntries(Object.entries(rest).filter(([name]) => SLURM_FLAGS.includes(name as FlagName) === isOfSlurm));
  const [slurm, options] = [chosen(true), chosen(false) as OptionsOf<Command>];
  if (executor !== 'local' && executor !== 'slurm')
    throw new UserError(`--executor must be one of local, slurm, not ${quoted(String(executor))}.`);
  if (executor === 'slurm') {
    if (shard !== undefined)
      throw new UserError('--executor slurm makes its own shards. Leave out --shard, and set --tasks.');
    const outcome = await (await import('../workflows/cluster/submit.js')).submit(command, options, slurm);
    if (outcome.finished) return show(outcome.result);
    const { jobs, waitingFor, logs } = outcome;
    const state =
      jobs.length > 0
        ? describeJobs(jobs)
        : `Nothing was submitted, as this run has ${counted(waitingFor.length, 'job')} in the queue: ${waitingFor.join(', ')}.`;
    return output(
      outcome,
      state,
      `Logs: ${logs}\nRun this command again for the result, or to submit what is missing.`,
    );
  }
  const [stray] = Object.keys(slurm);
  if (stray) throw new UserError(`${flagOf(stray)} applies to --executor slurm. Add that.`);
  if (shard === undefined)
    return show(
      (await (await import('../workflows/cluster/commands.js')).doPart(command, options)) as ResultOf<Command>,
    );
  const outcome = await (await import('../workflows/cluster/shard.js')).runShard(command, options, String(shard));
  if (outcome.finished) return output(outcome, `${outcome.run} is already finished.`);
  return output(
    outcome,
    `Shard ${shard} of ${outcome.stage} is done in ${outcome.run}. When all are, run the command with --device ${outcome.device} and without --shard.`,
  );
}
