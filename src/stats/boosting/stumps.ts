/** The smallest trees: one cut of a feature, or one of each of two. Their leaves take Newton steps. */

/** Sums over the training cases in each cell of a table of `rows` by `columns`. A lone feature has one column. */
export interface Histogram {
  rows: number;
  columns: number;
  residuals: Float64Array;
  curvatures: Float64Array;
  counts: Float64Array;
}

export interface Stump {
  /** The first row and column past the cuts. */
  row: number;
  column: number;
  /** How much the loss would fall. */
  gain: number;
  /** The steps are for the top left, top right, bottom left and bottom right. */
  steps: number[];
}

const FEWEST_IN_LEAF = 4;
/** Keeps a leaf of nearly certain cases from taking a huge step. */
const DAMPING = 1;

/** Turns each cell into the sum of itself and all above and to its left. */
function accumulate(cells: Float64Array, columns: number): void {
  for (let start = 0; start < cells.length; start += columns) {
    let inRow = 0;
    for (let cell = start; cell < start + columns; cell++) {
      inRow += cells[cell];
      cells[cell] = inRow + (start > 0 ? cells[cell - columns] : 0);
    }
  }
}

/** Uses up the histogram. With `onlyRow`, no other cut of the rows is tried. */
export function bestStump(
  { rows, columns, residuals, curvatures, counts }: Histogram,
  onlyRow?: number,
): Stump | undefined {
  for (const cells of [residuals, curvatures, counts]) accumulate(cells, columns);
  const last = rows * columns - 1;
  const leafSum = (cells: Float64Array, leaf: number, corner: number, right: number, bottom: number): number => {
    if (leaf < 2) return leaf === 0 ? cells[corner] : cells[right] - cells[corner];
    return leaf === 2 ? cells[bottom] - cells[corner] : cells[last] - cells[right] - cells[bottom] + cells[corner];
  };
  // A lone feature has no leaves on the right.
  const leaves = columns > 1 ? [0, 1, 2, 3] : [0, 2];
  const steps = [0, 0, 0, 0];
  let best: Stump | undefined;
  for (let row = onlyRow ?? 1; row < (onlyRow ? onlyRow + 1 : rows); row++) {
    for (let column = 1; column < Math.max(2, columns); column++) {
      const corner = (row - 1) * columns + column - 1;
      const right = row * columns - 1;
      const bottom = (rows - 1) * columns + column - 1;
      let gain = 0;
      for (const leaf of leaves) {
        const residual = leafSum(residuals, leaf, corner, right, bottom);
        steps[leaf] = residual / (leafSum(curvatures, leaf, corner, right, bottom) + DAMPING);
        gain += leafSum(counts, leaf, corner, right, bottom) < FEWEST_IN_LEAF ? -Infinity : residual * steps[leaf];
      }
      if (gain > (best?.gain ?? 0)) best = { row, column, gain, steps: [...steps] };
    }
  }
  return best;
}
