/**
 * Kernel SHAP's weighted regression (Lundberg and Lee, 2017) on complementary pairs. A pair's difference is fitted by
 * the values of its members minus those of the rest. Each player starts with an equal share of the total, and only
 * shifts that sum to zero are fitted, so efficiency holds exactly.
 */
import { sum } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { addMultiple, dot, rowOf, zeros } from '../core/matrix.js';
import type { Coalition, ShapleyEstimate } from './game.js';
import type { WeightedPair } from './pairs.js';

/** A pair that all but decides its own fit has a residual that says nothing. */
const LEAST_FREEDOM = 1e-6;

/** +1 for a member and −1 for the rest, moved to sum to zero. */
function centredSigns(coalition: Coalition): Float64Array {
  const share = sum(coalition) / coalition.length;
  return new Float64Array(coalition).map((present) => 2 * (present - share));
}

/** Returns nothing if the pairs do not tell every player from the others. */
export function normalEquations(pairs: readonly WeightedPair[]): Cholesky | undefined {
  const players = pairs[0].coalition.length;
  const matrix = zeros(players, players);
  // This fills the one direction that the constraint takes out, and moves no solution.
  matrix.data.fill(1 / players ** 2);
  for (const { coalition, weight } of pairs) {
    const signs = centredSigns(coalition);
    for (let player = 0; player < players; player++) addMultiple(rowOf(matrix, player), weight * signs[player], signs);
  }
  return Cholesky.of(matrix);
}

/** `differences` has the total first, and then one for each pair. */
export function linearEstimate(pairs: readonly WeightedPair[], differences: Float64Array): ShapleyEstimate | undefined {
  const equations = normalEquations(pairs);
  if (!equations) return undefined;
  const players = pairs[0].coalition.length;
  const equalShare = differences[0] / players;
  const targets = pairs.map(
    ({ coalition }, index) => differences[index + 1] - equalShare * (2 * sum(coalition) - players),
  );
  const moments = new Float64Array(players);
  for (const [index, { coalition, weight }] of pairs.entries())
    addMultiple(moments, weight * targets[index], centredSigns(coalition));
  const shifts = equations.solve(moments);

  // A sandwich estimate. Its correction for leverage lies between HC2, which covered too seldom, and HC3, too often.
  const variances = new Float64Array(players);
  for (const [index, { coalition, weight, undrawn }] of pairs.entries()) {
    const signs = centredSigns(coalition);
    const influence = equations.solve(signs).map((entry) => entry * weight);
    const freedom = Math.max(1 - dot(influence, signs), LEAST_FREEDOM);
    const noise = (undrawn * (targets[index] - dot(signs, shifts)) ** 2) / freedom ** 1.5;
    for (let player = 0; player < players; player++) variances[player] += noise * influence[player] ** 2;
  }
  return { values: shifts.map((shift) => shift + equalShare), variances };
}
