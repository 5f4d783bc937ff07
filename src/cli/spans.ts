/** Finds spans for Python's `capture`. It reads [text, cell] pairs as JSON, and prints each one's offsets or fault. */
import { json } from 'node:stream/consumers';
import { type FoundSpan, findSpan, spanIn } from '../data/spans.js';

function placeOf([text, cell]: [string, string]): number[] | string {
  const chosen = spanIn({ text }, cell);
  if ('fault' in chosen) return chosen.fault;
  const { start, end } = findSpan({ text, ...chosen }, chosen.span) as FoundSpan;
  // Python counts code points, and not UTF-16 units.
  return [start, end].map((offset) => [...text.slice(0, offset)].length);
}

console.log(JSON.stringify(((await json(process.stdin)) as [string, string][]).map(placeOf)));
