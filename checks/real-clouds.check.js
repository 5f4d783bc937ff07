import { readFileSync } from 'node:fs';
import test from 'ava';
import { readJson, runProgram } from '../test/support/files.js';
import { assertClose, assertSameBars, assertSameDiagrams } from '../test/support/numbers.js';
import { dataFile, programPath, resultOf } from './support.js';

const RIPSER_CASES = [
  ['reference/cls-300.csv', 'point-cloud', 2],
  ['reference/cls-100.csv', 'point-cloud', 3],
  ['reference/cls-1000.csv', 'point-cloud', 1],
  ['clouds/dragon_2000.txt', 'point-cloud', 1],
  ['clouds/o3_1024.txt', 'point-cloud', 1],
  ['clouds/o3_1024.txt', 'point-cloud', 3, 1.8],
  ['clouds/Final_Layer_CLS.csv', 'distance', 2],
  ['clouds/sphere_3_192.lower_distance_matrix', 'lower-distance', 2],
  ['clouds/projective_plane.lower_distance_matrix', 'lower-distance', 3],
  ['clouds/random16.lower_distance_matrix', 'lower-distance', 6],
];

for (const [name, format, dimension, threshold] of RIPSER_CASES) {
  test.serial(`Rips equals Ripser up to H${dimension} on ${name}`, async (t) => {
    const flags = ['--format', format, ...(threshold ? ['--threshold', String(threshold)] : []), dataFile(name)];
    const { stdout } = await runProgram(programPath('ripser'), ['--dim', String(dimension), ...flags]);
    const expected = stdout
      .split('persistence intervals in dim')
      .slice(1)
      .map((section) =>
        [...section.matchAll(/\[(.+),(.*)\)/g)].map(([, birth, death]) => [
          Number(birth),
          Number(death.trim() || Infinity),
        ]),
      );
    const { diagrams } = await resultOf('homology', '--max-dim', dimension, ...flags);
    // Ripser rounds coordinates to float32, which shows in the shortest distances.
    assertSameDiagrams(t, diagrams, expected, 1e-5, 1e-7);
  });
}

for (const [name, references] of Object.entries(readJson(dataFile('reference/cls-diagrams.json')))) {
  for (const [diagram, { bars, total, longest }] of Object.entries(references)) {
    test.serial(`${diagram} of ${name} has the reference count, total and longest bar`, async (t) => {
      const [complex, dimension] = diagram.split(' h');
      const { measures } = await resultOf(
        'homology',
        dataFile(`reference/${name}`),
        '--complex',
        complex,
        '--max-dim',
        dimension,
      );
      const found = measures[dimension];
      assertClose(t, [found.bars, found.totalPersistence, found.longestPersistence], [bars, total, longest], 1e-6);
    });
  }
}

test.serial('the explicit complex of the paper’s points in 15-D gives the implicit diagram', async (t) => {
  const flags = [dataFile('clouds/CDHWdata_3.csv'), '--complex', 'alpha', '--max-dim', 2, '--threshold', 10];
  const [explicit, implicit] = [
    await resultOf('homology', ...flags, '--explicit'),
    await resultOf('homology', ...flags),
  ];
  assertSameDiagrams(t, explicit.diagrams, implicit.diagrams, 1e-8);
});

test.serial('Alpha equals GUDHI bar for bar in 50-D', async (t) => {
  const [, ...lines] = readFileSync(dataFile('reference/cls-100-alpha-h1.csv'), 'utf8').trim().split('\n');
  const { diagrams } = await resultOf('homology', dataFile('reference/cls-100.csv'), '--complex', 'alpha');
  t.is(diagrams[1].length, lines.length);
  assertSameBars(
    t,
    diagrams[1],
    lines.map((line) => line.split(',').map(Number)),
  );
});

test.serial('the paper’s 93 points give the corrected table', async (t) => {
  const loops = async (complex) =>
    (await resultOf('homology', dataFile('clouds/CDHWdata_3.csv'), '--complex', complex, '--diameters', '3,5,7,7.8,10'))
      .betti.counts[1];
  t.deepEqual(await loops('rips'), [0, 1, 5, 0, 0]);
  t.deepEqual(await loops('alpha'), [0, 14, 83, 26, 4]);
});

test.serial('Alpha finds the one void of a sphere whose distances are off by rounding', async (t) => {
  const sphere = dataFile('clouds/sphere_3_192.lower_distance_matrix');
  const [, , voids] = (await resultOf('homology', sphere, '--complex', 'alpha', '--max-dim', 2)).diagrams;
  assertClose(
    t,
    voids.map(([, death]) => death),
    [2],
    1e-4,
  );
});
