import { centred, columnMeans, type Matrix, zeros } from './matrix.js';

/** A column that varies by less than this share of its mean holds only float32 rounding. */
const CONSTANT = 2e-7;

/** Gives the function that takes each column of `fitted` to mean 0 and variance 1. Constant columns become zeros. */
export function standardiser(fitted: Matrix): (points: Matrix) => Matrix {
  const { columns } = fitted;
  const means = columnMeans(fitted);
  const factors = columnMeans(centred(fitted), 2)
    .map(Math.sqrt)
    .map((deviation, column) => (deviation > CONSTANT * Math.abs(means[column]) ? 1 / deviation : 0));
  return (points) => {
    const result = zeros(points.rows, columns);
    for (let start = 0; start < points.data.length; start += columns) {
      for (let column = 0; column < columns; column++)
        result.data[start + column] = (points.data[start + column] - means[column]) * factors[column];
    }
    return result;
  };
}
