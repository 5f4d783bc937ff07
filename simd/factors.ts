// Gram-Schmidt and Cholesky, in place.
import { addMultiple, divide, dot, entry, setEntry } from './vectors';

/** A vector that keeps less of its length than this lies in the span of the earlier ones. */
const DEPENDENT: f64 = 1e-12;
/** A vector that keeps less than this has lost digits, and needs a second pass. */
const CANCELLED: f64 = 0.1;
/** A pivot below this share of its diagonal entry is rounding noise: the matrix is singular. */
const SINGULAR: f64 = 1e-13;

function lengthAfterPass(vector: usize, basis: usize, count: usize, columns: usize): f64 {
  for (let row: usize = 0; row < count; row++) {
    const earlier = basis + 8 * row * columns;
    addMultiple(vector, -dot(vector, earlier, columns), earlier, columns);
  }
  return Math.sqrt(dot(vector, vector, columns));
}

/** Dependent rows are dropped. Returns how many are left. */
export function orthonormalise(vectors: usize, rows: usize, columns: usize): usize {
  let kept: usize = 0;
  for (let row: usize = 0; row < rows; row++) {
    const vector = vectors + 8 * row * columns;
    const before = Math.sqrt(dot(vector, vector, columns));
    const once = lengthAfterPass(vector, vectors, kept, columns);
    const after = once < CANCELLED * before ? lengthAfterPass(vector, vectors, kept, columns) : once;
    if (after > DEPENDENT * before) divide(vector, after, vectors + 8 * kept++ * columns, columns);
  }
  return kept;
}

/** Does forward substitution on the first `length` entries of a vector. */
export function substitute(lower: usize, size: usize, vector: usize, length: usize): void {
  let first: usize = 0;
  while (first < length && entry(vector, first) === 0) first++;
  for (let row = first; row < length; row++) {
    const entries = lower + 8 * row * size;
    const known = dot(entries + 8 * first, vector + 8 * first, row - first);
    setEntry(vector, row, (entry(vector, row) - known) / entry(entries, row));
  }
}

/** Leaves the factor in the lower triangle, and tells whether there is one. */
export function cholesky(matrix: usize, size: usize, ridge: f64): bool {
  for (let row: usize = 0; row < size; row++) {
    const entries = matrix + 8 * row * size;
    substitute(matrix, size, entries, row);
    const diagonal = entry(entries, row) + ridge;
    const pivot = diagonal - dot(entries, entries, row);
    if (!(pivot > SINGULAR * diagonal)) return false;
    setEntry(entries, row, Math.sqrt(pivot));
  }
  return true;
}
