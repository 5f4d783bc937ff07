export function range(length: number): number[] {
  const numbers: number[] = [];
  for (let number = 0; number < length; number++) numbers.push(number);
  return numbers;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Returns minus infinity for no values. Unlike `Math.max(...values)`, it takes any number of them. */
export function maximum(values: Iterable<number>): number {
  let largest = -Infinity;
  for (const value of values) if (value > largest) largest = value;
  return largest;
}

export function largestMagnitude(values: Float64Array): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  return largest;
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Keys come in the order of their first occurrence. */
export function positionsByKey<Key>(keys: readonly Key[]): Map<Key, number[]> {
  const positions = new Map<Key, number[]>();
  keys.forEach((key, position) => {
    const known = positions.get(key);
    if (known) known.push(position);
    else positions.set(key, [position]);
  });
  return positions;
}

/** Gives the number of the list that each member is in. */
export function listNumbers(lists: readonly (readonly number[])[]): Map<number, number> {
  return new Map(lists.flatMap((members, list) => members.map((member) => [member, list])));
}

/** Finds by binary search the first position whose value is at least `target`. The values must rise. */
export function firstAtLeast(length: number, valueAt: (position: number) => number, target: number): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (valueAt(middle) < target) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Bisects from 0 to `largest` for the point from which on `holds` is true, and returns the end just below it. */
export function bisect(holds: (value: number) => boolean, largest: number): number {
  let [low, high] = [0, largest];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return low;
}

/** The result is infinite past the range of a double. */
export function binomial(count: number, size: number): number {
  let ways = Number(size <= count);
  for (let chosen = 0; chosen < Math.min(size, count - size); chosen++) ways = (ways * (count - chosen)) / (chosen + 1);
  return ways;
}

export function* inBatches<Item>(items: Iterable<Item>, size: number): Generator<Item[]> {
  let batch: Item[] = [];
  for (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** A tie goes to the item that comes first. */
export function commonest<Item>(items: readonly Item[]): Item | undefined {
  return [...positionsByKey(items)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

/** This is the population's standard deviation, which divides by n. */
export function deviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

export function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
