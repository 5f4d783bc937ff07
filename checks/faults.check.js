// Every long command, killed at random moments or stopped by a full disk, must end as if nothing had happened.
// KILLS sets the number of kills.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import test from 'ava';
import { seededRandom } from '../dist/core/random.js';
import { essays } from '../test/support/essays.js';
import { bettiscope, CLI, runProgram, scratch, scratchFile, TINY_BERT, TINY_ENCODER } from '../test/support/files.js';
import { NODE_FLAGS } from '../test/support/node-flags.js';
import { contentsOf } from './results.js';

const KILLS = Number(process.env.KILLS ?? 7);
const [MODEL, ENCODER] = [
  ['--model', TINY_BERT],
  ['--encoder', TINY_ENCODER],
];
/** Each with the file in its folder that `--out` names, if it is not the folder itself. */
const COMMANDS = {
  sweep: { flags: [...MODEL, '--sample', 40, '--dims', 5, '--draws', 19, '--permutations', 19] },
  finetune: { flags: [...MODEL, '--epochs', 2, '--max-tokens', 32, '--dropout', 0.1, '--checkpoint-seconds', 0] },
  explain: { flags: [...MODEL, '--by', 'sentence', '--sample', 6, '--max-tokens', 200] },
  predict: { flags: [...MODEL, '--force'], file: 'labels.csv', blocks: 1 },
  features: { flags: [...ENCODER, '--force'], file: 'features.csv' },
  sentences: { flags: [...ENCODER, '--embedding', 'sbert'] },
  'train-detector': { flags: [...ENCODER, '--bags', 3] },
};
const names = Object.keys(COMMANDS);

/** Whether it was still at work by then. */
async function killedAfter(args, milliseconds, signal) {
  const child = spawn(process.execPath, [...NODE_FLAGS, CLI, ...args], { stdio: 'ignore' });
  const timer = setTimeout(() => child.kill(signal), milliseconds);
  const [, received] = await once(child, 'exit');
  clearTimeout(timer);
  return received === signal;
}

for (const [position, [name, { flags, file = '', blocks = 4 }]] of Object.entries(COMMANDS).entries()) {
  test.serial(`${name} ends with the same results after kills and a full disk`, async (t) => {
    const texts = scratchFile(t, 'texts.json', JSON.stringify(essays(60)));
    const argsFor = (folder) => [name, texts, ...flags, '--threads', 2, '--out', join(folder, file)].map(String);
    const finished = async (folder) => {
      const { status, stderr } = await bettiscope(argsFor(folder));
      t.is(status, 0, stderr);
      return contentsOf(folder);
    };
    const started = performance.now();
    const unbroken = await finished(scratch(t));
    const duration = performance.now() - started;

    const random = seededRandom(KILLS, name);
    let left = Math.floor((KILLS + position) / names.length);
    t.log(`${left} kills`);
    for (let isFirst = true; left > 0 || isFirst; isFirst = false) {
      const folder = scratch(t);
      if (isFirst) {
        // No file may grow past so many blocks of 512 bytes.
        const full = await runProgram('sh', [
          '-c',
          `ulimit -f ${blocks}; exec "$@"`,
          'sh',
          process.execPath,
          CLI,
          ...argsFor(folder),
          '--quiet',
        ]);
        t.regex(full.stderr, /^bettiscope: .*disk.*\n$/);
      }
      for (let kills = 0; kills < 2 && left > 0; kills++) {
        if (
          !(await killedAfter(
            argsFor(folder),
            (0.15 + 0.85 * random()) * duration,
            left % 4 === 0 ? 'SIGINT' : 'SIGKILL',
          ))
        )
          break;
        left--;
      }
      t.deepEqual(await finished(folder), unbroken);
    }
  });
}
