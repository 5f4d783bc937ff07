/** `--shard I/N`: one process's share of a command, for any scheduler. */

import { UserError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { type Pending, Stopped } from '../../store/run/partial-work.js';
import { doPart, type OptionsOf, type SpreadCommand, spreadOptions } from './commands.js';
import { MAX_SHARDS } from './options.js';

export type ShardResult =
  | { finished: false; run: string; stage: string; device: string }
  /** There was nothing left to do. */
  | { finished: true; run?: string };

/** Computes share `shard`, such as "2/4", of the first unfinished stage. The plain command then merges the shares. */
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
