/** Seeded samples that are balanced over labels, keep groups whole and keep file order. */

import { positionsByKey, range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { seededRandom, shuffled } from '../core/random.js';
import { counted, quoted } from '../core/words.js';
import { type Kind, kindOf } from './labels.js';

export interface Sampled {
  label: string;
  group: string;
}

/** Shares `size` out equally. A label with too few texts leaves the rest of its share to the others. */
function quotas(available: [label: string, count: number][], size: number): Map<string, number> {
  const scarcestFirst = available.toSorted((a, b) => a[1] - b[1]);
  let left = size;
  return new Map(
    scarcestFirst.map(([label, count], position) => {
      const quota = Math.min(count, Math.floor(left / (scarcestFirst.length - position)));
      left -= quota;
      return [label, quota];
    }),
  );
}

/** Picks the positions of at most `size` items. There are fewer only when whole groups cannot make up the number. */
export function sampleRows(
  items: readonly Sampled[],
  size: number | 'all',
  seed: number,
  { purpose = 'sample', flag = '--sample' } = {},
): number[] {
  if (size === 'all' || size >= items.length) return range(items.length);
  const random = seededRandom(seed, purpose);
  const groups = shuffled([...positionsByKey(items.map(({ group }, row) => group || row)).values()], random);
  const labels = shuffled([...positionsByKey(items.map(({ label }) => label))], random);
  const room = quotas(
    labels.map(([label, rows]) => [label, rows.length]),
    size,
  );

  const chosen = new Set<number[]>();
  let taken = 0;
  // The second pass makes up the number where the groups' sizes do not fit the quotas.
  for (const keepsQuotas of [true, false]) {
    for (const rows of groups) {
      if (chosen.has(rows) || taken + rows.length > size) continue;
      const needs = [...positionsByKey(rows.map((row) => items[row].label))];
      const roomAfter = needs.map(([label, { length }]) => [label, (room.get(label) as number) - length] as const);
      if (keepsQuotas && roomAfter.some(([, left]) => left < 0)) continue;
      for (const [label, left] of roomAfter) room.set(label, left);
      chosen.add(rows);
      taken += rows.length;
    }
  }
  const sample = [...chosen].flat().sort((a, b) => a - b);
  const labelsKept = new Set(sample.map((row) => items[row].label)).size;
  if (labelsKept < Math.min(2, labels.length, size)) {
    throw new UserError(
      `The groups are too large for a balanced sample of ${size}, and groups stay whole. Raise ${flag}, or start again from the file with --group-column none.`,
    );
  }
  return sample;
}

/** Balancing numbers as if each were a class would all but drop a common one, such as 0. */
export function sampleOfRun(
  items: readonly Sampled[],
  size: number | 'all',
  seed: number,
  { labelKind, ...naming }: { labelKind?: Kind; purpose?: string; flag?: string } = {},
): number[] {
  const areClasses = (labelKind ?? kindOf(items.map(({ label }) => label))) === 'classes';
  return sampleRows(areClasses ? items : items.map(({ group }) => ({ label: '', group })), size, seed, naming);
}

/** A sample that tests nothing may split groups, and be smaller than any of them. */
export function sampleIgnoringGroups(items: readonly Sampled[], size: number, seed: number, purpose: string): number[] {
  return sampleRows(
    items.map(({ label }) => ({ label, group: '' })),
    size,
    seed,
    { purpose },
  );
}

/** Says nothing if the sample's `rows` are all there are. */
export function noteSample(all: readonly Sampled[], rows: readonly number[], listener: ProgressListener): void {
  if (rows.length === all.length) return;
  const labels = [...positionsByKey(rows.map((row) => all[row].label))];
  const counts = labels.map(([label, rows]) => `${rows.length} ${quoted(label)}`);
  const balance = labels.length > 1 && labels.length <= 8 ? ` (${counts.join(', ')})` : '';
  note(listener, `Sampled ${rows.length} of ${counted(all.length, 'text')}${balance}. Change that with --sample.`);
}
