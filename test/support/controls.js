// The bank of controls: every kind of noise and design that the tests of a layer must face.
// A control `holds` the structures that a test should find in it. It may hold `faint` ones, which a test is free to find or miss.
// With `loops` or `clusters`, a finding must also have that count. A cycle's `gap` is what its interval should hold.
import { range } from '../../dist/core/arrays.js';
import { gaussian, shuffled } from '../../dist/core/random.js';
import { recipeOf } from './analysis.js';
import { wordsInTemplates } from './items.js';
import {
  anyAngles,
  asCycle,
  blurred,
  circleAt,
  clustered,
  crossed,
  evenAngles,
  noise,
  offCentre,
  onCircle,
  openCurve,
  planted,
  plus,
  unevenCycle,
  withOwnVectors,
} from './loops.js';
import { anisotropic, layerNormed, studentT, withClusters, withLoop } from './noise.js';
import { NUMBERS, TRANSFERS } from './number-controls.js';

export const halves = (count, random) => shuffled(range(count), random).map((rank) => rank % 2);

/** Gives a cloud labels and lengths at random, so that their tests face it too. */
export function atRandom(points, random) {
  const { length } = points;
  return { layers: [points], labels: halves(length, random), lengths: points.map(() => 5 + Math.floor(50 * random())) };
}

/** `cloud` takes a source of randomness, a number of points and a width. */
function ofClouds(clouds, claims) {
  return Object.entries(clouds).map(([name, cloud]) => ({
    name,
    ...claims,
    make: (random, { count = 80, width = 256 } = {}) => atRandom(cloud(random, count, width), random),
  }));
}

const some = (random, least, most) => least + Math.floor((most - least + 1) * random());
const inClusters = (size) => (random, count, width) =>
  offCentre(blurred(clustered(count, some(random, 8, 12), random, width), size, random), random);
const onCurve = (share, size) => (random, count, width) =>
  offCentre(blurred(openCurve(count, share * count, random, width), size, random), random);

const CLOUDS = [
  ...ofClouds({
    'Gaussian noise': (random, count, width) => noise(count, random, width),
    'Noise after layer norm': (random, count, width) => layerNormed(noise(count, random, width)),
    'Student’s t': (random, count, width) => studentT(noise(count, random, width), random),
    'Noise in close pairs': (random, count, width) => {
      const centres = noise(count, random, width);
      return noise(count, random, width).map((offset, row) => plus(centres[row >> 1], 0.7, offset));
    },
    'Flat noise around the origin': (random, count) => anisotropic(count, [1, 1, 0.05, 0.05], random),
  }),
  {
    name: 'Noise reduced by top-bottom',
    make: (random) => ({
      ...atRandom(offCentre(noise(80, random), random), random),
      recipe: recipeOf('top-bottom', 20),
    }),
  },
  ...ofClouds(
    {
      'Crossed templates': (random, count, width) =>
        offCentre(blurred(crossed(Math.round(count / 12), 12, random, width), 0.2, random), random),
    },
    { faint: ['lattice'] },
  ),
  ...ofClouds(
    { 'Loose clusters': inClusters(0.6), Clusters: inClusters(0.3), 'Tight clusters': inClusters(0.02) },
    { faint: ['clusters'] },
  ),
  ...ofClouds(
    {
      'An open curve of short reach': onCurve(1 / 12, 0.2),
      'An open curve of middle reach': onCurve(1 / 6, 0.1),
      'A noisier open curve': onCurve(1 / 8, 0.4),
      'An open curve of long reach': onCurve(1 / 4, 0.2),
    },
    { faint: ['curve'] },
  ),
  ...ofClouds(
    { 'A plain loop': (random, count, width) => withLoop(noise(count, random, width), 20, random) },
    { holds: ['loop'] },
  ),
  ...ofClouds(
    { 'Two clusters': (random, count, width) => withClusters(noise(count, random, width), 5) },
    { holds: ['clusters'], clusters: 2 },
  ),
];

const IN_FIFTY = recipeOf('subspace', 50);

function ofShape(name, loops, shapeOf, size) {
  const make = (random) => ({ layers: [planted(shapeOf(random), size, random)], recipe: IN_FIFTY });
  return { name, holds: ['loop'], faint: /ircles/.test(name) ? ['clusters'] : [], loops, make };
}

const onTorus = (radius) => (random) =>
  anyAngles(300, random).map((angle) => [...onCircle(angle), ...onCircle(2 * Math.PI * random(), radius)]);
