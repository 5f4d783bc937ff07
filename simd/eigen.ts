// The eigenpairs of a symmetric matrix whose entries are at most 1: Householder's reflections, then implicit QL.
// Both leave a record of their steps, which is undone on only those eigenvectors that are wanted.
import { addMultiple, divide, dot, entry, setEntry } from './vectors';

/** A number beside the diagonal that is below this is rounding. */
const NEGLIGIBLE: f64 = 1e-17;
/** A recorded rotation has its upper row, its cosine and its sine. */
const ROTATION_BYTES = 24;

/** Reflects the trailing block on both sides, in a unit normal. */
function reflect(block: usize, size: usize, normal: usize, length: usize, spare: usize): void {
  for (let row: usize = 0; row < length; row++) setEntry(spare, row, dot(block + 8 * row * size, normal, length));
  addMultiple(spare, -dot(spare, normal, length), normal, length);
  for (let row: usize = 0; row < length; row++) {
    addMultiple(block + 8 * row * size, -2 * entry(normal, row), spare, length);
    addMultiple(block + 8 * row * size, -2 * entry(spare, row), normal, length);
  }
}

function reflectRows(rows: usize, width: usize, normal: usize, length: usize, spare: usize): void {
  memory.fill(spare, 0, 8 * width);
  for (let row: usize = 0; row < length; row++) addMultiple(spare, entry(normal, row), rows + 8 * row * width, width);
  for (let row: usize = 0; row < length; row++)
    addMultiple(rows + 8 * row * width, -2 * entry(normal, row), spare, width);
}

/** Each row is left with its step's normal after the diagonal, or with zeros. */
function tridiagonalise(matrix: usize, size: usize, diagonal: usize, beside: usize, spare: usize): void {
  for (let step: usize = 0; step < size; step++) {
    const normal = matrix + 8 * (step * size + step + 1);
    const length = size - step - 1;
    setEntry(diagonal, step, entry(matrix, step * size + step));
    setEntry(beside, step, length > 0 ? entry(normal, 0) : 0);
    if (length < 2 || Math.sqrt(dot(normal + 8, normal + 8, length - 1)) < NEGLIGIBLE * NEGLIGIBLE) {
      memory.fill(normal, 0, 8 * length);
      continue;
    }
    // This sign keeps the subtraction from cancelling.
    const image = -copysign<f64>(Math.sqrt(dot(normal, normal, length)), entry(normal, 0));
    setEntry(beside, step, image);
    setEntry(normal, 0, entry(normal, 0) - image);
    divide(normal, Math.sqrt(dot(normal, normal, length)), normal, length);
    reflect(normal + 8 * size, size, normal, length, spare);
  }
}

function rotateRows(upper: usize, width: usize, cosine: f64, sine: f64): void {
  for (let at: usize = 0; at < width; at++) {
    const above = entry(upper, at);
    const below = entry(upper, width + at);
    setEntry(upper, at, cosine * above - sine * below);
    setEntry(upper, width + at, sine * above + cosine * below);
  }
}

/** Chases a bulge from `last` up to `first`, with Wilkinson's shift. It returns the new end of the record. */
function sweep(diagonal: usize, beside: usize, first: usize, last: usize, record: usize): usize {
  let end = record;
  const slope = (entry(diagonal, first + 1) - entry(diagonal, first)) / (2 * entry(beside, first));
  let pivot =
    entry(diagonal, last) -
    entry(diagonal, first) +
    entry(beside, first) / (slope + copysign<f64>(Math.sqrt(slope * slope + 1), slope));
  let sine: f64 = 1;
  let cosine: f64 = 1;
  let moved: f64 = 0;
  for (let below = last; below > first; below--) {
    const bulge = sine * entry(beside, below - 1);
    const kept = cosine * entry(beside, below - 1);
    const radius = Math.sqrt(bulge * bulge + pivot * pivot);
    setEntry(beside, below, below < last ? radius : 0);
    const lower = entry(diagonal, below) - moved;
    setEntry(diagonal, below, lower);
    if (radius === 0) return end;
    sine = bulge / radius;
    cosine = pivot / radius;
    const turn = (entry(diagonal, below - 1) - lower) * sine + 2 * cosine * kept;
    moved = sine * turn;
    setEntry(diagonal, below, lower + moved);
    pivot = cosine * turn - kept;
    store<usize>(end, below - 1);
    setEntry(end, 1, cosine);
    setEntry(end, 2, sine);
    end += ROTATION_BYTES;
  }
  setEntry(diagonal, first, entry(diagonal, first) - moved);
  setEntry(beside, first, pivot);
  return end;
}

/**
 * Leaves the eigenvalues in `values`, in no order. That must have room for three times as many numbers.
 * It returns the end of the record, or 0 if that would pass `limit`.
 */
export function diagonalise(matrix: usize, size: usize, values: usize, record: usize, limit: usize): usize {
  const beside = values + 8 * size;
  let end = record;
  tridiagonalise(matrix, size, values, beside, beside + 8 * size);
  for (let first: usize = 0; first < size; ) {
    let last = first;
    while (last + 1 < size && Math.abs(entry(beside, last)) > NEGLIGIBLE * (1 + Math.abs(entry(values, last)))) last++;
    if (end + ROTATION_BYTES * size > limit) return 0;
    if (last === first) first++;
    else end = sweep(values, beside, first, last, end);
  }
  return end;
}

/** `columns` is [size, width]. A column with a 1 in an eigenvalue's place becomes its eigenvector. */
export function undoSteps(
  matrix: usize,
  size: usize,
  record: usize,
  end: usize,
  columns: usize,
  width: usize,
  spare: usize,
): void {
  for (let next = end; next > record; next -= ROTATION_BYTES) {
    const at = next - ROTATION_BYTES;
    rotateRows(columns + 8 * load<usize>(at) * width, width, entry(at, 1), -entry(at, 2));
  }
  for (let row = size - 1; row > 0; row--)
    reflectRows(columns + 8 * row * width, width, matrix + 8 * ((row - 1) * size + row), size - row, spare);
}
