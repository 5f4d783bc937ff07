// How often the tests call noise significant, and whether they find what is planted. `node bench/calibration.js [RUN]`
// takes real spectra from a run of the abstracts, which it extracts if none is named. PART=null or classes runs one half.
import { join } from 'node:path';
import { EigenvalueDecomposition } from 'ml-matrix';
import { differsInShape } from '../dist/analysis/results.js';
import { range } from '../dist/core/arrays.js';
import { centred, columnMeans, rowProducts } from '../dist/core/matrix.js';
import { seededRandom, shuffled } from '../dist/core/random.js';
import { extract, openRun } from '../dist/index.js';
import {
  anisotropic,
  classTests,
  fallingDeviations,
  layerNormed,
  nullTests,
  recipeOf,
  studentT,
  withClusters,
  withLoop,
} from '../test/support/noise.js';
import { rowsOf } from '../test/support/numbers.js';
import { dataFile, scratch, target } from './support.js';

const [CLOUDS, PLANTED, POINTS, WIDTH, DIMS] = [200, 40, 80, 256, 20];
const MOST_FLAGGED = 0.08;
const path =
  process.argv[2] ??
  (await extract({ texts: dataFile('texts/abstracts.csv'), sample: 300, out: join(scratch, 'run') })).run;
const run = await openRun(path);
const REAL_LAYERS = ['01', '04', '08', '12'];
const gaussianNoise = (random) => anisotropic(POINTS, fallingDeviations(WIDTH), random);

/** `trial` gives named yes-or-no outcomes. Each one's share of yeses is held to the bounds. */
async function share(name, trials, trial, most, least) {
  const outcomes = [];
  for (const seed of range(trials)) outcomes.push(await trial(seededRandom(seed, name), seed));
  for (const part of Object.keys(outcomes[0]))
    target(`${name}, ${part}`, outcomes.filter((outcome) => outcome[part]).length / trials, most, least);
}

function spectrumOf(states) {
  const offsets = centred(states);
  const { realEigenvalues } = new EigenvalueDecomposition(rowsOf(rowProducts(offsets, offsets)), {
    assumeSymmetric: true,
  });
  return realEigenvalues
    .sort((a, b) => b - a)
    .slice(0, WIDTH)
    .map((value) => Math.sqrt(value / states.rows));
}

async function calibrateNull() {
  const against = async (points, seed, method = 'subspace') => {
    const [{ ripsLoop, alphaLoop, clusters }] = await nullTests([points], recipeOf(method, DIMS), { seed });
    return { Rips: ripsLoop.significant, Alpha: alphaLoop.significant, clusters: clusters.significant };
  };
  const noises = {
    'Anisotropic Gaussian': gaussianNoise,
    'After layer norm': (random) => layerNormed(gaussianNoise(random)),
    'Student-t': (random) => studentT(gaussianNoise(random), random),
    // Like two texts on one subject.
    'Gaussian in close pairs': (random) => {
      const [centres, offsets] = [gaussianNoise(random), gaussianNoise(random)];
      return offsets.map((offset, row) => offset.map((value, axis) => centres[row >> 1][axis] + 0.7 * value));
    },
  };
  for (const layer of REAL_LAYERS) {
    const deviations = spectrumOf(await run.states(layer));
    noises[`Spectrum of layer ${layer}`] = (random) => anisotropic(POINTS, deviations, random);
  }
  for (const [name, noise] of Object.entries(noises))
    await share(name, CLOUDS, (random, seed) => against(noise(random), seed), MOST_FLAGGED);

  const centre = columnMeans(await run.states('12'));
  const moved = (random) => gaussianNoise(random).map((point) => point.map((value, axis) => value + centre[axis]));
  await share('top-bottom', CLOUDS, (random, seed) => against(moved(random), seed, 'top-bottom'), MOST_FLAGGED);

  const found = async (points, seed, ...parts) =>
    Object.fromEntries(Object.entries(await against(points, seed)).filter(([part]) => parts.includes(part)));
  // The noise's own radius is 2.5.
  for (const radius of [2, 3, 5, 20]) {
    const trial = (random, seed) => found(withLoop(gaussianNoise(random), radius, random), seed, 'Rips', 'Alpha');
    await share(`Planted loop of radius ${radius}`, PLANTED, trial, 1, 0.9);
  }
  await share(
    'Planted clusters',
    PLANTED,
    (random, seed) => found(withClusters(gaussianNoise(random), 5), seed, 'clusters'),
    1,
    0.9,
  );
}

async function calibrateClasses() {
  const layers = [];
  for (const layer of ['04', '12']) layers.push(rowsOf(await run.states(layer)));
  const recipe = recipeOf('subspace', DIMS);
  const verdict = (tests) => ({
    spread: tests.some(({ spread }) => spread.significant),
    shape: tests.some((own) => differsInShape({ tests: own })),
  });
  const pairs = range(POINTS).map((row) => row >> 1);
  const coins = (random) => range(POINTS / 2).flatMap(() => shuffled([0, 1], random));
  const halves = (count, random) =>
    shuffled(
      range(count).map((place) => place % 2),
      random,
    );
  // The abstracts come in pairs of one title.
  const realPairs = (random) => {
    const rows = shuffled(range(layers[0].length / 2), random)
      .slice(0, POINTS / 2)
      .flatMap((pair) => [2 * pair, 2 * pair + 1]);
    return layers.map((points) => rows.map((row) => points[row]));
  };
  const designs = {
    'Shuffled within pairs': (random) => [coins(random), pairs],
    'Shuffled, unpaired': (random) => [halves(POINTS, random), range(POINTS)],
    'Shuffled by whole pairs': (random) => [halves(POINTS / 2, random).flatMap((label) => [label, label]), pairs],
  };
  for (const [name, design] of Object.entries(designs))
    await share(
      name,
      CLOUDS,
      async (random, seed) => verdict(await classTests(realPairs(random), ...design(random), recipe, { seed })),
      MOST_FLAGGED,
    );

  const shrunk = async (random, seed) => {
    const labels = halves(POINTS, random);
    const points = gaussianNoise(random).map((point, row) =>
      point.map((value) => (labels[row] ? 0.6 * value + 1 : value)),
    );
    const { spread, shape } = verdict(await classTests([points], labels, range(POINTS), recipe, { seed }));
    return { 'spread missed': !spread, shape };
  };
  await share('A shrunk class', 5 * CLOUDS, shrunk, MOST_FLAGGED);
}

if (process.env.PART !== 'classes') await calibrateNull();
if (process.env.PART !== 'null') await calibrateClasses();
