/** Takes states from a finished run, so that no text goes through the same model twice. */
import type { Tokens } from '../../model/tokens.js';
import { areIntact } from '../../store/records.js';
import type { RunFolder } from '../../store/run/folder.js';
import type { Settings } from '../../store/run/record.js';
import { readSavedBatches, readTokenHashes, type StatesContents, tokenHash } from '../../store/run/states-file.js';

export interface Reuse {
  /** The texts whose states are at hand. */
  rows: Set<number>;
  /** Where they were computed. */
  devices: string[];
  batches: StatesContents['batches'];
}

/** Texts are matched by their tokens, so their labels, their order and a limit that cuts neither do not matter. */
async function reuseOf(
  donor: RunFolder,
  wanted: Settings<'extract'>,
  texts: readonly Tokens[],
): Promise<Reuse | undefined> {
  const saved = donor.record.stages.extract;
  const isAlike = (['modelRevision', 'pooling', 'randomWeights'] as const).every(
    (name) => saved?.settings[name] === wanted[name],
  );
  if (!saved || !isAlike || !areIntact(donor.path, saved.files)) return undefined;
  const savedRows = new Map((await readTokenHashes(donor.file('states'))).map((hash, row) => [hash, row]));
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
    batches: readSavedBatches(donor.file('states'), saved.facts.layers, copies),
  };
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
