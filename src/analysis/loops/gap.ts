/**
 * Measures the widest gap of a cycle, in steps. The values are put one step apart on a circle, but for one gap of free
 * width, and their squared distances are fitted as harmonics of the angle between them.
 */
import { maximum, range, sum } from '../../core/arrays.js';
import { Cholesky } from '../../core/cholesky.js';
import { orthonormalise } from '../../core/factors.js';
import { addMultiple, dot, identity, type Matrix, matrixFromRows, rowOf, rowProducts } from '../../core/matrix.js';
import type { Interval } from '../../stats/intervals.js';
import { LEVEL } from '../../stats/significance.js';
import { criticalT } from '../../stats/student.js';
import { widestRingGap } from '../limits.js';
import { distancesInOrder, ofLags, ofPairs, pairsOf, withoutOddities } from './cycle-pairs.js';

export interface Gap {
  /** The gap runs from this value to the next. */
  start: number;
  steps: number;
  interval: Interval;
  /** Student's t for a gap that is under a ring's widest. It is negative for one that is over. */
  narrowness: number;
  freedom: number;
  /** The ring's short axis over its long one. */
  roundness: number;
  /** How far each value lies ahead of its place, up to a factor. */
  shifts: Float64Array;
}

/** Each width that is first tried is this many times the one before. Each round of refinement then halves a step. */
const WIDTH_STEP = 1.1;
const REFINEMENTS = 10;
/** A shape is the first 1, 2 or 3 harmonics with weights that fall, since a second harmonic alone could pose as the ring. */
const SHAPES = [1, 2, 3];
/** Least squares with no negative weight is the best fit by some of the shapes. */
const SUBSETS = [[0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]];
/** Two terms of either sign follow the shapes. They flatten the circle into an ellipse, which would otherwise pass for a gap. */
const FLATTENINGS = [3, 4];
const OVAL_LEVEL = 0.01;

/** A gap is a steady stretch. On simulated rings of 7 to 24 values, noise disturbs that up to this many times as much as other moves. */
const OF_STRETCH = 1.4;

function shapeAt(harmonics: number, angle: number): number {
  return sum(range(harmonics).map((below) => (1 - Math.cos((below + 1) * angle)) / (below + 1)));
}

function slopeAt(harmonics: number, angle: number): number {
  return sum(range(harmonics).map((below) => Math.sin((below + 1) * angle)));
}

function angleOfStep(count: number, width: number): number {
  return (2 * Math.PI) / (count - 1 + width);
}

interface Fit {
  width: number;
  /** The order starts at this value. */
  first: number;
  weights: number[];
  explained: number;
}

function termsFor(count: number, width: number): Float64Array[] {
  const step = angleOfStep(count, width);
  return [
    ...SHAPES.map((harmonics) => ofLags(count, (lag) => shapeAt(harmonics, lag * step))),
    ...[Math.cos, Math.sin].map((wave) =>
      ofPairs(count, (first, second) => (1 - Math.cos((second - first) * step)) * wave((first + second) * step)),
    ),
  ].map((values) => withoutOddities(count, values));
}

/** `starts` has the squared distances for each value that the order may start at. */
function bestFitOf(starts: Matrix, width: number, isOval: boolean): Fit {
  const terms = termsFor(starts.rows, width);
  const products = rowProducts(starts, matrixFromRows(terms));
  let best: Fit = { width, first: 0, weights: terms.map(() => 0), explained: 0 };
  for (const shapes of SUBSETS) {
    const subset = isOval ? [...shapes, ...FLATTENINGS] : shapes;
    const chosen = matrixFromRows(subset.map((term) => terms[term]));
    const whitened = Cholesky.of(rowProducts(chosen, chosen), 1e-12)?.whitenRows(identity(subset.length));
    if (!whitened) continue;
    const inverse = rowProducts(whitened, whitened);
    for (let first = 0; first < starts.rows; first++) {
      const along = Float64Array.from(subset, (term) => rowOf(products, first)[term]);
      const own = along.map((_, place) => dot(rowOf(inverse, place), along));
      const explained = dot(own, along);
      if (explained > best.explained && shapes.every((_, place) => own[place] >= 0))
        best = { width, first, weights: terms.map((_, term) => own[subset.indexOf(term)] ?? 0), explained };
    }
  }
  return best;
}

function roundnessOf({ weights }: Fit): number {
  const [size, flattening] = [sum(weights.slice(0, SHAPES.length)), Math.hypot(...weights.slice(SHAPES.length))];
  return Math.sqrt(Math.max(0, size - flattening) / (size + flattening)) || 0;
}

