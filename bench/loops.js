// How often the tests of loops and rings fire where there is none, and how weak a loop they still find.
// `node bench/loops.js [RUN]` takes real spectra from a run of the abstracts, which it extracts if none is named.
// PART=noise, controls, rings, regression, manifolds, complexes or reducers runs one part.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withinStrata } from '../dist/analysis/columns.js';
import { groupsWithin } from '../dist/analysis/design.js';
import { valueDesign } from '../dist/analysis/facts.js';
import { probeLayer } from '../dist/analysis/probes.js';
import { inBatches, mean, range } from '../dist/core/arrays.js';
import { columnMeans, matrixFromRows } from '../dist/core/matrix.js';
import { gaussian, seededRandom, shuffled } from '../dist/core/random.js';
import { extract, openRun } from '../dist/index.js';
import { readNpy } from '../dist/io/npy.js';
import { testFamily } from '../dist/stats/significance.js';
import * as clouds from '../test/support/loops.js';
import { anisotropic, recipeOf } from '../test/support/noise.js';
import { noisesOf } from './noises.js';
import { dataFile, scratch, share } from './support.js';

const { blurred, circleAt, clustered, crossed, goesRound, leadTests, noise, offCentre, openCurve, plus, ringTests } =
  clouds;
const [TRIALS, RING_TRIALS, POWER_TRIALS] = [300, 500, 10];
const [POINTS, WIDTH, DIMS] = [96, 256, 20];
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

async function flags(points, seed, method = 'subspace') {
  const { rips, alpha } = await leadTests(points, recipeOf(method, DIMS), { seed });
  return { Rips: rips.test.significant, Alpha: alpha.test.significant };
}

async function onNoise() {
  const texts = dataFile('texts/abstracts.csv');
  const run = await openRun(process.argv[2] ?? (await extract({ texts, sample: 300, out: join(scratch, 'run') })).run);
  for (const [name, cloud] of Object.entries(await noisesOf(run, 80, WIDTH)))
    await share(`Leading loops: ${name}`, TRIALS, (random, seed) => flags(cloud(random), seed), 0.07);
  const centre = columnMeans(await run.states('12'));
  const moved = (random) => noise(80, random).map((point) => plus(point, 1, centre));
  await share('Leading loops: top-bottom', TRIALS, (random, seed) => flags(moved(random), seed, 'top-bottom'), 0.07);
}

async function onControls() {
  const someClusters = (random) => clustered(POINTS, 8 + Math.floor(5 * random()), random);
  const controls = {
    'Crossed, 8 by 12': (random) => blurred(crossed(8, 12, random), 0.2, random),
    '8 to 12 clusters': (random) => blurred(someClusters(random), 0.3, random),
    '8 to 12 tight clusters': (random) => blurred(someClusters(random), 0.02, random),
    'Open curves of short reach': (random) => blurred(openCurve(POINTS, POINTS / 12, random), 0.2, random),
    'Open curves of middle reach': (random) => blurred(openCurve(POINTS, POINTS / 6, random), 0.1, random),
    'Noisier open curves': (random) => blurred(openCurve(POINTS, POINTS / 8, random), 0.4, random),
    'Open curves of long reach': (random) => blurred(openCurve(POINTS, POINTS / 4, random), 0.2, random),
  };
  for (const [name, cloud] of Object.entries(controls))
    await share(
      `Leading loops: ${name}`,
      TRIALS,
      (random, seed) => flags(offCentre(cloud(random), random), seed),
      0.07,
    );
  const flat = (random) => anisotropic(POINTS, [1, 1, 0.05, 0.05], random);
  await share('Leading loops: Flat noise around the origin', TRIALS, (random, seed) => flags(flat(random), seed), 0.07);
}

