// Clouds with no structure, clouds with planted structure, and the analysis of either. The calibration bench uses them too.
import { compareClasses } from '../../dist/analysis/class-tests.js';
import {
  cloudOf,
  clusterGap,
  clusterMerges,
  diagramsOf,
  longestBar,
  normalisedMetric,
} from '../../dist/analysis/cloud.js';
import { designOf } from '../../dist/analysis/design.js';
import { drawsDue, testLayers } from '../../dist/analysis/draws/families.js';
import { drawNull, modelLayer, nullStatistics } from '../../dist/analysis/null-model.js';
import { probeLayer, withProbes } from '../../dist/analysis/probes.js';
import { mean, range } from '../../dist/core/arrays.js';
import { matrixFromRows } from '../../dist/core/matrix.js';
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

export function recipeOf(method, dims, iterations = 2) {
  return { reduction: { method, dims, iterations, seed: 0 }, metric: 'euclidean' };
}

/** Each layer's tests against the null. */
export async function nullTests(layers, recipe, { draws = 19, alphaDraws = 19, seed = 0 } = {}) {
  const states = layers.map(matrixFromRows);
  const models = await Promise.all(states.map((own) => modelLayer({ states: own, recipe })));
  const statistics = [];
  for (const own of states) {
    const metric = normalisedMetric(await cloudOf(own, recipe));
    const [ripsLongest, alphaLongest] = ['rips', 'alpha'].map((complex) => longestBar(diagramsOf(metric, complex)[1]));
    statistics.push(nullStatistics({ ripsLongest, alphaLongest, clusterGap: clusterGap(clusterMerges(metric)) }));
  }
  const plan = { draws, alphaDraws };
  for (let draw = 0; drawsDue(statistics, plan).length > 0; draw++) {
    const tests = drawsDue(statistics, plan).flatMap((due) => due.tests);
    for (const [layer, own] of (await drawNull({ models, draw, recipe, seed, tests })).entries())
      for (const name of tests) statistics[layer][name].drawn.push(own[name]);
  }
  return testLayers(statistics, plan);
}

/** Each layer's tests between the classes. */
export async function classTests(
  layers,
  labels,
  groups,
  recipe,
  { permutations = 19, alphaClasses = false, seed = 0 } = {},
) {
  const design = designOf(labels.map(String), groups, seed);
  const described = [];
  for (const points of layers) {
    const { statistics } = await compareClasses(matrixFromRows(points), design, recipe, {
      permutations,
      alphaClasses,
      seed,
    });
    described.push(statistics);
  }
  return testLayers(described, { permutations });
}

/** The analysis of these layers, with nothing but their probes, and each layer's hits. */
export function probed(layers, labels, groups, { permutations = 99, seed = 0, lengths } = {}) {
  const design = designOf(labels.map(String), groups, seed);
  const settings = { permutations, seed };
  const probes = layers.map((points) => probeLayer({ states: matrixFromRows(points), design, settings }));
  const empty = layers.map((_, layer) => ({ layer: String(layer).padStart(2, '0'), measures: {}, tests: {} }));
  const analysis = { rows: range(labels.length), duplicates: [], classes: design.classes, layers: empty };
  return { ...withProbes(analysis, probes, { design, lengths, seed }), hits: probes.map(({ hits }) => hits) };
}
