import { readdirSync } from 'node:fs';
import test from 'ava';
import { duration } from '../../dist/core/words.js';
import { bettiscope, SAMPLE, scratch, scratchFile, TINY_BERT } from '../support/files.js';
import { runCli } from '../support/warm-cli.js';

const SWEEP = ['sweep', SAMPLE, '--model', TINY_BERT];

test('without --out, the same command finds its run and another gets its own', async (t) => {
  const cwd = scratch(t);
  const run = (...flags) =>
    runCli(['sweep', '--model', TINY_BERT, '--sample', 12, '--max-tokens', 8, '--json', ...flags], { cwd });
  const [first, again, other] = [await run(), await run(), await run('--method', 'pca', '--quiet')];
  t.regex(first.stderr, /model-written[\s\S]*Truncated 12 of 12 texts to 8 tokens[\s\S]*homology: 5\/5 layers/);
  t.regex(again.stderr, /extract is already done/);
  t.is(other.stderr, '');
  t.is(again.stdout, first.stdout);
  t.not(JSON.parse(other.stdout).run, JSON.parse(first.stdout).run);
});

test('homology of a file prints diagrams with null for infinity, or a table', async (t) => {
  const file = scratchFile(t, 'triangle.csv', '0,3,4\n3,0,5\n4,5,0\n');
  const { stdout } = await bettiscope(['homology', file, '--input', 'distances', '--json']);
  t.deepEqual(JSON.parse(stdout).diagrams, [
    [
      [0, 3],
      [0, 4],
      [0, null],
    ],
    [],
  ]);
  t.regex(
    (await bettiscope(['homology', file, '--input', 'distances', '--diameters', '1,3.5'])).stdout,
    /Betti 0 +3 +2\n/,
  );
});

const MISTAKES = [
  [[], /Name a command/],
  [['swep'], /Unknown argument: swep/],
  [['extract'], /extract needs <texts>/],
  [['sweep', 'missing.csv'], /missing\.csv does not exist/],
  [['sweep', '.'], /holds no .txt files/],
  [['homology', 'missing'], /missing does not exist/],
  [['homology', `${SAMPLE}/x`], /two-topics\.csv\/x (goes through a file|does not exist)/],
  [['finetune', SAMPLE, '--model', TINY_BERT, '--freeze', '4'], /has 3 blocks/],
  [['finetune', SAMPLE, '--learning-rate', '0'], /--learning-rate must be a number above 0/],
  [['predict', SAMPLE], /--model must be a name or path/],
  [['reduce', '.'], /not a run folder/],
  [[...SWEEP, '--text-column', 'words'], /no column "words".*"id", "label", "text"/],
  [['sweep', '--model', './missing'], /model folder \.\/missing does not exist/],
  [['sweep', '--model', '.'], /has no config\.json/],
  [[...SWEEP, '--dims', 'abc'], /--dims must be a whole number of at least 1, not "abc"/],
  [[...SWEEP, '--dims', '13'], /have 12 dimensions/],
  [[...SWEEP, '--dims'], /Not enough arguments following: dims/],
  [[...SWEEP, '--sample', '0'], /--sample must be/],
  [[...SWEEP, '--method', 'umap'], /--method must be one of subspace, /],
  [[...SWEEP, '--method', 'pca', '--iterations', '1'], /--iterations applies to/],
  [[...SWEEP, '--max-dim', '3'], /--max-dim must be 0, 1 or 2/],
  [[...SWEEP, '--max-tokens', '513'], /at most 512 tokens/],
  [[...SWEEP, '--device', 'tpu'], /--device must be one of auto, cpu, webgpu/],
  [[...SWEEP, '--scales', '1,x'], /--scales must be/],
  [[...SWEEP, '--out', SAMPLE], /is a file/],
  [[...SWEEP, '--dimms', '3'], /Unknown argument: dimms/],
  [['homology', '.', '--complex', 'alpha'], /--complex does not apply here/],
];
for (const [args, message] of MISTAKES) {
  test.serial(`one line and status 2: ${message.source}`, async (t) => {
    const cwd = scratch(t);
    const { status, stdout, stderr } = await runCli(
      [...args, ...(args.length > 1 && args.at(-1) !== '--dims' ? ['--quiet'] : [])],
      { cwd },
    );
    t.deepEqual([status, stdout, readdirSync(cwd)], [2, '', []]);
    t.regex(stderr, /^bettiscope: [^\n]+\n$/);
    t.regex(stderr, message);
  });
}

test('--help lists the commands and their flags', async (t) => {
  t.regex((await bettiscope(['--help'])).stdout, /sweep[\s\S]*extract[\s\S]*reduce[\s\S]*homology[\s\S]*report/);
  t.regex((await bettiscope(['sweep', '--help'])).stdout, /--max-tokens/);
});

test('a command that runs on the CPU neither offers nor takes --device', async (t) => {
  for (const command of ['analyze', 'report', 'compare', 'sentences', 'features', 'train-detector']) {
    t.notRegex((await bettiscope([command, '--help'])).stdout, /--device/);
    t.regex((await runCli([command, 'any', '--device', 'cuda'])).stderr, /Unknown argument: device/);
  }
});

test('a switch with a value that yargs would take for false is refused', async (t) => {
  const { status, stderr } = await runCli([...SWEEP, '--standardize=yes'], { cwd: scratch(t) });
  t.is(status, 2);
  t.regex(stderr, /--standardize is a switch/);
});

test('durations are short', (t) => {
  t.deepEqual([0.4, 59.7, 135, 7300].map(duration), ['0 s', '1 min 0 s', '2 min 15 s', '2 h 1 min']);
});
