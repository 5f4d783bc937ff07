/** JSON in parts, since the bars of one diagram can be more than a string holds. */
import { once } from 'node:events';
import { inBatches } from '../core/arrays.js';

const ITEMS_PER_PART = 2000;

/** A list whose items are made only as they are written. */
export class LazyList {
  private constructor(readonly parts: Iterable<unknown[]>) {}

  static from(items: Iterable<unknown>): LazyList {
    return new LazyList(inBatches(items, ITEMS_PER_PART));
  }

  static of(length: number, itemAt: (index: number) => unknown): LazyList {
    function* parts(): Generator<unknown[]> {
      for (let first = 0; first < length; first += ITEMS_PER_PART) {
        const part: unknown[] = [];
        for (let index = first; index < Math.min(length, first + ITEMS_PER_PART); index++) part.push(itemAt(index));
        yield part;
      }
    }
    return new LazyList(parts());
  }
}

function holdsLazyList(value: unknown): value is object {
  return (
    value instanceof LazyList ||
    (typeof value === 'object' && value !== null && Object.values(value).some(holdsLazyList))
  );
}

function* partsOf(value: unknown): Generator<string> {
  if (!holdsLazyList(value)) {
    // JSON has no infinity, and writes a death that never comes as null.
    yield JSON.stringify(value);
  } else if (value instanceof LazyList) {
    yield '[';
    let separator = '';
    for (const batch of value.parts) {
      yield separator + JSON.stringify(batch).slice(1, -1);
      separator = ',';
    }
    yield ']';
  } else {
    const isList = Array.isArray(value);
    const entries = Object.entries(value).filter(([, member]) => member !== undefined);
    for (const [index, [key, member]] of entries.entries()) {
      yield (index > 0 ? ',' : isList ? '[' : '{') + (isList ? '' : `${JSON.stringify(key)}:`);
      yield* partsOf(member);
    }
    yield isList ? ']' : '}';
  }
}

export async function printJson(value: unknown): Promise<void> {
  const { stdout } = process;
  for (const part of partsOf(value)) {
    // A reader that has stopped early closes the stream instead of draining it.
    if (!stdout.write(part) && !stdout.destroyed) await once(stdout, 'drain').catch(() => {});
    if (stdout.destroyed) return;
  }
  stdout.write('\n');
}
