/** Takes states from a finished run, so that no text goes through the same model twice. */
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { falseIfUserError, UserError } from '../../core/errors.js';
import type { Tokens } from '../../model/tokens.js';
import { areIntact, changedSetting } from '../../store/records.js';
import { RunFolder } from '../../store/run/folder.js';
import type { Settings } from '../../store/run/record.js';
import { readSavedBatches, readTokenHashes, type StatesContents, tokenHash } from '../../store/run/states-file.js';

export interface Reuse {
  /** The texts whose states are at hand. */
  rows: Set<number>;
  /** Where they were computed. */
  devices: string[];
  batches: StatesContents['batches'];
}

/** Another run is not locked, so its states could have been replaced since their rows were matched. */
async function* checkedBatches(donor: RunFolder, batches: StatesContents['batches']): StatesContents['batches'] {
  yield* batches;
  const [before, now] = [donor, await RunFolder.read(donor.path)].map(({ record }) =>
    JSON.stringify(record.stages.extract),
  );
  if (now !== before) throw new UserError(`${donor.path} changed while its states were reused. Run the command again.`);
}

/** Texts are matched by their tokens, so these settings do not matter. Every other one does. */
const OF_THE_TEXTS = ['inputHash', 'columnsHash', 'maxTokens'];

async function reuseOf(
  donor: RunFolder,
  wanted: Settings<'extract'>,
  texts: readonly Tokens[],
): Promise<Reuse | undefined> {
  const saved = donor.record.stages.extract;
  if (!saved || !areIntact(donor.path, saved.files)) return undefined;
  const names = Object.keys({ ...saved.settings, ...wanted }).filter((name) => !OF_THE_TEXTS.includes(name));
  const deciding = (settings: Record<string, unknown>): object =>
    Object.fromEntries(names.map((name) => [name, settings[name]]));
  if (changedSetting(deciding(saved.settings), deciding(wanted))) return undefined;
  const hashes = await readTokenHashes(donor.file('states')).catch(falseIfUserError);
  if (!hashes) return undefined;
  const savedRows = new Map(hashes.map((hash, row) => [hash, row]));
  const copies = new Map<number, number[]>();
  for (const [row, tokens] of texts.entries()) {
    const source = savedRows.get(tokenHash(tokens));
    if (source === undefined) continue;
    if (!copies.has(source)) copies.set(source, []);
    copies.get(source)?.push(row);
  }
  return {
    rows: new Set([...copies.values()].flat()),
    devices: saved.facts.device.split(' and '),
    batches: checkedBatches(donor, readSavedBatches(donor.file('states'), saved.facts.layers, copies)),
  };
}

/** Lists the runs that have default names, like that at `path`, and are of a file of the same name. */
export async function runsBeside(path: string): Promise<RunFolder[]> {
  const stemOf = (name: string): string => name.replace(/-[0-9a-f]{10}$/, '');
  const names = (await readdir(dirname(path))).filter(
    (name) => name !== basename(path) && stemOf(name) === stemOf(basename(path)),
  );
  const runs = await Promise.all(
    names.sort().map((name) => RunFolder.read(join(dirname(path), name)).catch(falseIfUserError)),
  );
  return runs.filter((run) => run !== false);
}

/** Takes from whichever of the runs has the most to give. */
export async function findReuse(
  donors: readonly RunFolder[],
  wanted: Settings<'extract'>,
  texts: readonly Tokens[],
): Promise<Reuse | undefined> {
  let best: Reuse | undefined;
  for (const donor of donors) {
    const reuse = await reuseOf(donor, wanted, texts);
    if (reuse && reuse.rows.size > (best?.rows.size ?? 0)) best = reuse;
  }
  return best;
}
