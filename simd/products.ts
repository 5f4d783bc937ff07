// Products and distances of rows.
// Each lane sums one entry from the first column to the last, so the results equal those of a plain loop to the bit.

/** Interleaves every four rows into a panel, column by column. The source has a multiple of four rows. */
export function pack(source: usize, rows: usize, columns: usize, panels: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const from = source + 8 * row * columns;
    const to = panels + 8 * ((row & ~3) * columns + (row & 3));
    for (let column: usize = 0; column < columns; column++) store<f64>(to + 32 * column, load<f64>(from + 8 * column));
  }
}

function term(own: v128, others: v128, isDistance: bool): v128 {
  if (!isDistance) return f64x2.mul(own, others);
  const gaps = f64x2.sub(own, others);
  return f64x2.mul(gaps, gaps);
}

/** Fills four rows and four columns of the output. */
function tile(left: usize, step: usize, first: usize, end: usize, out: usize, stride: usize, isDistance: bool): void {
  let low0 = f64x2.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  const twice = step + step;
  for (let panel = first, at = left; panel < end; panel += 32, at += 8) {
    const low = v128.load(panel);
    const high = v128.load(panel, 16);
    let own = v128.load64_splat(at);
    low0 = f64x2.add(low0, inline.always(term(own, low, isDistance)));
    high0 = f64x2.add(high0, inline.always(term(own, high, isDistance)));
    own = v128.load64_splat(at + step);
    low1 = f64x2.add(low1, inline.always(term(own, low, isDistance)));
    high1 = f64x2.add(high1, inline.always(term(own, high, isDistance)));
    own = v128.load64_splat(at + twice);
    low2 = f64x2.add(low2, inline.always(term(own, low, isDistance)));
    high2 = f64x2.add(high2, inline.always(term(own, high, isDistance)));
    own = v128.load64_splat(at + twice + step);
    low3 = f64x2.add(low3, inline.always(term(own, low, isDistance)));
    high3 = f64x2.add(high3, inline.always(term(own, high, isDistance)));
  }
  v128.store(out, low0);
  v128.store(out, high0, 16);
  v128.store(out + stride, low1);
  v128.store(out + stride, high1, 16);
  v128.store(out + 2 * stride, low2);
  v128.store(out + 2 * stride, high2, 16);
  v128.store(out + 3 * stride, low3);
  v128.store(out + 3 * stride, high3, 16);
}

/** Counts a panel's first columns that hold only zeros. Skipping them halves the products with a triangle. */
function emptyColumns(panel: usize, columns: usize): usize {
  let count: usize = 0;
  while (count < columns && !v128.any_true(v128.or(v128.load(panel + 32 * count), v128.load(panel + 32 * count, 16))))
    count++;
  return count;
}

/** Gives the product, or the squared distance, of each left row and each packed one. `isLower` skips what lies above the diagonal. */
export function combine(
  left: usize,
  rows: usize,
  panels: usize,
  others: usize,
  columns: usize,
  out: usize,
  isDistance: bool,
  isLower: bool,
): void {
  for (let other: usize = 0; other < others; other += 4) {
    const panel = panels + 8 * other * columns;
    const end = panel + 32 * columns;
    const skipped: usize = isDistance ? 0 : emptyColumns(panel, columns);
    for (let row = isLower ? other : 0; row < rows; row += 4) {
      const own = left + 8 * (row * columns + skipped);
      const target = out + 8 * (row * others + other);
      if (isDistance) inline.always(tile(own, 8 * columns, panel, end, target, 8 * others, true));
      else inline.always(tile(own, 8 * columns, panel + 32 * skipped, end, target, 8 * others, false));
    }
  }
}

/** Both sides are even. With `isLower`, the target may be the source, whose lower triangle is then mirrored. */
export function transpose(source: usize, rows: usize, columns: usize, target: usize, isLower: bool): void {
  for (let row: usize = 0; row < rows; row += 2) {
    const end = isLower ? row : columns;
    for (let column: usize = 0; column < end; column += 2) {
      const first = v128.load(source + 8 * (row * columns + column));
      const second = v128.load(source + 8 * ((row + 1) * columns + column));
      v128.store(target + 8 * (column * rows + row), v128.shuffle<f64>(first, second, 0, 2));
      v128.store(target + 8 * ((column + 1) * rows + row), v128.shuffle<f64>(first, second, 1, 3));
    }
  }
}

/** Sums the square roots of the first `columns` entries of each row, or with `isLower` of those below the diagonal. */
export function sumRoots(source: usize, rows: usize, columns: usize, stride: usize, isLower: bool): f64 {
  let total: f64 = 0;
  for (let row: usize = 0; row < rows; row++) {
    const start = source + 8 * row * stride;
    const count = isLower ? row : columns;
    let sums = f64x2.splat(0);
    for (let column: usize = 1; column < count; column += 2)
      sums = f64x2.add(sums, f64x2.sqrt(v128.load(start + 8 * column - 8)));
    total += f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
    if (count % 2 === 1) total += Math.sqrt(load<f64>(start + 8 * count - 8));
  }
  return total;
}