/** Each circle has a plane of its own, and a middle that lies apart from the others'. */
const onCircles = (radii) => (random) =>
  anyAngles(300, random).map((angle, row) =>
    radii.flatMap((radius, own) => (own === row % radii.length ? [...onCircle(angle, radius), 1] : [0, 0, 0])),
  );

const oneOf = (place, count) => range(count).map((own) => Number(own === place));

function ofDesign(name, faint, usual, size, pointAt) {
  const make = (random, { count = usual } = {}) =>
    atRandom(
      planted(
        range(count).map((row) => pointAt(row, random)),
        size,
        random,
        64,
      ),
      random,
    );
  return { name, faint, make };
}

/** Each group's texts are near copies of one point. */
function ofGroups(name, sizes, claims, pointAt) {
  const make = (random, { count = 60 } = {}) => {
    const groups = range(count)
      .flatMap((group) => range(sizes[group % sizes.length]).fill(group))
      .slice(0, count);
    const centres = range(count).map((group) => pointAt(group, random));
    const points = groups.map((group) => centres[group]);
    return { layers: [planted(points, 0.05, random, 64)], groups };
  };
  return { name: `${name}, in tight groups of ${sizes.join(' or ')}`, ...claims, make };
}

const inThree = (random) => [0.6, 0.6, 0.4].map((deviation) => deviation * gaussian(random));

const SHAPES = [
  ...[[2], [3], [1, 2, 3]].map((sizes) => ofGroups('Noise', sizes, {}, (_, random) => inThree(random))),
  // Groups that overlap form no sets of near copies, so this one is often taken for clusters.
  ofGroups('Noise on a line', [6], { faint: ['clusters'] }, (_, random) => [gaussian(random)]),
  ofGroups('Four clusters', [5], { holds: ['clusters'], clusters: 4 }, (group, random) => [
    ...oneOf(group % 4, 4).map((own) => 6 * own),
    ...inThree(random),
  ]),
  ofGroups('Two clusters', [3], { holds: ['clusters'], clusters: 2 }, (group, random) => [
    6 * (group % 2),
    ...inThree(random),
  ]),
  ...[40, 60, 80].map((count) => ({
    name: `A winding curve of ${count} points in 32 dimensions`,
    faint: ['curve'],
    make: (random) => atRandom(onCurve(1 / 12, 0.2)(random, count, 32), random),
  })),
  ...[16, 50].map((count) => ({
    name: `An open curve of ${count} points`,
    faint: ['curve'],
    make: (random) => atRandom(onCurve(1 / 12, 0.2)(random, count, 256), random),
  })),
  ofDesign('Three tight classes', ['clusters'], 96, 0.08, (row) => oneOf(row % 3, 3)),
  ofDesign('Two by two', ['clusters'], 96, 0.15, (row) => [row % 2, (row >> 1) % 2]),
  ofDesign('Two by four', ['clusters'], 96, 0.15, (row) => [Math.SQRT2 * (row % 2), ...oneOf((row >> 1) % 4, 4)]),
  ofDesign('A filled square of 40 points', ['curve'], 40, 0.02, (_, random) => [random(), random()]),
  ofDesign('A skewed amount', undefined, 96, 0.05, (_, random) => [Math.exp(gaussian(random))]),
  {
    ...ofDesign('5 unequal clusters', [], 96, 0.2, (row) =>
      oneOf(
        [48, 70, 82, 90, 96].findIndex((end) => row < end),
        5,
      ),
    ),
    holds: ['clusters'],
    clusters: 5,
  },
  ofShape('A circle in noise of 1.5', 1, (random) => anyAngles(150, random).map((angle) => onCircle(angle)), 1.5),
  {
    name: 'Damrich’s circle of 1,000 points',
    holds: ['loop'],
    loops: 1,
    isLarge: true,
    make(random) {
      const errors = anisotropic(1000, range(50).fill(0.25), random);
      const points = anyAngles(1000, random).map((angle, row) =>
        plus([...onCircle(angle), ...range(48).fill(0)], 1, errors[row]),
      );
      return { layers: [points], recipe: IN_FIFTY };
    },
  },
  ofShape('A torus', 2, onTorus(1), 0.2),
  ofShape('A torus of radii 1 and 0.5', 2, onTorus(0.5), 0.2),
  ofShape('Circles of radii 1 and 0.5', 2, onCircles([1, 0.5]), 0.2),
  ofShape('Three circles', 3, onCircles([1, 1, 1]), 0.2),
  ...[2, 3, 5, 10, 12, 20, 30].map((clusters) => ({
    name: `${clusters} equal clusters`,
    holds: ['clusters'],
    clusters,
    make(random) {
      // Two draws of noise lie √2 radii apart.
      const points = blurred(clustered(300, clusters, random), Math.SQRT2 / 5, random);
      return { layers: [offCentre(points, random)], recipe: IN_FIFTY };
    },
  })),
  {
    name: 'Noise in 13 layers, with a cycle too',
    make(random) {
      const first = noise(72, random, 64);
      const layers = range(13).map(() => offCentre(blurred(first, 0.5, random), random));
      const columns = { place: range(72).map((row) => row % 12) };
      return { ...atRandom(first, random), layers, columns, cycleColumn: 'place' };
    },
  },
];

