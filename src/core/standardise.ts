import { centred, columnMeans, type Matrix } from './matrix.js';

/** A column that varies by less than this share of its mean holds only float32 rounding. */
const CONSTANT = 2e-7;

/** Gives the function that takes each column of `fitted` to mean 0 and variance 1. Constant columns become zeros. */
export function standardiser(fitted: Matrix): (points: Matrix) => Matrix {
  const { columns } = fitted;
  const means = columnMeans(fitted);
  const factors = columnMeans({ ...fitted, data: centred(fitted).data.map((offset) => offset * offset) })
    .map(Math.sqrt)
    .map((deviation, column) => (deviation > CONSTANT * Math.abs(means[column]) ? 1 / deviation : 0));
  return (points) => ({
    ...points,
    data: points.data.map((value, index) => (value - means[index % columns]) * factors[index % columns]),
  });
}