async function onRings() {
  for (const isStratified of [false, true]) {
    const trial = async (random, seed) => ({
      order: (await clouds.unevenTests(isStratified, random, seed)).order.significant,
    });
    await share(`Noise with uneven ${isStratified ? 'strata' : 'counts'}`, TRIALS, trial, 0.07);
  }
  for (const count of [7, 12, 24]) {
    const outcomes =
      (cloud, ...names) =>
      async (random, seed) => {
        const [tests] = await ringTests([cloud(random)], seed);
        return Object.fromEntries(names.map((name) => [name, tests[name].significant]));
      };
    await share(
      `${count} unordered values`,
      RING_TRIALS,
      outcomes((random) => noise(count, random), 'order', 'ring'),
      0.07,
    );
    for (const [name, reach] of Object.entries({ short: 1, long: count / 3 })) {
      const curve = (random) => blurred(openCurve(count, reach, random), 0.2, random);
      await share(`${count} values on an open curve of ${name} reach`, RING_TRIALS, outcomes(curve, 'ring'), 0.08);
    }
    const ring = (random) =>
      blurred(
        circleAt(
          range(count).map((place) => (2 * Math.PI * place) / count),
          2,
          random,
        ),
        0.5,
        random,
      );
    await share(`${count} values on a circle`, 40, outcomes(ring, 'ring'), 1, 0.9);
  }
}

/** A numeric label that is only noise, with and without the means of small strata taken out. */
async function onRegression() {
  for (const size of [POINTS, 24, 2]) {
    const trial = (random, seed) => {
      const strata = range(POINTS).map((row) => Math.floor(row / size));
      // Like many real amounts, the label is skewed, and differs between strata.
      const values = strata.map((stratum) => Math.exp(gaussian(random)) + (stratum % 3));
      const layout = { columns: new Map(), groups: groupsWithin(range(POINTS), strata), strata, seed };
      const design = valueDesign({ kind: 'numbers', rows: range(POINTS), values }, layout);
      const states = withinStrata(matrixFromRows(noise(POINTS, random, 64)), strata);
      return {
        claimed: testFamily([probeLayer({ states, design, settings: { permutations: 19, seed } })])[0].significant,
      };
    };
    await share(`A numeric label in strata of ${size}`, RING_TRIALS, trial, 0.07);
  }
}

async function manifold(name) {
  const { shape, data } = await readNpy(dataFile(`manifolds/${name}.npy`), 2);
  const labels = readFileSync(dataFile(`manifolds/${name}.csv`), 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1);
  const points = [...inBatches(data, shape[1])];
  return (count, random) => {
    const rows = shuffled(range(points.length), random).slice(0, count);
    return {
      points: rows.map((row) => points[row]),
      places: rows.map((row) => MONTHS.indexOf(labels[row].slice(0, 3))),
    };
  };
}

async function onManifolds() {
  for (const [name, most, least] of [
    ['months', 1, 0.9],
    ['years', 0],
  ]) {
    const sampleOf = await manifold(name);
    const trial = async (random, seed) => {
      const { points, places } = sampleOf(300, random);
      const { lead, test } = (
        await leadTests(points, recipeOf('subspace', 50), { seed, draws: 99, complexes: ['rips'] })
      ).rips;
      return {
        found: test.significant,
        ...(least && { 'in calendar order': test.significant && goesRound(lead.angles, places) }),
      };
    };
    await share(`300 of the ${name}`, 10, trial, most, least);
  }
}

/** Prints the share of trials that find the loop, and the mean ratio's logarithm as a ratio. */
async function power(name, cloud, recipe, complexes) {
  const trials = [];
  for (const seed of range(POWER_TRIALS))
    trials.push(await leadTests(cloud(seededRandom(seed, 'power')), recipe, { seed, complexes }));
  const cells = complexes.map((complex) => {
    const found = trials.filter((own) => own[complex].test.significant).length;
    return `${complex} ${found} (ratio ${Math.exp(mean(trials.map((own) => Math.log(own[complex].lead.ratio)))).toFixed(1)})`;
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
  noise: onNoise,
  controls: onControls,
  rings: onRings,
  regression: onRegression,
  manifolds: onManifolds,
  complexes: byComplex,
  reducers: byReducer,
};
for (const [name, run] of Object.entries(PARTS)) if ((process.env.PART ?? name) === name) await run();
