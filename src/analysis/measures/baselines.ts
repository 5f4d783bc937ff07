/** Computes the non-topological measures of a layer, which are the baselines for its topology. */

import { mean, positionsByKey, range, sum } from '../../core/arrays.js';
import { eigenpairsOf } from '../../core/factors.js';
import { blockSum, centred, columnMeans, dot, type Matrix, rowOf, rowProducts, transpose } from '../../core/matrix.js';

export const TOP_COORDINATES = 5;

function twoNearest(squared: Matrix, row: number, candidates: readonly number[]): number[] {
  const from = rowOf(squared, row);
  const nearest: number[] = [];
  for (const other of candidates) {
    if (nearest.length > 1 && from[other] >= from[nearest[1]]) continue;
    nearest.splice(Number(nearest.length > 0 && from[other] >= from[nearest[0]]), 0, other);
    nearest.length = Math.min(2, nearest.length);
  }
  return nearest;
}

/** Scores the nearest-neighbour classifier. It skips a text's own group, whose near-copies would inflate the score. `groups` are those of `rows`. */
export function neighbourAccuracy(
  squared: Matrix,
  groups: readonly number[],
  { rows, labels }: { rows: readonly number[]; labels: readonly number[] },
): number {
  const labelOf = new Map(rows.map((row, place) => [row, labels[place]]));
  return mean(
    rows.map((row, place) => {
      const otherGroups = rows.filter((_, other) => groups[other] !== groups[place]);
      return Number(labelOf.get(twoNearest(squared, row, otherGroups)[0]) === labelOf.get(row));
    }),
  );
}

/** The maximum-likelihood form of TwoNN (Facco et al.), on the `distinct` rows and with neighbours from other groups. */
export function intrinsicDimension(
  squared: Matrix,
  groups: readonly number[],
  distinct: readonly number[],
): number | undefined {
  const logRatios = distinct.flatMap((row) => {
    const otherGroups = distinct.filter((other) => groups[other] !== groups[row]);
    const [first, second] = twoNearest(squared, row, otherGroups).map((other) => rowOf(squared, row)[other]);
    return second === undefined ? [] : [Math.log(second / first) / 2];
  });
  return sum(logRatios) > 0 ? 1 / mean(logRatios) : undefined;
}

/** For each labelling, the share of the variance that lies between its classes' means. */
export function betweenClassShares(states: Matrix, labellings: readonly (readonly number[])[]): number[] {
  const offsets = centred(states);
  const total = dot(offsets.data, offsets.data) || 1;
  const products = rowProducts(offsets, offsets);
  return labellings.map(
    (labels) =>
      sum(Array.from(positionsByKey(labels).values(), (rows) => blockSum(products, rows) / rows.length)) / total,
  );
}

/** Roy and Vetterli's effective rank is the exponential of the entropy of the centred states' singular values. */
export function effectiveRank(offsets: Matrix): number {
  const factor = offsets.rows < offsets.columns ? offsets : transpose(offsets);
  const singular = eigenpairsOf(rowProducts(factor, factor), 0)
    .values.filter((value) => value > 0)
    .map(Math.sqrt);
  const total = sum(singular);
  return Math.exp(-sum(singular.map((value) => (value / total) * Math.log(value / total))));
}

/** The coordinates with the most variance, and their share of it. A few can decide every distance. */
export function topCoordinates(offsets: Matrix): { coordinates: number[]; share: number } {
  const variances = columnMeans(offsets, 2);
  const coordinates = range(offsets.columns)
    .sort((a, b) => variances[b] - variances[a])
    .slice(0, TOP_COORDINATES);
  return { coordinates, share: sum(coordinates.map((column) => variances[column])) / sum(variances) };
}

/** The share of the columns' variance that a straight line in `values` explains. For one column, the squared correlation. */
export function explainedShare(offsets: Matrix, values: readonly number[]): number {
  const line = centred({ rows: values.length, columns: 1, data: Float64Array.from(values) }).data;
  const { data: covariances } = rowProducts(transpose(offsets), { rows: 1, columns: line.length, data: line });
  return dot(covariances, covariances) / dot(line, line) / dot(offsets.data, offsets.data);
}
