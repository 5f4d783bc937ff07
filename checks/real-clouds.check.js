import { readFileSync } from 'node:fs';
import test from 'ava';
import { readJson, runProgram } from '../test/support/files.js';
import { assertClose, assertSameBars } from '../test/support/numbers.js';
import { dataFile, programPath, resultOf } from './support.js';

const RIPSER_CASES = [
  ['reference/cls-300.csv', 'point-cloud'],
  ['reference/cls-1000.csv', 'point-cloud'],
  ['clouds/dragon_2000.txt', 'point-cloud'],
  ['clouds/o3_1024.txt', 'point-cloud'],
  ['clouds/Final_Layer_CLS.csv', 'distance'],
  ['clouds/sphere_3_192.lower_distance_matrix', 'lower-distance'],
  ['clouds/projective_plane.lower_distance_matrix', 'lower-distance'],
  ['clouds/random16.lower_distance_matrix', 'lower-distance'],
];

for (const [name, format] of RIPSER_CASES) {
  test(`Rips equals Ripser on ${name}`, async (t) => {
    const { stdout } = await runProgram(programPath('ripser'), ['--format', format, '--dim', '1', dataFile(name)]);
    const expected = stdout
      .split('persistence intervals in dim')
      .slice(1)
      .map((section) =>
        [...section.matchAll(/\[(.+),(.*)\)/g)].map(([, birth, death]) => [
          Number(birth),
          Number(death.trim() || Infinity),
        ]),
      );
    const { diagrams } = await resultOf(
      'homology',
      dataFile(name),
      '--input',
      format === 'point-cloud' ? 'points' : 'distances',
    );
    // Ripser rounds coordinates to float32, which shows in the shortest distances.
    for (const dimension of [0, 1]) assertSameBars(t, diagrams[dimension], expected[dimension], 1e-5, 1e-7);
  });
}

for (const [name, references] of Object.entries(readJson(dataFile('reference/cls-diagrams.json')))) {
  for (const complex of ['rips', 'alpha'].filter((each) => `${each} h1` in references)) {
    test(`${complex} H1 of ${name} has the reference count, total and longest bar`, async (t) => {
      const { bars, total, longest } = references[`${complex} h1`];
      const [, loops] = (await resultOf('homology', dataFile(`reference/${name}`), '--complex', complex)).measures;
      assertClose(t, [loops.bars, loops.totalPersistence, loops.longestPersistence], [bars, total, longest], 1e-6);
    });
  }
}

test('Alpha equals GUDHI bar for bar in 50-D', async (t) => {
  const [, ...lines] = readFileSync(dataFile('reference/cls-100-alpha-h1.csv'), 'utf8').trim().split('\n');
  const { diagrams } = await resultOf('homology', dataFile('reference/cls-100.csv'), '--complex', 'alpha');
  t.is(diagrams[1].length, lines.length);
  assertSameBars(
    t,
    diagrams[1],
    lines.map((line) => line.split(',').map(Number)),
  );
});

test('the paper’s 93 points give the corrected table', async (t) => {
  const loops = async (complex) =>
    (await resultOf('homology', dataFile('clouds/CDHWdata_3.csv'), '--complex', complex, '--diameters', '3,5,7,7.8,10'))
      .betti.counts[1];
  t.deepEqual(await loops('rips'), [0, 1, 5, 0, 0]);
  t.deepEqual(await loops('alpha'), [0, 14, 83, 26, 4]);
});

test('Alpha accepts a sphere’s distances that are off by rounding alone', async (t) => {
  const sphere = dataFile('clouds/sphere_3_192.lower_distance_matrix');
  t.true((await resultOf('homology', sphere, '--input', 'distances', '--complex', 'alpha')).diagrams[1].length > 0);
});
