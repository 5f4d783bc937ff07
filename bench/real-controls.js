// The controls that are made from real states: a run of 300 abstracts, and two published manifolds.
import { readFileSync } from 'node:fs';
import { dataFile } from '../checks/support.js';
import { inBatches, range } from '../dist/core/arrays.js';
import { eigenpairsOf } from '../dist/core/factors.js';
import { centred, rowProducts } from '../dist/core/matrix.js';
import { shuffled } from '../dist/core/random.js';
import { openRun } from '../dist/index.js';
import { readNpy } from '../dist/io/npy.js';
import { recipeOf } from '../test/support/analysis.js';
import { atRandom, halves } from '../test/support/controls.js';
import { anisotropic } from '../test/support/noise.js';
import { rowsOf } from '../test/support/numbers.js';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** Gives a function that samples Mistral's months or GPT-2's years. */
export async function manifold(name) {
  const { shape, data } = await readNpy(dataFile(`manifolds/${name}.npy`), 2);
  const [, ...labels] = readFileSync(dataFile(`manifolds/${name}.csv`), 'utf8').split(/\r?\n/);
  const points = [...inBatches(data, shape[1])];
  return (count, random) => {
    const rows = shuffled(range(points.length), random).slice(0, count);
    return {
      points: rows.map((row) => points[row]),
      places: rows.map((row) => MONTHS.indexOf(labels[row].slice(0, 3))),
    };
  };
}

async function withSpectrum(run, layer) {
  const offsets = centred(await run.states(layer));
  const deviations = eigenpairsOf(rowProducts(offsets, offsets), 0).values.map((own) => Math.sqrt(Math.max(0, own)));
  return {
    name: `Noise with the spectrum of layer ${layer}`,
    make: (random, { count = 80, width = 256 } = {}) =>
      atRandom(anisotropic(count, deviations.slice(0, width), random), random),
  };
}

/** The abstracts come in pairs of one title. The two layers are random halves of a layer's coordinates, so neither is the better. */
async function ofAbstracts(run) {
  const [texts, points] = [await run.texts(), rowsOf(await run.states('10'))];
  const control = (name, count, isPaired, labelsOf, claims) => ({
    name: `${count} abstracts${isPaired ? ' in pairs' : ''}, ${name}`,
    faint: ['clusters', 'loop'],
    ...claims,
    make(random) {
      const [pairs, axes] = [texts.length / 2, points[0].length].map((size) => shuffled(range(size), random));
      const groups = range(count).map((place) => (isPaired ? place >> 1 : place));
      const rows = groups.map((group, place) => 2 * pairs[group] + (place % 2));
      return {
        layers: [...inBatches(axes, axes.length / 2)].map((own) =>
          rows.map((row) => own.map((axis) => points[row][axis])),
        ),
        labels: labelsOf(rows, random),
        lengths: shuffled(texts, random)
          .map(({ text }) => text.length)
          .slice(0, count),
        groups,
      };
    },
  });
  const withinPairs = (rows, random) => range(rows.length / 2).flatMap(() => shuffled([0, 1], random));
  const byPairs = (rows, random) => halves(rows.length / 2, random).flatMap((label) => [label, label]);
  const trueLabels = (rows) => rows.map((row) => texts[row].label);
  return [
    control('labels at random', 40, false, (rows, random) => halves(rows.length, random)),
    control('labels shuffled within pairs', 80, true, withinPairs),
    control('labels given to whole pairs', 80, true, byPairs),
    control('true labels', 80, true, trueLabels, { holds: ['label'], faint: ['clusters', 'loop', 'spread', 'shape'] }),
  ];
}

export async function realControls(path) {
  const [run, months, years] = [await openRun(path), await manifold('months'), await manifold('years')];
  const recipe = recipeOf('subspace', 50);
  return [
    ...(await Promise.all(['01', '12'].map((layer) => withSpectrum(run, layer)))),
    ...(await ofAbstracts(run)),
    {
      name: '100 of GPT-2’s years',
      faint: ['curve'],
      make: (random) => ({ layers: [years(100, random).points], recipe }),
    },
    {
      name: '100 of Mistral’s months',
      holds: ['loop'],
      // Each month is a cluster on the ring.
      faint: ['clusters'],
      make: (random) => ({ layers: [months(100, random).points], recipe }),
    },
  ];
}
