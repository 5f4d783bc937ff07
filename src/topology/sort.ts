/** Sorts millions of positions by the non-negative doubles at them, far faster than a comparison sort. */

const RADIX_BITS = 11;
const RADIX_MASK = (1 << RADIX_BITS) - 1;
const LONGEST_INSERTION_SORT = 32;

interface Keyed {
  positions: Uint32Array;
  keys: Int32Array;
}

/** Allocating these afresh would take longer than sorting a small cloud's simplices. */
const DIGIT_COUNTS = new Int32Array(RADIX_MASK + 1);

function countDigits(keys: Int32Array, shift: number): Int32Array {
  const counts = DIGIT_COUNTS.fill(0);
  for (let index = 0; index < keys.length; index++) counts[(keys[index] >>> shift) & RADIX_MASK]++;
  return counts;
}

function radixPass({ positions, keys }: Keyed, { positions: toPositions, keys: toKeys }: Keyed, shift: number): void {
  const ends = countDigits(keys, shift);
  for (let digit = 1; digit <= RADIX_MASK; digit++) ends[digit] += ends[digit - 1];
  for (let index = keys.length - 1; index >= 0; index--) {
    const place = --ends[(keys[index] >>> shift) & RADIX_MASK];
    toPositions[place] = positions[index];
    toKeys[place] = keys[index];
  }
}

/** Makes a 32-bit key of each value's place in the range. Doubles that are not negative sort as their bits. */
function keysOf(positions: Uint32Array, values: Float64Array): Int32Array {
  const halves = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  let [least, largest] = [2 ** 31 - 1, 0];
  for (let index = 0; index < positions.length; index++) {
    const upper = halves[2 * positions[index] + 1];
    if (upper < least) least = upper;
    if (upper > largest) largest = upper;
  }
  // Bits that all upper halves share make room for some of the lower half's.
  const spare = Math.min(31, Math.clz32(largest - least));
  const keys = new Int32Array(positions.length);
  for (let index = 0; index < positions.length; index++) {
    const at = 2 * positions[index];
    keys[index] = ((halves[at + 1] - least) << spare) | (halves[at] >>> (32 - spare));
  }
  return keys;
}

function sortRun(positions: Uint32Array, start: number, end: number, values: Float64Array): void {
  if (end - start > LONGEST_INSERTION_SORT) {
    positions.subarray(start, end).sort((a, b) => values[a] - values[b] || a - b);
    return;
  }
  for (let next = start + 1; next < end; next++) {
    const position = positions[next];
    let place = next;
    for (; place > start && values[positions[place - 1]] > values[position]; place--)
      positions[place] = positions[place - 1];
    positions[place] = position;
  }
}

/** A radix sort on the keys nearly sorts the values, and leaves only short runs of equal keys. */
function sortRuns({ positions, keys }: Keyed, values: Float64Array): void {
  for (let start = 0, end = 1; start < keys.length; start = end++) {
    while (end < keys.length && keys[end] === keys[start]) end++;
    if (end - start > 1) sortRun(positions, start, end, values);
  }
}

/** Fills `sorted` and spoils `positions`, which must rise. Ties stay in that order. */
export function sortByValue(positions: Uint32Array, values: Float64Array, sorted: Uint32Array): Uint32Array {
  if (positions.length <= LONGEST_INSERTION_SORT) {
    sorted.set(positions);
    sortRun(sorted, 0, positions.length, values);
    return sorted;
  }
  const scratch = { positions, keys: keysOf(positions, values) };
  const result = { positions: sorted, keys: new Int32Array(positions.length) };
  radixPass(scratch, result, 0);
  radixPass(result, scratch, RADIX_BITS);
  radixPass(scratch, result, 2 * RADIX_BITS);
  sortRuns(result, values);
  return sorted;
}

/** Returns the positions of all the values, from the least value up. */
export function risingOrder(values: Float64Array): Uint32Array {
  const positions = new Uint32Array(values.length);
  for (let position = 0; position < positions.length; position++) positions[position] = position;
  return sortByValue(positions, values, new Uint32Array(values.length));
}

/** Hoare's selection: afterwards no row before `middle` has a larger value in the column than any from there on. */
export function partition(
  rows: Int32Array,
  start: number,
  end: number,
  middle: number,
  data: Float64Array,
  columns: number,
  column: number,
): void {
  for (let low = start, high = end - 1; low < high; ) {
    const pivot = data[rows[middle] * columns + column];
    let up = low;
    let down = high;
    while (up <= down) {
      while (data[rows[up] * columns + column] < pivot) up++;
      while (data[rows[down] * columns + column] > pivot) down--;
      if (up > down) break;
      const row = rows[up];
      rows[up++] = rows[down];
      rows[down--] = row;
    }
    if (down < middle) low = up;
    if (up > middle) high = down;
  }
}
