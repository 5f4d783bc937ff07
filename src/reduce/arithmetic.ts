/** The heavy steps of a reduction, which a device may take over. */
import { range } from '../core/arrays.js';
import { type Matrix, matrixFromRows, rowOf, rowProducts } from '../core/matrix.js';

export interface Arithmetic {
  /** `left` times the transpose of `right`. */
  rowProducts(left: Matrix, right: Matrix): Promise<Matrix>;
  /** Each row's `top` largest values and then its `bottom` smallest, all in falling order. */
  extremes(points: Matrix, top: number, bottom: number): Promise<Matrix>;
}

export const IN_FLOAT64: Arithmetic = {
  rowProducts: async (left, right) => rowProducts(left, right),
  async extremes(points, top, bottom) {
    const falling = range(points.rows).map((row) => rowOf(points, row).toSorted().reverse());
    return matrixFromRows(
      falling.map((values) => [...values.subarray(0, top), ...values.subarray(values.length - bottom)]),
    );
  },
};
