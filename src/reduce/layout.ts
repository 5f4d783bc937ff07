/** Projects a cloud on its first two principal components, for display. */
import { centred, dot, type Matrix, rowOf, transpose, zeros } from '../core/matrix.js';
import { IN_FLOAT64 } from './arithmetic.js';
import { principalBasis, project } from './bases.js';
import { isOnePoint } from './reduce.js';

export interface Layout {
  /** [points, 2] */
  positions: Matrix;
  /** Each axis's share of the cloud's variance. */
  varianceShares: [number, number];
}

export async function principalLayout(points: Matrix): Promise<Layout> {
  if (isOnePoint(points)) return { positions: zeros(points.rows, 2), varianceShares: [0, 0] };
  const offsets = centred(points);
  const positions = await project(offsets, await principalBasis(offsets, 2, IN_FLOAT64), 2, IN_FLOAT64);
  const axes = transpose(positions);
  const share = (axis: number): number => dot(rowOf(axes, axis), rowOf(axes, axis)) / dot(offsets.data, offsets.data);
  return { positions, varianceShares: [share(0), share(1)] };
}
