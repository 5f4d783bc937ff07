/** Finds the rows that a program made room for and never wrote, which HDF5 and `numpy.zeros` leave as zeros. */
import { range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { counted } from '../../core/words.js';

/** A narrower table may well have a point at the origin. */
const LEAST_WIDTH = 4;
const ROWS_NAMED = 5;

/** Sparse features are zero for a text now and then, so among those only several at the end count, or the last alone. */
export function refuseUnwritten(source: string, table: Float32Array | Float64Array, width: number): void {
  if (width < LEAST_WIDTH) return;
  const count = table.length / width;
  const empty = range(count).filter((row) =>
    table.subarray(row * width, (row + 1) * width).every((value) => value === 0),
  );
  if (empty.length === 0) return;
  let filled = 0;
  for (let index = 0; index < table.length; index++) if (table[index] !== 0) filled++;
  const isDense = filled >= 0.9 * (count - empty.length) * width;
  if (!isDense && empty.at(-2) !== count - 2 && empty[0] !== count - 1) return;
  const numbers = empty.map((row) => row + 1);
  const [first, last] = [numbers[0], numbers[numbers.length - 1]];
  const named =
    numbers.length > 1 && last - first === numbers.length - 1
      ? `${first} to ${last}`
      : numbers.slice(0, ROWS_NAMED).join(', ') + (numbers.length > ROWS_NAMED ? ', …' : '');
  throw new UserError(
    `${source} has only zeros in ${counted(empty.length, 'row')} of its ${count} (${named}), as if they were never written. Write them, or save the other rows alone.`,
  );
}
