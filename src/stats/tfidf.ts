/** TF-IDF of words, as scikit-learn's `TfidfVectorizer` computes it by default. */
import { positionsByKey, sum } from '../core/arrays.js';
import type { SparseRow } from './logistic.js';

export interface Vocabulary {
  width: number;
  vectorOf(text: string): SparseRow;
}

function termsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]{2,}/gu) ?? [];
}

/** Keeps the `mostWords` words that the most texts have. */
export function fitTfidf(texts: readonly string[], mostWords = Infinity): Vocabulary {
  const counts = new Map<string, number>();
  for (const text of texts) {
    for (const word of new Set(termsOf(text))) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, mostWords);
  const known = new Map(commonest.map(([word, count], column) => [word, { column, texts: count }]));
  return {
    width: known.size,
    vectorOf(text): SparseRow {
      const entries = [...positionsByKey(termsOf(text))].flatMap(([word, { length }]) => {
        const entry = known.get(word);
        return entry
          ? [{ column: entry.column, value: length * (1 + Math.log((1 + texts.length) / (1 + entry.texts))) }]
          : [];
      });
      const norm = Math.sqrt(sum(entries.map(({ value }) => value * value)));
      return {
        columns: Int32Array.from(entries, ({ column }) => column),
        values: Float64Array.from(entries, ({ value }) => value / norm),
      };
    },
  };
}
