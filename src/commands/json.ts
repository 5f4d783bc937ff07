/**
 * Writes JSON in parts, since the bars of one diagram can be more than a string holds. Each batch goes through the native
 * `JSON.stringify`, which is faster than the streaming libraries' walk over every number.
 */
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

export function* jsonParts(value: unknown): Generator<string> {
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
      yield* jsonParts(member);
    }
    yield isList ? ']' : '}';
  }
}
