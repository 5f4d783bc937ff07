// How often the tests call noise significant, and whether they find what is planted. `node bench/calibration.js [RUN]`
// takes real spectra from a run of the abstracts, which it extracts if none is named. PART=null, sequential, classes, probe or intervals runs one part.

import { join } from 'node:path';
import { designOf, shuffleableOf } from '../dist/analysis/design.js';
import { testLayers } from '../dist/analysis/draws/families.js';
import { shuffledStatistics } from '../dist/analysis/draws/shuffles.js';
import { differsInShape } from '../dist/analysis/results.js';
import { deviation, inBatches, maximum, mean, range } from '../dist/core/arrays.js';
import { columnMeans, matrixFromRows } from '../dist/core/matrix.js';
import { seededRandom, shuffled } from '../dist/core/random.js';
import { extract, openRun } from '../dist/index.js';
import { isClear } from '../dist/report/comparison/summary.js';
import { separation } from '../dist/report/sweep/class-verdicts.js';
import { accuracyEstimate, accuracyGains } from '../dist/stats/cross-validated.js';
import {
  anisotropic,
  classTests,
  fallingDeviations,
  layerNormed,
  nullTests,
  probed,
  recipeOf,
  withClusters,
  withLoop,
} from '../test/support/noise.js';
import { rowsOf } from '../test/support/numbers.js';
import { noisesOf } from './noises.js';
import { dataFile, scratch, share, target } from './support.js';

const [CLOUDS, PLANTED, POINTS, WIDTH, DIMS] = [200, 40, 80, 256, 20];
const MOST_FLAGGED = 0.08;
const [PROBE_TRIALS, MOST_CLAIMED] = [600, 0.07];
const path =
  process.argv[2] ??
  (await extract({ texts: dataFile('texts/abstracts.csv'), sample: 300, out: join(scratch, 'run') })).run;
const run = await openRun(path);
const gaussianNoise = (random) => anisotropic(POINTS, fallingDeviations(WIDTH), random);

async function calibrateNull() {
  const against = async (points, seed, method = 'subspace') => {
    const [{ ripsLoop, alphaLoop, clusters }] = await nullTests([points], recipeOf(method, DIMS), { seed });
    return { Rips: ripsLoop.significant, Alpha: alphaLoop.significant, clusters: clusters.significant };
  };
  const noises = await noisesOf(run, POINTS, WIDTH);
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

  for (const count of [12, 24]) {
    const trial = async (random, seed) => {
      const rows = shuffled(range(layers[0].length), random).slice(0, 120);
      const own = layers.map((points) => rows.map((row) => points[row]));
      const labels = range(120).map((row) => row % count);
      return verdict(await classTests(own, labels, range(120), recipe, { seed }));
    };
    await share(`${count} random labels`, CLOUDS, trial, MOST_FLAGGED);
  }
}

/** Draws texts from all layers of the run, with their true labels: whole pairs, or one text from each of as many pairs. */
async function realSamples() {
  const [texts, layers] = [await run.texts(), []];
  for (const layer of run.layers.slice(1)) layers.push(rowsOf(await run.states(layer)));
  return (count, isPaired, random) => {
    const pairs = shuffled(range(texts.length / 2), random);
    const rows = range(count).map((place) => 2 * pairs[isPaired ? place >> 1 : place] + (place % 2));
    return {
      states: layers.map((points) => rows.map((row) => points[row])),
      labels: rows.map((row) => texts[row].label),
      groups: range(count).map((place) => (isPaired ? place >> 1 : place)),
      lengths: rows.map((row) => texts[row].text.length),
    };
  };
}

function shuffledLabels({ labels }, isPaired, random) {
  return isPaired ? [...inBatches(labels, 2)].flatMap((pair) => shuffled(pair, random)) : shuffled(labels, random);
}

async function calibrateProbe() {
  const sampleOf = await realSamples();
  const claims = (analysis) => ({ claimed: separation(analysis)[0].startsWith('A linear probe tells') });
  for (const count of [40, 120]) {
    for (const isPaired of [true, false]) {
      const name = `The probe on ${count} ${isPaired ? 'paired' : 'unpaired'} texts`;
      const trial = (shuffles) => (random, seed) => {
        const sample = sampleOf(count, isPaired, random);
        const labels = shuffles ? shuffledLabels(sample, isPaired, random) : sample.labels;
        return claims(probed(sample.states, labels, sample.groups, { seed }));
      };
      await share(`${name}, shuffled labels`, PROBE_TRIALS, trial(true), MOST_CLAIMED);
      await share(`${name}, true labels`, PLANTED, trial(false), 1, 0.9);
    }
  }
  for (const isPaired of [true, false]) {
    const { states, labels, groups } = sampleOf(80, isPaired, seededRandom(0, 'seeds'));
    const bySeed = range(PLANTED).map((seed) => probed(states, labels, groups, { seed, permutations: 0 }).layers);
    const deviations = states.map((_, layer) => deviation(bySeed.map((own) => own[layer].measures.probeAccuracy)));
    target(
      `80 ${isPaired ? 'paired' : 'unpaired'} texts, the largest deviation between seeds`,
      maximum(deviations),
      0.015,
    );
  }
}