/**
 * A wider gap only moves the values round the circle. So its error is judged by the misfit that such moves could mend,
 * which has a degree of freedom for each value, and not one for each pair.
 */
function unevennessOf(starts: Matrix, { width, first, weights }: Fit): { misfit: number; shifts: Float64Array } {
  const [count, residuals] = [starts.rows, rowOf(starts, first).slice()];
  for (const [term, values] of termsFor(count, width).entries()) addMultiple(residuals, -weights[term], values);
  const step = angleOfStep(count, width);
  const slopes = ofLags(count, (lag) => sum(SHAPES.map((own, shape) => weights[shape] * slopeAt(own, lag * step))));
  const pairs = pairsOf(count);
  const moves = range(count).map((value) => {
    const place = (value - first + count) % count;
    return withoutOddities(
      count,
      slopes.map((slope, pair) => slope * (Number(pairs[pair][1] === place) - Number(pairs[pair][0] === place))),
    );
  });
  const basis = orthonormalise(matrixFromRows(moves.slice(1)));
  return {
    misfit: sum(range(basis.rows).map((own) => dot(rowOf(basis, own), residuals) ** 2)),
    shifts: Float64Array.from(moves, (move) => dot(move, residuals)),
  };
}

/** The interval is a profile over the width, wherever the gap lies. A gap of half the way round, or more, counts as that. */
function profileOf(starts: Matrix, isOval: boolean): { gap: Gap; explained: number; variance: number } {
  const count = starts.rows;
  const bound = widestRingGap(count);
  const fitAt = (width: number): Fit => bestFitOf(starts, Math.max(1, Math.min(count, width)), isOval);
  const steps = Math.ceil(Math.log(count) / Math.log(WIDTH_STEP));
  // Where no shape fits, the widest gap is the best, and nothing bounds it.
  const fits = [...range(steps + 1).map((step) => WIDTH_STEP ** (steps - step)), bound].map(fitAt);
  const bestSoFar = (): Fit => fits.reduce((a, b) => (b.explained > a.explained ? b : a));
  for (let round = 1; round <= REFINEMENTS; round++) {
    const { width } = bestSoFar();
    fits.push(...[-1, 1].map((side) => fitAt(width * WIDTH_STEP ** (side / 2 ** round))));
  }
  const best = bestSoFar();
  const [{ misfit, shifts }, freedom] = [unevennessOf(starts, best), count - 2];
  const variance = Math.max((OF_STRETCH * misfit) / freedom, 1e-9 * best.explained);
  const distanceOf = ({ explained }: Fit): number => Math.sqrt(Math.max(0, best.explained - explained) / variance) || 0;
  const critical = criticalT(freedom, LEVEL);
  const likely = fits.filter((fit) => distanceOf(fit) <= critical).map(({ width }) => width);
  const endBeyond = (start: number, side: number): number => {
    let end = start;
    for (let round = 1; round <= REFINEMENTS; round++) {
      const fit = fitAt(end * WIDTH_STEP ** (side / 2 ** round));
      if (distanceOf(fit) <= critical) end = fit.width;
    }
    return end;
  };
  // In an even ring, any of the links may be the widest by chance.
  const mayBeEven = distanceOf(fitAt(1)) <= criticalT(freedom, (2 * LEVEL) / count);
  const gap: Gap = {
    start: (best.first + count - 1) % count,
    steps: best.width,
    interval: [mayBeEven ? 1 : endBeyond(Math.min(...likely), -1), endBeyond(maximum(likely), 1)],
    narrowness:
      Math.min(...fits.filter(({ width }) => width >= bound).map(distanceOf)) -
      Math.min(...fits.filter(({ width }) => width <= bound).map(distanceOf)),
    freedom,
    roundness: roundnessOf(best),
    shifts,
  };
  return { gap, explained: best.explained, variance };
}

/** Takes the squared distances between the centroids. Flattening and a gap look much alike, so a circle is kept unless an ellipse is shown to fit better. */
export function gapOf(squared: Matrix): Gap {
  const count = squared.rows;
  const starts = matrixFromRows(
    range(count).map((first) => {
      const order = range(count).map((place) => (first + place) % count);
      return withoutOddities(count, distancesInOrder(squared, order));
    }),
  );
  const [round, oval] = [profileOf(starts, false), profileOf(starts, true)];
  // This is the tail of Fisher's F with two degrees of freedom above.
  const freedom = count - 2 - FLATTENINGS.length;
  const chance = (1 + (oval.explained - round.explained) / oval.variance / freedom) ** (-freedom / 2);
  return chance < OVAL_LEVEL ? oval.gap : round.gap;
}