/** The second class's points are altered. */
function byClass(alter, width) {
  return (random) => {
    const design = atRandom(noise(80, random, width), random);
    const [[points], { labels }] = [design.layers, design];
    const others = alter(points, random);
    return { ...design, layers: [points.map((point, row) => (labels[row] ? others[row] : point))] };
  };
}

const times = (factor, points) => points.map((point) => point.map((value) => factor * value));

const CLASSES = [
  {
    name: 'A moved class',
    holds: ['label'],
    make: byClass((points) => points.map((point) => point.map((value) => value + 0.1))),
  },
  { name: 'A shrunk class', holds: ['spread'], make: byClass((points) => times(0.6, points)) },
  {
    name: 'A class on a circle',
    holds: ['shape'],
    make: (random) => ({
      ...byClass((points) => withLoop(times(0.05, points), 1.6, random), 6)(random),
      alphaClasses: true,
    }),
  },
  {
    name: 'A first component that follows length',
    holds: ['length'],
    make(random) {
      const design = atRandom(noise(80, random), random);
      return { ...design, lengths: design.layers[0].map(([first]) => 50 + 5 * (first + gaussian(random))) };
    },
  },
  ...[12, 24].map((count) => ({
    name: `${count} labels at random`,
    make: (random) => ({
      layers: [noise(120, random)],
      labels: range(120).map((row) => row % count),
      alphaClasses: true,
    }),
  })),
  // Like many real amounts, the label is skewed, and differs between strata.
  ...[24, 2].map((size) => ({
    name: `Numbers at random, in strata of ${size}`,
    make(random) {
      const stratum = range(96).map((row) => Math.floor(row / size));
      const labels = stratum.map((own) => Math.exp(gaussian(random)) + (own % 3));
      return { layers: [noise(96, random, 64)], labels, kind: 'numbers', columns: { stratum }, within: 'stratum' };
    },
  })),
];

function ofWords(name, { within, ...layout }, claims) {
  const make = (random) => ({ ...wordsInTemplates(random, layout), within, recipe: recipeOf('subspace', 10) });
  return {
    name: `${layout.items} words, ${name}${within ? ', --within' : ''}`,
    trials: 500,
    faint: ['lattice', 'clusters'],
    ...claims,
    make,
  };
}

const WORDS = [
  ...[8, 12, 40].flatMap((items) =>
    ['classes', 'numbers'].flatMap((kind) => {
      const layout = { items, kind, templates: items < 40 ? 10 : 4 };
      const shared = {
        trials: 100,
        ...(items < 40 ? { faint: ['lattice', 'clusters', 'label'] } : { holds: ['label'] }),
      };
      return [undefined, 'template'].flatMap((within) => [
        ofWords(`${kind} at random`, { ...layout, within }),
        ofWords(`${kind} that they share`, { ...layout, within, shared: 1 }, shared),
      ]);
    }),
  ),
  ofWords('classes at random, in 10 categories', { items: 40, templates: 4, categories: 10, within: 'template' }),
  ofWords('classes at random, with gaps and slips', { items: 12, templates: 10, gaps: 0.2, slips: 0.15 }),
  ofWords('noisy numbers at random', { items: 12, templates: 10, kind: 'numbers', loose: 1 }),
];

/** A walk whose steps are independent. `lengthAt` scales each value's own vector. */
function roughCurve(count, lengthAt, random) {
  const kept = Math.exp(-4 / (count - 1));
  const steps = withOwnVectors(range(count).fill([]), (row) => (row > 0 ? Math.sqrt(1 - kept ** 2) : 1), random);
  for (const row of range(count).slice(1)) steps[row] = plus(steps[row], kept, steps[row - 1]);
  return withOwnVectors(steps, lengthAt, random);
}

