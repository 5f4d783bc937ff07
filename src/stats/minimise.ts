/** L-BFGS (Liu and Nocedal, 1989) with backtracking, for smooth objectives with one minimum. */
import { addMultiple, dot } from '../core/matrix.js';

/** Returns the value at `point`, and adds the gradient there to `gradient`, which starts as zeros. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

/** Gives a vector times a rough inverse Hessian, as a new vector. */
export type Preconditioner = (vector: Float64Array) => Float64Array;

interface Evaluation {
  point: Float64Array;
  value: number;
  gradient: Float64Array;
}

interface Move {
  step: Float64Array;
  gradientChange: Float64Array;
  curvature: number;
}

const REMEMBERED_MOVES = 8;
const MAX_ITERATIONS = 300;
const GRADIENT_TOLERANCE = 1e-6;
const SUFFICIENT_DECREASE = 1e-4;
const SHORTEST_STEP = 1e-12;

function evaluate(objective: Objective, point: Float64Array): Evaluation {
  const gradient = new Float64Array(point.length);
  return { point, value: objective(point, gradient), gradient };
}

/** Adds a multiple to a copy. `map` would be several times slower on a million weights. */
function moved(from: Float64Array, factor: number, other: Float64Array): Float64Array {
  const result = from.slice();
  addMultiple(result, factor, other);
  return result;
}

/** The two-loop recursion: minus the gradient, times the inverse Hessian that the moves imply. */
function descentDirection(gradient: Float64Array, moves: Move[], precondition?: Preconditioner): Float64Array {
  const direction = moved(new Float64Array(gradient.length), -1, gradient);
  const shares = moves.toReversed().map(({ step, gradientChange, curvature }) => {
    const share = dot(step, direction) / curvature;
    addMultiple(direction, -share, gradientChange);
    return share;
  });
  const last = moves.at(-1);
  // A preconditioner knows how long a first step should be. Without one, its length is 1.
  const firstScale = precondition ? 1 : 1 / Math.sqrt(dot(gradient, gradient));
  const scale = last
    ? last.curvature / dot(last.gradientChange, precondition?.(last.gradientChange) ?? last.gradientChange)
    : firstScale;
  const scaled = precondition?.(direction) ?? direction;
  for (let index = 0; index < scaled.length; index++) scaled[index] *= scale;
  for (const { step, gradientChange, curvature } of moves) {
    addMultiple(scaled, (shares.pop() as number) - dot(gradientChange, scaled) / curvature, step);
  }
  return scaled;
}

function searchLine(objective: Objective, from: Evaluation, direction: Float64Array): Evaluation | undefined {
  const slope = dot(from.gradient, direction);
  for (let length = 1; length > SHORTEST_STEP; length /= 2) {
    const next = evaluate(objective, moved(from.point, length, direction));
    if (next.value < from.value + SUFFICIENT_DECREASE * length * slope) return next;
  }
  return undefined;
}

export function minimise(
  objective: Objective,
  start: Float64Array,
  tolerance = GRADIENT_TOLERANCE,
  precondition?: Preconditioner,
): Float64Array {
  let current = evaluate(objective, start);
  const moves: Move[] = [];
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const { point, gradient } = current;
    if (gradient.every((slope) => Math.abs(slope) < tolerance)) break;
    const next = searchLine(objective, current, descentDirection(gradient, moves, precondition));
    if (!next) break;
    const step = moved(next.point, -1, point);
    const gradientChange = moved(next.gradient, -1, gradient);
    const curvature = dot(step, gradientChange);
    if (curvature > 0) moves.push({ step, gradientChange, curvature });
    if (moves.length > REMEMBERED_MOVES) moves.shift();
    current = next;
  }
  return current.point;
}
