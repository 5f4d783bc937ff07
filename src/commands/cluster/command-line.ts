/** `--executor` and `--shard`, for the commands that take them. */

import { UserError } from '../../core/errors.js';
import { parseOptions, refuseIdle } from '../../core/options.js';
import { counted } from '../../core/words.js';
import { alignedTable, type CommandOutput, commandOutput } from '../terminal.js';
import type { OptionsOf, ResultOf, SpreadCommand } from './commands.js';
import { executorSchema, slurmSchema } from './options.js';
import type { SubmittedJob } from './submit.js';

export const SPREAD_SCHEMAS = [executorSchema, slurmSchema];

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
  show: (result: ResultOf<Command>) => CommandOutput,
): Promise<CommandOutput> {
  const { executor, shard } = parseOptions(executorSchema, all);
  const chosen = (isWanted: (option: string) => boolean): object =>
    Object.fromEntries(Object.entries(all).filter(([option]) => isWanted(option)));
  const slurm = chosen((option) => option in slurmSchema.shape);
  const options = chosen((option) => !(option in slurm || option in executorSchema.shape)) as OptionsOf<Command>;
  if (executor === 'slurm') {
    if (shard !== undefined)
      throw new UserError('--executor slurm makes its own shards. Leave out --shard, and set --tasks.');
    const outcome = await (await import('./submit.js')).submit(command, options, slurm);
    if (outcome.finished) return show(outcome.result);
    const { jobs, waitingFor, logs } = outcome;
    const state =
      jobs.length > 0
        ? describeJobs(jobs)
        : `Nothing was submitted, as this run has ${counted(waitingFor.length, 'job')} in the queue: ${waitingFor.join(', ')}.`;
    return commandOutput(
      outcome,
      state,
      `Logs: ${logs}\nRun this command again for the result, or to submit what is missing.`,
    );
  }
  refuseIdle(slurm, Object.keys(slurm), 'applies to --executor slurm. Add that');
  const { doPart, runShard } = await import('./commands.js');
  if (shard === undefined) return show((await doPart(command, options)) as ResultOf<Command>);
  const outcome = await runShard(command, options, shard);
  if (outcome.finished) return commandOutput(outcome, `${outcome.run} is already finished.`);
  return commandOutput(
    outcome,
    `Shard ${shard} of ${outcome.stage} is done in ${outcome.run}. When all are, run the command with --device ${outcome.device} and without --shard.`,
  );
}
