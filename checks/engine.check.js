// The engine beside Ripser and GUDHI on 1,000 seeded clouds, with long columns, ties, thresholds and threads.
import test from 'ava';
import { inBatches, range } from '../dist/core/arrays.js';
import { matrixFromRows } from '../dist/core/matrix.js';
import { packageFile } from '../dist/core/package.js';
import { onThisThread } from '../dist/core/parallel.js';
import { gaussian, seededRandom } from '../dist/core/random.js';
import { persistence } from '../dist/index.js';
import { startWorkerPool } from '../dist/jobs/worker-pool.js';
import { bottleneck } from '../dist/topology/measures/bottleneck.js';
import { meanDistance, metricOfPoints } from '../dist/topology/metric.js';
import { homologyOf } from '../dist/topology/persistence.js';
import { sparseHomology } from '../dist/topology/sparse/homology.js';
import { diagramsByPython } from './python.js';

const CLOUDS = 1000;
/** Past these, the peers take too long on a whole complex. */
const MOST_POINTS = { 1: 800, 2: 70 };

const onCircle = (random, angle = 2 * Math.PI * random()) => [Math.cos(angle), Math.sin(angle)];
const blurred = (point, size, random) => point.map((value) => value + size * gaussian(random));
const drawn = (width, random) => range(width).map(() => gaussian(random));

/** Each gives one point. A loop or a void that lives long has a long column. */
const SHAPES = {
  noise: (random, width) => drawn(width, random),
  circle: (random, width) => blurred([...onCircle(random), ...range(width - 2).fill(0)], 0.06, random),
  sphere(random, width) {
    const point = drawn(Math.min(3, width), random);
    return point.map((value) => value / Math.hypot(...point) + 0.02 * gaussian(random));
  },
  torus(random) {
    const [[x, y], [out, up]] = [onCircle(random), onCircle(random)];
    return blurred([(2 + out) * x, (2 + out) * y, up], 0.01, random);
  },
  clusters: (random, width) => drawn(width, random).map((value) => 0.2 * value + Number(random() < 0.5)),
  'a lattice with duplicates': (random, width) => range(width).map(() => Math.floor(random() * (width > 3 ? 2 : 9))),
  'a rounded circle': (random) => blurred(onCircle(random), 0.05, random).map((value) => Math.round(12 * value)),
};

function caseOf(seed) {
  const random = seededRandom(seed, 'engine');
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const [shape, complex, maxDim] = [pick(Object.keys(SHAPES)), pick(['rips', 'rips', 'alpha']), pick([1, 1, 2])];
  // GUDHI triangulates, and so takes few dimensions.
  const width = pick(complex === 'alpha' ? [2, 3] : [2, 3, 6, 40]);
  const reach = pick([undefined, undefined, 0.2 + 0.4 * random()]);
  const most = MOST_POINTS[maxDim] * (reach && maxDim > 1 ? 3 : 1);
  const count = seed % 16 === 0 ? most : Math.round(8 * (most / 8) ** (random() ** 1.5));
  const points = range(count).map(() => SHAPES[shape](random, width));
  const scale = meanDistance(metricOfPoints(matrixFromRows(points)));
  return {
    ...{ seed, shape, points, scale, settings: { complex, maxDim, threshold: reach && reach * scale } },
    ...{
      isSparse: reach && random() < 0.5,
      hasThreads: random() < 0.5,
      longColumn: pick([undefined, undefined, 5, 100]),
    },
  };
}

test(`${CLOUDS} clouds have Ripser’s or GUDHI’s diagrams`, async (t) => {
  const pool = startWorkerPool(packageFile('dist/topology/kernels.js'), 3);
  t.teardown(pool.close);
  const wrong = [];
  for (const cases of inBatches(range(CLOUDS).map(caseOf), 100)) {
    const expected = await diagramsByPython(t, cases);
    for (const [place, { points, settings, scale, ...own }] of cases.entries()) {
      const [matrix, method] = [matrixFromRows(points), { ...own, run: own.hasThreads ? pool.run : onThisThread }];
      const { diagrams } =
        !own.longColumn && !own.isSparse
          ? persistence(points, { ...settings, threads: own.hasThreads ? 3 : 1 })
          : own.isSparse
            ? sparseHomology(matrix, { ...settings, input: 'points' }, method)
            : homologyOf(metricOfPoints(matrix, method.run), settings, method);
      // Ripser works in float32.
      const tolerance = scale * (settings.complex === 'rips' ? 1e-6 : 1e-8);
      const differs = (bars, dimension) =>
        !(bottleneck(bars, Float64Array.from(expected[place][dimension], Number)).distance <= tolerance);
      if (diagrams.length <= settings.maxDim || diagrams.some(differs)) wrong.push({ ...own, ...settings });
    }
  }
  t.deepEqual(wrong, []);
});
