// One cloud's diagrams beside Ripser, as whole processes that print every bar. With "large", 10,000 points.
// With "cecher PROGRAM", Alpha in 50 dimensions beside Cecher.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, range, sum } from '../dist/core/arrays.js';
import { seededRandom, shuffled } from '../dist/core/random.js';
import { gaussianCloud } from '../test/support/numbers.js';
import { bettiscope, dataFile, measure, scratch, target } from './support.js';

const ROUNDS = 3;
const SPHERE = dataFile('clouds/sphere_3_192.lower_distance_matrix');
const layer = (count) => dataFile(`reference/cls-${count}.csv`);

function cloudFile(name, points) {
  const path = join(scratch, name);
  writeFileSync(path, points.map((point) => point.map((value) => value.toFixed(6)).join()).join('\n'));
  return path;
}

function ripser(file, dimension) {
  return measure('ripser', [
    '--format',
    file === SPHERE ? 'lower-distance' : 'point-cloud',
    '--dim',
    String(dimension),
    file,
  ]);
}

function compare(name, file, complex, dimension, most, peerWork = [file, dimension]) {
  const rounds = range(ROUNDS).map(() => [
    bettiscope('homology', file, '--complex', complex, '--max-dim', dimension, '--json'),
    ripser(...peerWork),
  ]);
  const [ours, theirs] = [0, 1].map((side) => ({
    seconds: median(rounds.map((round) => round[side].seconds)),
    megabytes: Math.round(1000 * median(rounds.map((round) => round[side].gigabytes))),
  }));
  console.log(
    `\n${complex} H${dimension} of ${name}: ${ours.seconds} s; Ripser ${theirs.seconds} s, ${theirs.megabytes} MB`,
  );
  target('  Time over Ripser’s', ours.seconds / theirs.seconds, most);
  target('  Peak memory, MB', ours.megabytes, 2 * theirs.megabytes + 150);
}

function atTheTargets() {
  compare('the dragon', dataFile('clouds/dragon_2000.txt'), 'rips', 1, 0.3);
  compare('2,000 texts', layer(2000), 'rips', 1, 0.3);
  compare('300 texts', layer(300), 'rips', 2, 0.3);
  compare('the sphere', SPHERE, 'rips', 2, 0.9);
  compare('1,000 texts', layer(1000), 'alpha', 1, 0.6);
  compare('300 texts', layer(300), 'alpha', 2, 1.5);

  console.log('\nOne long bar, beside Ripser’s H2 of the sphere');
  const circle = gaussianCloud(1000, 50).map((noise, index) =>
    noise.map((value, axis) => 0.05 * value + ([Math.cos, Math.sin][axis]?.((2 * Math.PI * index) / 1000) ?? 0)),
  );
  for (const [order, points] of Object.entries({
    sorted: circle,
    shuffled: shuffled(circle, seededRandom(0, 'circle')),
  })) {
    const file = cloudFile(`${order}.csv`, points);
    for (const complex of ['rips', 'alpha']) compare(`a ${order} circle`, file, complex, 1, 10, [SPHERE, 2]);
  }
  compare('the sphere', SPHERE, 'alpha', 2, 10);
}

/** Gaussian points with the variances of the real layer's 50 directions. */
function atScale(count) {
  const real = readFileSync(layer(2000), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(',').map(Number));
  const deviations = real[0].map((_, axis) => Math.hypot(...real.map((point) => point[axis])) / Math.sqrt(real.length));
  const file = cloudFile(
    'large.csv',
    gaussianCloud(count, 50).map((point) => point.map((value, axis) => value * deviations[axis])),
  );
  for (const complex of ['rips', 'alpha']) {
    const { seconds, gigabytes, stdout } = bettiscope('homology', file, '--complex', complex);
    console.log(
      `${complex} H1 of ${count} points: ${seconds} s, ${gigabytes.toFixed(1)} GB, ${/^H1 +(\d+)/m.exec(stdout)[1]} bars`,
    );
  }
}

/** Cecher prints radii. */
function besideCecher(program) {
  for (const count of [300, 1000]) {
    const file = join(scratch, 'spaced.txt');
    writeFileSync(file, readFileSync(layer(count), 'utf8').replaceAll(',', ' '));
    const [ours, theirs] = [bettiscope('homology', file, '--complex', 'alpha', '--json'), measure(program, [file])];
    const bars = [...theirs.stdout.split('dim 1')[1].matchAll(/\[(.+),(.+)\)/g)];
    const total = sum(bars.map(([, birth, death]) => 2 * (death - birth)));
    console.log(`\nAlpha H1 of ${count} texts: ${ours.seconds} s; Cecher ${theirs.seconds} s`);
    target('  Time over Cecher’s', ours.seconds / theirs.seconds, 0.5);
    target(
      '  Difference in total length',
      Math.abs(JSON.parse(ours.stdout).measures[1].totalPersistence / total - 1),
      1e-4,
    );
  }
}

if (process.argv[2] === 'large') atScale(10_000);
else if (process.argv[2] === 'cecher') besideCecher(process.argv[3]);
else atTheTargets();
