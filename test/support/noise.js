// Clouds with no structure, and clouds with planted structure.
import { mean, range } from '../../dist/core/arrays.js';
import { gaussian } from '../../dist/core/random.js';

export function anisotropic(count, deviations, random) {
  return range(count).map(() => deviations.map((deviation) => deviation * gaussian(random)));
}

/** Variances fall as 1/k, much as a layer's do. */
export function fallingDeviations(width) {
  return range(width).map((axis) => (axis + 1) ** -0.5);
}

export function layerNormed(points) {
  return points.map((point) => {
    const centre = mean(point);
    const deviation = Math.sqrt(mean(point.map((value) => (value - centre) ** 2)));
    return point.map((value) => (value - centre) / deviation);
  });
}

/** Multivariate, with five degrees of freedom. */
export function studentT(points, random) {
  return points.map((point) => {
    const stretch = mean(range(5).map(() => gaussian(random) ** 2)) ** -0.5;
    return point.map((value) => value * stretch);
  });
}

export function withLoop(points, radius, random) {
  return points.map((point) => {
    const angle = 2 * Math.PI * random();
    return point.with(-1, point.at(-1) + radius * Math.cos(angle)).with(-2, point.at(-2) + radius * Math.sin(angle));
  });
}

export function withClusters(points, gap) {
  return points.map((point, row) => point.with(-1, point.at(-1) + gap * (row % 2)));
}