function ringsAndArcs(count) {
  const of = (name, claims, pointsOf) => ({
    name: `${count} values ${name}`,
    ...claims,
    make: (random) => asCycle(pointsOf(random)),
  });
  const ring = (name, lengthAt, apart = 0, roundness = 1) =>
    of(
      `on a ring, ${name}`,
      { holds: count > 7 ? ['order', 'ring'] : [], faint: ['order', 'ring', 'loop', 'clusters'], gap: 1 },
      (random) =>
        withOwnVectors(
          evenAngles(count).map((angle, place) => [
            Math.cos(angle),
            roundness * Math.sin(angle),
            apart * (-1) ** place,
          ]),
          lengthAt,
          random,
        ),
    );
  const arc = (degrees, own) =>
    of(
      `on an arc of ${degrees}°, with own vectors of ${own}`,
      {
        faint: ['order', 'curve', ...(degrees > 270 ? ['ring', 'loop'] : [])],
        gap: ((360 - degrees) * (count - 1)) / degrees,
      },
      (random) =>
        withOwnVectors(
          range(count).map((place) => onCircle((Math.PI * degrees * place) / 180 / (count - 1))),
          () => own,
          random,
        ),
    );
  const curve = (name, lengthAt) =>
    of(name, { faint: ['order', 'curve'] }, (random) => roughCurve(count, lengthAt, random));
  return [
    ring('with one odd value', (place) => (place === 4 ? 1.5 : 0.5)),
    ...(count % 2 === 0 ? [ring('with odd and even apart', () => 0.5, 1)] : []),
    ring('with own vectors of twice the radius', () => 2),
    ring('that is oval', () => 0.5, 0, 0.6),
    of('that rise and fall along a line', { faint: ['order', 'curve'] }, (random) =>
      withOwnVectors(
        evenAngles(count).map((angle) => [Math.cos(angle + 1)]),
        () => 0.5,
        random,
      ),
    ),
    ...[arc(240, 0.5), arc(270, 0.5), arc(270, 2), arc(Math.round((360 * (count - 1)) / (count + 0.4)), 2)],
    curve('on a rough open curve', () => 0.5),
    curve('on a rough open curve with plain ends', (place) => (place % (count - 1) === 0 ? 0.5 : 1)),
  ];
}

const CYCLES = [
  ...[7, 12, 24].flatMap((count) => [
    { name: `${count} unordered values`, make: (random) => asCycle(noise(count, random)) },
    ...Object.entries({ short: 1, long: count / 3 }).map(([name, reach]) => ({
      name: `${count} values on an open curve of ${name} reach`,
      faint: ['order', 'curve'],
      make: (random) => asCycle(blurred(openCurve(count, reach, random), 0.2, random)),
    })),
    {
      name: `${count} values on a circle`,
      holds: ['order', ...(count > 7 ? ['ring'] : [])],
      faint: ['ring', 'loop'],
      gap: 1,
      make: (random) => asCycle(blurred(circleAt(evenAngles(count), 2, random), 0.5, random)),
    },
    ...ringsAndArcs(count),
  ]),
  {
    name: '12 values in 13 layers, with a gap at a ring’s bound',
    faint: ['order', 'curve', 'loop'],
    gap: 2.75,
    make(random) {
      const first = withOwnVectors(
        range(12).map((place) => onCircle((2 * Math.PI * place) / 13.75)),
        () => 1,
        random,
      );
      return asCycle(...range(13).map(() => withOwnVectors(first, () => 0.7, random)));
    },
  },
  { name: 'Noise with seasonal counts', make: (random) => unevenCycle(false, random) },
  { name: 'Noise with uneven strata', make: (random) => unevenCycle(true, random) },
];

export const CONTROLS = [...CLOUDS, ...SHAPES, ...CLASSES, ...WORDS, ...CYCLES, ...NUMBERS, ...TRANSFERS];

/** Says whether a test must fire on a control, must stay quiet, or may do either. */
export function dutyOf({ finds, mayFind = [] }, { holds = [], faint = [] }) {
  if (holds.some((structure) => finds.includes(structure))) return 'fires';
  return [...holds, ...faint].some((structure) => [...finds, ...mayFind].includes(structure)) ? 'free' : 'quiet';
}
