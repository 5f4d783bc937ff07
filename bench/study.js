// How weak a loop each complex still finds, and which reducers keep it. PART=complexes or reducers runs one part.

import { LEAD_TESTS } from '../dist/analysis/tests.js';
import { mean, range } from '../dist/core/arrays.js';
import { gaussian, seededRandom } from '../dist/core/random.js';
import { recipeOf, tested } from '../test/support/analysis.js';
import { blurred, circleAt, offCentre } from '../test/support/loops.js';
import { anisotropic } from '../test/support/noise.js';
import { manifold } from './real-controls.js';

const [POWER_TRIALS, WIDTH] = [10, 256];

/** Prints the share of trials that find the loop, and the mean ratio's logarithm as a ratio. */
async function power(name, cloud, recipe, complexes) {
  const trials = [];
  for (const seed of range(POWER_TRIALS))
    trials.push(
      ...(await tested({ layers: [cloud(seededRandom(seed, 'power'))], recipe, seed }, Object.values(LEAD_TESTS))),
    );
  const cells = complexes.map((complex) => {
    const found = trials.filter((own) => own.tests[LEAD_TESTS[complex]].significant).length;
    return `${complex} ${found} (ratio ${Math.exp(mean(trials.map((own) => Math.log(own.leads[complex].ratio)))).toFixed(1)})`;
  });
  console.log(`${name}, of ${POWER_TRIALS}: ${cells.join(', ')}`);
}

/** A circle of radius 1 among 150 points, in noise whose own radius is `size`. */
function planted(size, width) {
  return (random) => {
    const angles = range(150).map(() => 2 * Math.PI * random());
    const radius = Math.sqrt(mean(range(width).map((axis) => width / (axis + 1))));
    return offCentre(blurred(circleAt(angles, 1, random, width), size / radius, random), random);
  };
}

/** The months' ring in a random subspace of BERT's width, with even noise of this share of each state's length. */
function widened(sampleOf, count, size) {
  return (random) => {
    const { points } = sampleOf(count, random);
    const frame = anisotropic(768, range(points[0].length).fill(768 ** -0.5), random);
    return points.map((point) => {
      const spread = (size * Math.hypot(...point)) / Math.sqrt(768);
      return frame.map((row) =>
        row.reduce((total, value, axis) => total + value * point[axis], spread * gaussian(random)),
      );
    });
  };
}

async function byComplex() {
  const [recipe, both, sampleOf] = [recipeOf('subspace', 50), ['rips', 'alpha'], await manifold('months')];
  for (const size of [0.2, 0.35, 0.5, 0.75, 1, 1.25])
    await power(`A circle in noise of ${size}`, planted(size, WIDTH), recipe, both);
  for (const count of [50, 100, 300])
    await power(`${count} months`, (random) => sampleOf(count, random).points, recipe, both);
}

async function byReducer() {
  const sampleOf = await manifold('months');
  const recipes = {
    none: recipeOf('none', 768),
    subspace: recipeOf('subspace', 50),
    pca: recipeOf('pca', 50),
    'random projection': recipeOf('subspace', 50, 0),
    'top-bottom': recipeOf('top-bottom', 50),
  };
  for (const [name, recipe] of Object.entries(recipes)) {
    for (const size of [0.5, 0.75])
      await power(`${name}, a circle in noise of ${size}`, planted(size, 768), recipe, ['rips']);
    await power(`${name}, 150 months in noise of 0.2`, widened(sampleOf, 150, 0.2), recipe, ['rips']);
  }
}

const PARTS = {
  complexes: byComplex,
  reducers: byReducer,
};
for (const [name, run] of Object.entries(PARTS)) if ((process.env.PART ?? name) === name) await run();