async function calibrateIntervals() {
  const sampleOf = await realSamples();
  const some = (states) => [0, 5, 9].map((layer) => states[layer]);
  const hitsOf = (states, labels, groups, seed) => probed(states, labels, groups, { seed, permutations: 0 }).hits;
  for (const [count, isPaired, shuffles] of [40, 120].flatMap((count) => [
    [count, true, false],
    [count, false, false],
    [count, false, true],
  ])) {
    const name = `${count} ${isPaired ? 'paired' : 'unpaired'} texts, ${shuffles ? 'shuffled' : 'true'} labels`;
    const trials = range(CLOUDS).map((seed) => {
      const random = seededRandom(seed, name);
      const sample = sampleOf(count, isPaired, random);
      const { groups } = sample;
      const [states, labels] = [
        some(sample.states),
        shuffles ? shuffledLabels(sample, isPaired, random) : sample.labels,
      ];
      // Two random halves of the coordinates make two runs, of which neither is expected to be the better.
      const axes = shuffled(range(states[0][0].length), random);
      const [first, second] = [0, 1].map((half) => {
        const own = axes.filter((_, place) => place % 2 === half);
        return hitsOf(
          states.map((points) => points.map((point) => own.map((axis) => point[axis]))),
          labels,
          groups,
          seed,
        );
      });
      const gains = accuracyGains(
        first.map((hits, layer) => [hits, second[layer]]),
        groups,
        random,
      );
      return { estimates: first.map((hits) => accuracyEstimate(hits, groups)), differs: gains.some(isClear) };
    });
    const covered = range(3).map((layer) => {
      const own = trials.map(({ estimates }) => estimates[layer]);
      const expected = mean(own.map(({ value }) => value));
      return mean(own.map(({ interval: [low, high] }) => Number(low <= expected && expected <= high)));
    });
    target(`${name}, intervals that hold the expected accuracy`, mean(covered), 1, 0.93);
    target(`${name}, equal runs said to differ`, mean(trials.map(({ differs }) => Number(differs))), MOST_CLAIMED);
  }
  const againstNoise = (random, seed) => {
    const { states, labels, groups } = sampleOf(120, true, random);
    const [first, second] = [anisotropic(120, fallingDeviations(WIDTH), random), states[9]];
    return { found: isClear(accuracyGains([hitsOf([first, second], labels, groups, seed)], groups, random)[0]) };
  };
  await share('Layer 10 against noise', PLANTED, againstNoise, 1, 0.9);

  const plainMeasures = async (random, seed) => {
    const [sample, other] = [sampleOf(POINTS, true, random), sampleOf(POINTS, true, random)];
    const { groups } = sample;
    const design = designOf(shuffledLabels(sample, true, random), groups, seed);
    const task = {
      groups,
      design,
      lengths: shuffleableOf(range(POINTS), other.lengths, groups, seed),
      recipe: recipeOf('none', 768),
      settings: { permutations: 19, seed },
    };
    const described = [];
    for (const points of some(sample.states))
      described.push((await shuffledStatistics({ ...task, states: matrixFromRows(points) })).statistics);
    const tests = testLayers(described, task.settings);
    return Object.fromEntries(
      ['betweenClasses', 'length'].map((name) => [name, tests.some((own) => own[name].significant)]),
    );
  };
  await share('Shuffled labels, and the lengths of other texts', CLOUDS, plainMeasures, MOST_FLAGGED);
}

/** With a plan of 99, a test stops early or draws on, as it does by default. */
async function calibrateSequential() {
  const trial = async (random, seed) => {
    const plan = { draws: 99, alphaDraws: 99, seed };
    const [tests] = await nullTests([layerNormed(gaussianNoise(random))], recipeOf('subspace', DIMS), plan);
    return Object.fromEntries(Object.entries(tests).map(([name, { significant }]) => [name, significant]));
  };
  await share('After layer norm, with a plan of 99', CLOUDS, trial, MOST_FLAGGED);
}

const PARTS = {
  null: calibrateNull,
  sequential: calibrateSequential,
  classes: calibrateClasses,
  probe: calibrateProbe,
  intervals: calibrateIntervals,
};
for (const [name, calibrate] of Object.entries(PARTS)) if ((process.env.PART ?? name) === name) await calibrate();
