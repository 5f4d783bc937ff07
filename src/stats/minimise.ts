/** L-BFGS (Liu and Nocedal, 1989) with backtracking, for smooth objectives with one minimum. */
import { addMultiple, dot } from '../core/matrix.js';

/** Returns the value at `point`, and adds the gradient there to `gradient`, which starts as zeros. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

interface Probe {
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

function probe(objective: Objective, point: Float64Array): Probe {
  const gradient = new Float64Array(point.length);
  return { point, value: objective(point, gradient), gradient };
}

/** The two-loop recursion: minus the gradient, times the inverse Hessian that the moves imply. */
function descentDirection(gradient: Float64Array, moves: Move[]): Float64Array {
  const direction = gradient.map((slope) => -slope);
  const shares = moves.toReversed().map(({ step, gradientChange, curvature }) => {
    const share = dot(step, direction) / curvature;
    addMultiple(direction, -share, gradientChange);
    return share;
  });
  const last = moves.at(-1);
  const scale = last
    ? last.curvature / dot(last.gradientChange, last.gradientChange)
    : 1 / Math.sqrt(dot(gradient, gradient));
  const scaled = direction.map((value) => value * scale);
  for (const { step, gradientChange, curvature } of moves) {
    addMultiple(scaled, (shares.pop() as number) - dot(gradientChange, scaled) / curvature, step);
  }
  return scaled;
}

function searchLine(objective: Objective, from: Probe, direction: Float64Array): Probe | undefined {
  const slope = dot(from.gradient, direction);
  for (let length = 1; length > SHORTEST_STEP; length /= 2) {
    const next = probe(
      objective,
      from.point.map((value, index) => value + length * direction[index]),
    );
    if (next.value < from.value + SUFFICIENT_DECREASE * length * slope) return next;
  }
  return undefined;
}

/** Starts from zeros. */
export function minimise(objective: Objective, size: number, tolerance = GRADIENT_TOLERANCE): Float64Array {
  let current = probe(objective, new Float64Array(size));
  const moves: Move[] = [];
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const { point, gradient } = current;
    if (gradient.every((slope) => Math.abs(slope) < tolerance)) break;
    const next = searchLine(objective, current, descentDirection(gradient, moves));
    if (!next) break;
    const step = next.point.map((value, index) => value - point[index]);
    const gradientChange = next.gradient.map((slope, index) => slope - gradient[index]);
    const curvature = dot(step, gradientChange);
    if (curvature > 0) moves.push({ step, gradientChange, curvature });
    if (moves.length > REMEMBERED_MOVES) moves.shift();
    current = next;
  }
  return current.point;
}
