// Diagrams in process, from points, beside the fastest peers: rips.js [PART OF A NAME]
// Each side runs alone in a fresh process, and its time is the median of its rounds.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../dist/core/arrays.js';
import { gaussian, seededRandom } from '../dist/core/random.js';
import { dataFile, here, measure, PYTHON, scratch, THREADS, target } from './support.js';

const random = seededRandom(0, 'clouds');
const drawn = (count, point) => () => range(count).map(point);
const inFile = (path) => () =>
  readFileSync(dataFile(path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/[ ,]+/).map(Number))
    .filter((row) => !row.some(Number.isNaN));
const inCases = (name) => () =>
  readFileSync(here(`../test/fixtures/cases/clouds/${name}`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));

const onSphere = () => {
  const point = range(3).map(() => gaussian(random));
  return point.map((value) => value / Math.hypot(...point) + 0.02 * gaussian(random));
};
const inClusters = (_, row) => range(20).map((axis) => gaussian(random) + 4 * Number(axis === row % 8));
const onCircle = () => {
  const angle = 2 * Math.PI * random();
  return [Math.cos(angle), Math.sin(angle), 0].map((value) => value + 0.1 * gaussian(random));
};
const onTorus = () => {
  const [around, through] = [2 * Math.PI * random(), 2 * Math.PI * random()];
  const out = 2 + Math.cos(through);
  return [out * Math.cos(around), out * Math.sin(around), Math.sin(through)];
};
const onHigherSphere = () => {
  const point = range(5).map(() => gaussian(random));
  return point.map((value) => value / Math.hypot(...point));
};
const inCube = drawn(100_000, () => range(3).map(random));
/** About 30 points of the cube lie within this of each. */
const CUBE_REACH = 0.042;

const REDZED = ['redzed-tda', 'redzed-tda with pdist'];
const CASES = [
  { name: 'H1 of cls-2000', cloud: inFile('reference/cls-2000.csv'), most: 0.5 },
  { name: 'H1 of the dragon', cloud: inFile('clouds/dragon_2000.txt'), most: 0.5 },
  { name: 'H1 of 2,000 points near a sphere', cloud: drawn(2000, onSphere), most: 0.5 },
  { name: 'H1 of 2,000 points in 8 clusters in 20-D', cloud: drawn(2000, inClusters), most: 0.5 },
  { name: 'H1 of 2,000 points near a circle', cloud: drawn(2000, onCircle), most: 0.5 },
  { name: 'H1 of 2,000 points on a torus', cloud: drawn(2000, onTorus), most: 0.5 },
  { name: 'H1 of cls-300, one thread', cloud: inFile('reference/cls-300.csv'), threads: 1, rounds: 51 },
  {
    name: 'H2 of rotations-2048 to 1.4',
    cloud: inCases('rotations-2048.txt'),
    maxDim: 2,
    threshold: 1.4,
    rounds: 5,
    most: 0.5,
  },
  {
    name: 'H2 of 1,000 points on a 4-sphere to 0.9',
    cloud: drawn(1000, onHigherSphere),
    maxDim: 2,
    threshold: 0.9,
    rounds: 5,
    most: 0.5,
  },
  { name: 'H3 of rotations-4096 to 1.4', cloud: inCases('rotations-4096.txt'), maxDim: 3, threshold: 1.4, rounds: 1 },
  { name: 'Rips H1 of 100,000 points', cloud: inCube, threshold: CUBE_REACH, rounds: 1, peers: ["GUDHI's Rips"] },
  {
    name: 'Alpha H1 of 100,000 points',
    cloud: inCube,
    threshold: CUBE_REACH,
    rounds: 1,
    peers: ["GUDHI's Alpha"],
    complex: 'alpha',
  },
];

const OURS = `
  import { readFileSync } from 'node:fs';
  import { median } from ${JSON.stringify(here('../dist/core/arrays.js'))};
  import { persistence } from ${JSON.stringify(here('../dist/index.js'))};
  const [path, options, rounds] = process.argv.slice(1);
  const [points, times] = [JSON.parse(readFileSync(path, 'utf8')), []];
  let bars;
  while (times.length < rounds) {
    const started = performance.now();
    bars = persistence(points, JSON.parse(options)).diagrams.at(-1).length / 2;
    times.push((performance.now() - started) / 1000);
  }
  console.log(JSON.stringify({ seconds: median(times), first: times[0], bars }));`;

for (const { name, cloud, most = 1, rounds = 9, peers: named, ...given } of CASES) {
  const points = cloud();
  if (!name.includes(process.argv[2] ?? '')) continue;
  const path = join(scratch, 'points.json');
  writeFileSync(path, JSON.stringify(points));
  const options = { maxDim: 1, threads: THREADS, ...given };
  const own = measure(process.execPath, [
    '--input-type=module',
    '-e',
    OURS,
    path,
    JSON.stringify(options),
    String(rounds),
  ]);
  const { seconds, first, bars } = JSON.parse(own.stdout);
  console.log(
    `\n${name}: ${seconds.toPrecision(3)} s (${first.toPrecision(3)} s at the first call), ${own.gigabytes.toFixed(2)} GB, ${bars} bars`,
  );
  const times = (named ?? (options.maxDim > 1 ? [REDZED[1], 'giotto-ph'] : REDZED)).map((peer) => {
    const peerArguments = [peer, path, options.maxDim, options.threshold ?? 'inf', options.threads, rounds].map(String);
    const { stdout, gigabytes } = measure(PYTHON, [here('peers/rips.py'), ...peerArguments]);
    const theirs = JSON.parse(stdout);
    console.log(`  ${peer}: ${theirs.seconds.toPrecision(3)} s, ${gigabytes.toFixed(2)} GB, ${theirs.bars} bars`);
    return theirs.seconds;
  });
  target('  Time over the fastest peer’s', seconds / Math.min(...times), most);
  if (points.length === 2000) target('  The first call over it', first / Math.min(...times), 1);
  if (points.length > 10_000) target('  Peak memory, GB', own.gigabytes, 2);
}
