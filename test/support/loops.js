// Clouds with and without a ring.

import { maximum, mean, range } from '../../dist/core/arrays.js';
import { orthonormalise } from '../../dist/core/factors.js';
import { matrixFromRows, rowProducts, transpose } from '../../dist/core/matrix.js';
import { anisotropic, fallingDeviations } from './noise.js';
import { rowsOf } from './numbers.js';

export const noise = (count, random, width = 256) => anisotropic(count, fallingDeviations(width), random);
export const plus = (point, factor, other) => point.map((value, axis) => value + factor * other[axis]);

/** Real states lie far from the origin. */
export function offCentre(points, random) {
  const [centre] = noise(1, random, points[0].length);
  return points.map((point) => plus(point, 3, centre));
}

export function blurred(points, size, random) {
  const errors = noise(points.length, random, points[0].length);
  return points.map((point, row) => plus(point, size, errors[row]));
}

export function crossed(templates, items, random, width) {
  const [first, second] = [noise(templates, random, width), noise(items, random, width)];
  return first.flatMap((template) => second.map((item) => plus(template, 1, item)));
}

export function clustered(count, clusters, random, width) {
  const centres = noise(clusters, random, width);
  return range(count).map((row) => centres[row % clusters]);
}

/** A Gaussian process along a line, whose points `reach` apart correlate by 1/√e. */
export function openCurve(count, reach, random, width) {
  const step = reach / 2;
  const knots = noise(Math.ceil(count / step) + 10, random, width);
  return range(count).map((place) => {
    const weights = knots.map((_, knot) => Math.exp(-(((place - (knot - 5) * step) / reach) ** 2)));
    const length = Math.hypot(...weights);
    return knots[0].map(
      (_, axis) => weights.reduce((total, weight, knot) => total + weight * knots[knot][axis], 0) / length,
    );
  });
}

/** A circle in a random plane. */
export function circleAt(angles, radius, random, width = 256) {
  const [first, other] = anisotropic(2, range(width).fill(1), random);
  const unit = (vector) => plus(vector, 1 / Math.hypot(...vector) - 1, vector);
  const across = unit(first);
  const up = unit(plus(other, -across.reduce((total, value, axis) => total + value * other[axis], 0), across));
  return angles.map((angle) =>
    across.map((value, axis) => radius * (value * Math.cos(angle) + up[axis] * Math.sin(angle))),
  );
}

/** Sets a shape's points in 256 dimensions, in noise of falling variances whose own radius is `size`. */
export function planted(shape, size, random, width = 256) {
  const frame = orthonormalise(matrixFromRows(anisotropic(shape[0].length, range(width).fill(1), random)));
  const points = rowsOf(rowProducts(matrixFromRows(shape), transpose(frame)));
  return offCentre(blurred(points, size / Math.hypot(...fallingDeviations(width)), random), random);
}

export const onCircle = (angle, radius = 1) => [radius * Math.cos(angle), radius * Math.sin(angle)];
export const anyAngles = (count, random) => range(count).map(() => 2 * Math.PI * random());

/** Gives each point a vector of its own in 768 dimensions, of about the length that `lengthAt` says. */
export function withOwnVectors(shape, lengthAt, random) {
  const own = anisotropic(shape.length, range(768).fill(768 ** -0.5), random);
  return own.map((vector, row) => vector.map((value, axis) => lengthAt(row) * value + (shape[row][axis] ?? 0)));
}

/** The largest difference between two lists of angles, after the best rotation and reflection. */
export function angleError(angles, expected) {
  const errors = [1, -1].map((sense) => {
    const gaps = angles.map((angle, row) => sense * angle - expected[row]);
    const turn = Math.atan2(mean(gaps.map(Math.sin)), mean(gaps.map(Math.cos)));
    return maximum(gaps.map((gap) => Math.acos(Math.cos(gap - turn))));
  });
  return Math.min(...errors);
}

/** Tells whether the mean angles of the places 0, 1 and so on go once round in that order, either way. */
export function goesRound(angles, places) {
  const means = range(maximum(places) + 1).map((place) => {
    const own = angles.filter((_, row) => places[row] === place);
    return Math.atan2(mean(own.map(Math.sin)), mean(own.map(Math.cos)));
  });
  const steps = means.map((angle, place) => (means[(place + 1) % means.length] - angle + 4 * Math.PI) % (2 * Math.PI));
  return [1, means.length - 1].includes(Math.round((mean(steps) * means.length) / (2 * Math.PI)));
}

export const evenAngles = (count) => range(count).map((place) => (2 * Math.PI * place) / count);

/** Each point of the layers is one value of a cycle. */
export function asCycle(...layers) {
  const { length } = layers[0];
  return { layers, columns: { place: range(length) }, cycleColumn: 'place', period: length };
}

/** Pure noise, in which the 12 values have seasonal counts, or else share strata mostly with every third value. */
export function unevenCycle(isStratified, random) {
  const place = range(12).flatMap((own) => range(isStratified ? 8 : Math.round(9 + 7 * Math.sin(own / 2))).fill(own));
  const stratum = place.map((own, row) => 8 * (row % 8 === 0 ? 0 : own % 3) + (row % 8));
  return {
    layers: [anisotropic(place.length, range(256).fill(1), random)],
    columns: { place, stratum },
    ...{ cycleColumn: 'place', period: 12, within: isStratified ? 'stratum' : undefined },
  };
}
