// How faint a loop each complex finds at equal false alarms, and which reducers keep one. PART=complexes or reducers runs one part.

import { LAYER_HOMOLOGY } from '../dist/analysis/layer.js';
import { dropAfter, longestBars } from '../dist/analysis/loops/lead.js';
import { LEAD_TESTS, TESTS } from '../dist/analysis/tests.js';
import { alignedTable } from '../dist/commands/terminal.js';
import { maximum, range } from '../dist/core/arrays.js';
import { gaussian, seededRandom } from '../dist/core/random.js';
import { COMPLEXES } from '../dist/topology/diagram.js';
import { prepared, recipeOf, tested } from '../test/support/analysis.js';
import { CONTROLS } from '../test/support/controls.js';
import { anyAngles, onCircle, planted } from '../test/support/loops.js';
import { anisotropic } from '../test/support/noise.js';
import { manifold } from './real-controls.js';

const [TRIALS, REDUCER_TRIALS, FIRST_SEED, POINTS] = [100, 10, 30_000, 150];
const STATISTICS = ['ratio', 'lead'].flatMap((statistic) => COMPLEXES.map((complex) => `${complex} ${statistic}`));

/** Gives each statistic's sorted values: the longest loop of the states over the second, and the product's own lead. */
async function scoresOf(name, cloud) {
  const trials = [];
  for (const seed of range(TRIALS).map((trial) => FIRST_SEED + trial)) {
    const { layers } = await prepared({
      layers: [cloud(seededRandom(seed, name))],
      recipe: recipeOf('subspace', 50),
      seed,
    });
    trials.push([
      ...COMPLEXES.map((complex) => dropAfter(longestBars(LAYER_HOMOLOGY[complex](layers[0]).diagrams[1]), 1)),
      ...COMPLEXES.map((complex) => TESTS[LEAD_TESTS[complex]].observe(layers[0]).statistics[0].observed),
    ]);
  }
  return STATISTICS.map((_, own) => trials.map((trial) => trial[own]).sort((a, b) => a - b));
}

const circle = (size, width) => (random) =>
  planted(
    anyAngles(POINTS, random).map((angle) => onCircle(angle)),
    size,
    random,
    width,
  );
const torus = (size) => (random) =>
  planted(
    anyAngles(POINTS, random).map((angle) => [...onCircle(angle), ...onCircle(2 * Math.PI * random())]),
    size,
    random,
  );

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

/** Each threshold is the 95th percentile of the statistic's worst control, first without the open curves, and then among all. */
async function byComplex() {
  const [months, years] = [await manifold('months'), await manifold('years')];
  const made = CONTROLS.filter(({ name }) =>
    /^(Gaussian|Crossed|(Loose c|C|Tight c)lusters|An? .*open curve($| of .* reach))/.test(name),
  );
  const controls = [
    ...made.map(({ name, make }) => [name, (random) => make(random, { count: POINTS }).layers[0]]),
    ['GPT-2’s years', (random) => years(POINTS, random).points],
  ];
  const [rows, limits] = [[['', ...STATISTICS]], []];
  for (const [name, cloud] of controls) {
    limits.push((await scoresOf(name, cloud)).map((own) => own[Math.round(0.95 * TRIALS) - 1]));
    rows.push([name, ...limits.at(-1).map((limit) => limit.toFixed(2))]);
  }
  const loops = [
    ...[1.25, 1.5, 1.75, 2, 2.5].map((size) => [`A circle in noise of ${size}`, circle(size)]),
    ...[0.5, 1, 1.5].map((size) => [`A torus in noise of ${size}`, torus(size)]),
    ...[50, 100].map((count) => [`${count} of Mistral’s months`, (random) => months(count, random).points]),
  ];
  for (const [name, cloud] of loops) {
    const found = (values, own, among) =>
      values.filter((value) => value > maximum(among.map((limit) => limit[own]))).length;
    const scores = await scoresOf(name, cloud);
    rows.push([
      name,
      ...scores.map((values, own) =>
        [limits.filter((_, at) => !/curve|years/.test(controls[at][0])), limits]
          .map((among) => found(values, own, among))
          .join(', '),
      ),
    ]);
  }
  console.log(alignedTable(rows));
}

async function power(name, cloud, recipe) {
  let found = 0;
  for (const seed of range(REDUCER_TRIALS)) {
    const design = { layers: [cloud(seededRandom(seed, 'power'))], recipe, seed, alphaDraws: 0 };
    found += Number((await tested(design, ['leadingLoop']))[0].tests.leadingLoop.significant);
  }
  console.log(`${name}: ${found} of ${REDUCER_TRIALS}`);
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
    await power(`${name}, a circle in noise of 0.75`, circle(0.75, 768), recipe);
    await power(`${name}, 150 months in noise of 0.2`, widened(sampleOf, POINTS, 0.2), recipe);
  }
}

const PARTS = {
  complexes: byComplex,
  reducers: byReducer,
};
for (const [name, run] of Object.entries(PARTS)) if ((process.env.PART ?? name) === name) await run();
