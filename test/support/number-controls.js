// The controls of the tests of a number's shape, and of probes that travel.
import { deviation, range, sum } from '../../dist/core/arrays.js';
import { gaussian, shuffled } from '../../dist/core/random.js';
import { recipeOf } from './analysis.js';
import { noise, openCurve, plus } from './loops.js';

const WIDTH = 64;
const UNREDUCED = recipeOf('none', 1);

const varianceOf = (points) => sum(points[0].map((_, axis) => deviation(points.map((point) => point[axis])) ** 2));

/** Sets each of a shape's coordinates along a random direction. */
function embedded(shape, random) {
  const directions = shape[0].map(() => range(WIDTH).map(() => gaussian(random)));
  return shape.map((point) =>
    point.reduce((total, own, axis) => plus(total, own, directions[axis]), range(WIDTH).fill(0)),
  );
}

/** Adds other points, with this share of the variance of the sum. */
function mixed(points, share, others) {
  const factor = Math.sqrt(((share / (1 - share)) * varianceOf(points)) / varianceOf(others));
  return points.map((point, row) => plus(point, factor, others[row]));
}

const inNoise = (share, pointsOf) => (values, random) =>
  mixed(pointsOf(values, random), share, noise(values.length, random, WIDTH));
const along = (curve) => (values, random) =>
  embedded(
    values.map((value) => [curve(value)]),
    random,
  );
const smooth = (share, width) => (values, random) => {
  const count = Math.ceil(values.at(-1)) + 1;
  const curve = openCurve(count, Math.max(1, share * count), random, width);
  return embedded(
    values.map((value) => curve[Math.round(value)]),
    random,
  );
};

function walk(values, random) {
  const points = noise(values.length, random, WIDTH);
  for (const row of range(points.length).slice(1)) points[row] = plus(points[row], 1, points[row - 1]);
  return points;
}

const BACKGROUNDS = {
  'a line': [
    { holds: ['trend'] },
    inNoise(
      0.3,
      along((value) => value),
    ),
  ],
  'a logarithm': [{ holds: ['trend'] }, inNoise(0.3, along(Math.log1p))],
  'a smooth curve': [{}, inNoise(0.3, smooth(1 / 6, 16))],
  'no order': [{}, (values, random) => noise(values.length, random, WIDTH)],
  'a line with no noise': [{ holds: ['trend'] }, along((value) => value)],
  'a smooth curve with little noise': [{}, inNoise(0.001, smooth(1 / 6, 16))],
  'a winding curve in two dimensions': [{}, inNoise(0.05, smooth(1 / 30, 2))],
  'a walk': [{}, walk],
  'no order, and noise that grows': [
    {},
    (values, random) => noise(values.length, random, WIDTH).map((point, row) => point.map((own) => own * (1 + row))),
  ],
  'no order, in one dimension': [
    {},
    inNoise(0.05, (values, random) =>
      embedded(
        values.map(() => [gaussian(random)]),
        random,
      ),
    ),
  ],
};

const SPACINGS = {
  '': (count) => range(count),
  ', a third missing': (count, random) =>
    shuffled(range(1.5 * count), random)
      .slice(0, count)
      .sort((a, b) => a - b),
  ', two thirds missing': (count, random) =>
    shuffled(range(3 * count), random)
      .slice(0, count)
      .sort((a, b) => a - b),
  ', on weekdays only': (count) =>
    range(2 * count)
      .filter((day) => day % 7 < 5)
      .slice(0, count),
};

function ofNumbers(count, spacing, name, claims, pointsOf) {
  const isOrdered = !name.startsWith('no order');
  return {
    name: `${count} numbers${spacing}: ${name}`,
    ...claims,
    faint: [
      ...(isOrdered ? ['curve', 'label', 'loop', 'clusters'] : []),
      ...(claims.holds?.includes('period') ? ['curve', 'loop', 'clusters'] : []),
    ],
    trials: claims.holds?.includes('period') ? 100 : 300,
    make(random) {
      const labels = SPACINGS[spacing](count, random);
      return { layers: [pointsOf(labels, random)], labels, kind: 'numbers', recipe: UNREDUCED };
    },
  };
}

function withPeriod(count, spacing, name, period) {
  const wave = (value) => [Math.cos, Math.sin].map((own) => own((2 * Math.PI * value) / period));
  return ofNumbers(
    count,
    spacing,
    `${name}, and a period of ${period}`,
    { holds: ['period'], period },
    (values, random) => mixed(BACKGROUNDS[name][1](values, random), 0.1, embedded(values.map(wave), random)),
  );
}

const PLAIN = Object.keys(BACKGROUNDS).slice(0, 4);

export const NUMBERS = [
  ...[30, 100, 300].flatMap((count) => [
    ...Object.entries(BACKGROUNDS).map(([name, own]) => ofNumbers(count, '', name, ...own)),
    ...PLAIN.map((name, place) =>
      withPeriod(count, '', name, count > 30 ? [10, 7, 12.5, 5][place] : [10, 7, 4, 5][place]),
    ),
  ]),
  ...Object.keys(SPACINGS)
    .slice(1)
    .flatMap((spacing) => [
      ...['a logarithm', 'a smooth curve with little noise', 'a walk'].map((name) =>
        ofNumbers(100, spacing, name, ...BACKGROUNDS[name]),
      ),
      withPeriod(100, spacing, 'a smooth curve', 10),
    ]),
];

/**
 * Two sets of texts hold a label, each along a direction of its own. The second's has the cosine `likeness` with the first's, and
 * either may be as strong as `signals` says. With `areShared`, each group has a text in both.
 */
export function twoSets(
  random,
  { count = 100, kind = 'classes', likeness = 1, signals = [1, 1], areShared = false } = {},
) {
  const amounts = range(2 * count).map((row) => (kind === 'numbers' ? gaussian(random) : (row % 2) - 0.5));
  const ofGroups = noise(count, random, WIDTH);
  const directions = [
    [1, 0],
    [likeness, Math.sqrt(1 - likeness ** 2)],
  ];
  const points = amounts.map((amount, row) => {
    const set = Number(row >= count);
    const own = range(WIDTH).map(
      (axis) => gaussian(random) + 0.5 * signals[set] * amount * (directions[set][axis >> 4] ?? 0),
    );
    return areShared ? plus(own, 20, ofGroups[row % count]) : own;
  });
  return {
    layers: [points],
    labels: amounts.map((amount) => (kind === 'numbers' ? amount : amount + 0.5)),
    groups: amounts.map((_, row) => (areShared ? row % count : row)),
    columns: { set: amounts.map((_, row) => 'ab'[Number(row >= count)]) },
    ...{ kind, transferColumn: 'set', recipe: UNREDUCED },
  };
}

export const TRANSFERS = ['classes', 'numbers'].flatMap((kind) =>
  Object.entries({
    'with no signal': [{}, { signals: [0, 0] }],
    'with no signal, in shared groups': [{ faint: ['clusters', 'lattice'] }, { signals: [0, 0], areShared: true }],
    'with a signal in one': [{ faint: ['label', 'curve'] }, { signals: [0, 2] }],
    'with unrelated signals': [{ faint: ['label', 'curve'] }, { likeness: 0 }],
    'with one signal': [{ holds: ['transfer'], faint: ['label', 'curve'] }, {}],
    'with opposite signals': [{ holds: ['inversion'], faint: ['label', 'curve'] }, { likeness: -1 }],
  }).map(([name, [claims, settings]]) => ({
    name: `Two sets of ${kind} ${name}`,
    trials: 300,
    ...claims,
    make: (random) => twoSets(random, { kind, ...settings }),
  })),
);
