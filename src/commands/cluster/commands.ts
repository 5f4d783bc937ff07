/** The commands whose pieces can be spread over machines. */

import { UserError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { statOf } from '../../io/files.js';
import { STANDARD_INPUT } from '../../io/text.js';
import { type PartialWork, type Pending, Stopped } from '../../store/run/partial-work.js';
import type { ExplainOptions } from '../explain/options.js';
import type { ExtractOptions } from '../extract/options.js';
import { MAX_SHARDS } from './options.js';

type Works = { [Command in SpreadCommand]: Awaited<ReturnType<(typeof SPREAD_WORK)[Command]>> };
type Options = { [Command in SpreadCommand]: NonNullable<Parameters<Works[Command]>[0]> };
type Results = { [Command in SpreadCommand]: Awaited<ReturnType<Works[Command]>> };

export type SpreadCommand = keyof typeof SPREAD_WORK;
export type OptionsOf<Command extends SpreadCommand> = Options[Command];
export type ResultOf<Command extends SpreadCommand> = Results[Command];

type AnyOptions = Partial<ExtractOptions & ExplainOptions>;

const SPREAD_WORK = {
  extract: async () => (await import('../extract/extract.js')).extract,
  homology: async () => (await import('../homology/homology.js')).homology,
  explain: async () => (await import('../explain/explain.js')).explain,
  intervene: async () => (await import('../intervene/intervene.js')).intervene,
  sweep: async () => (await import('../sweep/sweep.js')).sweep,
};

/** Every process must read the same input, and agree on the device without measuring it. */
export async function spreadOptions<Options extends object>(options: Options): Promise<Options & { device: string }> {
  const { texts, text, run, device = 'auto' } = options as AnyOptions;
  if (texts === STANDARD_INPUT || text !== undefined)
    throw new UserError('Work that is spread needs its texts in a file. Name one.');
  if (run !== undefined && !(await statOf(run))?.isDirectory())
    throw new UserError(
      `${run} is no run folder, and only a run's layers can be spread. Run reduce first, or work locally.`,
    );
  return { ...options, device: device === 'auto' ? 'cpu' : device };
}

/** Gives the command's result if all is done, and otherwise the stage at which it stopped. */
export async function doPart<Command extends SpreadCommand>(
  command: Command,
  options: object,
  part?: PartialWork,
): Promise<ResultOf<Command> | Stopped> {
  const work = (await SPREAD_WORK[command]()) as (options: object, part?: PartialWork) => Promise<ResultOf<Command>>;
  return work(options, part).catch((error) => (error instanceof Stopped ? error : Promise.reject(error)));
}

export type ShardResult =
  | { finished: false; run: string; stage: string; device: string }
  /** There was nothing left to do. */
  | { finished: true; run?: string };

/**
 * `--shard I/N`: one process's share of a command, for any scheduler.
 * Computes share `shard`, such as "2/4", of the first unfinished stage. The plain command then merges the shares.
 */
export async function runShard<Command extends SpreadCommand>(
  command: Command,
  given: OptionsOf<Command>,
  name: string,
  submitted?: Pending,
): Promise<ShardResult> {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(name)?.slice(1) ?? []).map(Number);
  if (!(index >= 1 && index <= count && count <= MAX_SHARDS))
    throw new UserError(`--shard must be I/N, with I from 1 to N and N at most ${MAX_SHARDS}, not ${quoted(name)}.`);
  const shard = { index, count };
  const options = await spreadOptions(given);
  const outcome = await doPart(command, options, { kind: 'shard', shard, submitted });
  if (!(outcome instanceof Stopped)) return { finished: true, run: outcome.run };
  await outcome.mark(shard, options.device);
  return { finished: false, run: outcome.run, stage: outcome.stage, device: options.device };
}
