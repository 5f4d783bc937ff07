// Clouds with and without a ring, and the tests of loops on them. The benchmark of loops uses them too.

import { cloudOf, diagramsOf, normalisedMetric } from '../../dist/analysis/cloud.js';
import { withinStrata } from '../../dist/analysis/columns.js';
import { layerLeads } from '../../dist/analysis/loops/layer-leads.js';
import { leadDrawsWanted, testLeads } from '../../dist/analysis/loops/lead.js';
import { drawLeads, leadModelOf } from '../../dist/analysis/loops/lead-null.js';
import { describeRing, testRings } from '../../dist/analysis/loops/ring.js';
import { maximum, mean, positionsByKey, range } from '../../dist/core/arrays.js';
import { matrixFromRows } from '../../dist/core/matrix.js';
import { anisotropic, fallingDeviations } from './noise.js';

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

/** One cloud's leading loop and its test, for each complex. */
export async function leadTests(points, recipe, { draws = 19, seed = 0, complexes = ['rips', 'alpha'] } = {}) {
  const states = matrixFromRows(points);
  const metric = normalisedMetric(await cloudOf(states, recipe));
  const leads = await layerLeads(states, recipe, metric, {
    rips: diagramsOf(metric, 'rips')[1],
    alpha: diagramsOf(metric, 'alpha')[1],
  });
  const outcomes = {};
  for (const complex of complexes) {
    const drawn = [];
    let models;
    for (let draw = 0; draw < leadDrawsWanted([leads[complex]], drawn, draws); draw++) {
      models ??= [await leadModelOf(states, recipe, leads[complex])];
      drawn.push((await drawLeads({ models, complexes: [complex], draw, recipe, seed })).map((own) => own[complex]));
    }
    [outcomes[complex]] = testLeads([leads[complex]], drawn, draws);
  }
  return outcomes;
}

/** The tests of order and ring on layers of centroids. */
export async function ringTests(layers, seed = 0) {
  const described = [];
  for (const [layer, points] of layers.entries()) {
    const rows = range(points.length);
    described.push(
      await describeRing({
        states: matrixFromRows(points),
        members: rows.map((row) => [row]),
        groups: rows,
        layer,
        seed,
      }),
    );
  }
  return testRings(described);
}

/** Tests pure noise, in which the 12 values have seasonal counts, or else share strata mostly with every third value. */
export async function unevenTests(isStratified, random, seed) {
  const places = range(12).flatMap((place) =>
    range(isStratified ? 8 : Math.round(9 + 7 * Math.sin(place / 2))).fill(place),
  );
  const strata = places.map((place, row) => (isStratified ? 8 * (row % 8 === 0 ? 0 : place % 3) + (row % 8) : 0));
  const states = withinStrata(matrixFromRows(anisotropic(places.length, range(256).fill(1), random)), strata);
  const members = [...positionsByKey(places).values()];
  return testRings([await describeRing({ states, members, groups: range(places.length), strata, layer: 0, seed })])[0];
}
