/** A view that sees through noise in all directions: the components that stand above the noise, averaged over neighbours. */
import { median, range } from '../../core/arrays.js';
import { eigenpairsOf } from '../../core/factors.js';
import {
  centred,
  columnMeans,
  type Matrix,
  matrixFromRows,
  rowOf,
  rowProducts,
  selectRows,
  squaredDistances,
  transpose,
} from '../../core/matrix.js';

/** Each point becomes the mean of this share of all, those nearest to it. */
const NEIGHBOURS = 1 / 20;

/** Keeps the principal components above Gavish and Donoho's (2014) threshold. A loop takes two, so with fewer it gives nothing. */
export function strongComponents(points: Matrix): Matrix | undefined {
  const offsets = centred(points);
  const isWide = offsets.columns > offsets.rows;
  const side = isWide ? offsets : transpose(offsets);
  const { values, vectors } = eigenpairsOf(rowProducts(side, side));
  const aspect = side.rows / side.columns;
  const factor = 0.56 * aspect ** 3 - 0.95 * aspect ** 2 + 1.82 * aspect + 1.43;
  // Where most components are rounding errors, so is their median.
  const least = Math.max(factor ** 2 * median(values), 1e-12 * values[0]);
  const kept = range(values.length).filter((axis) => values[axis] > least);
  if (kept.length < 2) return undefined;
  if (!isWide) return rowProducts(offsets, selectRows(vectors, kept));
  return transpose(
    matrixFromRows(kept.map((axis) => rowOf(vectors, axis).map((own) => own * Math.sqrt(values[axis])))),
  );
}

export function neighbourMeans(points: Matrix): Matrix {
  const [squared, count] = [squaredDistances(points), Math.ceil(NEIGHBOURS * points.rows)];
  return matrixFromRows(
    range(points.rows).map((row) => {
      const from = rowOf(squared, row);
      const farthest = from.toSorted()[count - 1];
      return columnMeans(
        selectRows(
          points,
          range(points.rows).filter((other) => from[other] <= farthest),
        ),
      );
    }),
  );
}
