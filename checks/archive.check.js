// The archive for a GPU machine, unpacked in an empty folder, with no Node on the path.
import { statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ROOT, runProgram, scratch } from '../test/support/files.js';
import { programPath } from './support.js';

test('it is at most 55 MB, and checks every stage and four whole commands on the adapter', async (t) => {
  const [cwd, tools] = [scratch(t), scratch(t)];
  const archive = join(tools, 'packed.tar.xz');
  const packing = await runProgram(process.execPath, [join(ROOT, 'scripts/pack-gpu.js'), archive]);
  t.true(statSync(archive).size <= 55e6, packing.stdout);
  await runProgram('tar', ['-xf', archive], { cwd });
  for (const name of ['dirname', 'readlink']) symlinkSync(programPath(name), join(tools, name));
  const there = (name, ...args) =>
    runProgram(join(cwd, 'bettiscope-gpu', name), args, { cwd, env: { PATH: tools, PYTHON: undefined } });

  const { status, stdout, stderr } = await there('check');
  t.deepEqual(
    stdout.match(/^\w+(?=: agrees)/gm),
    [
      'extraction',
      'training',
      'explanation',
      'intervention',
      'reduction',
      'homology',
      ...['finetune', 'sweep', 'explain', 'intervene'],
    ],
    stderr,
  );
  t.true(status === 0 || /MISSED/.test(stdout));
  t.is(stderr.match(/Training on webgpu/g).length, 1);
  t.regex((await there('bettiscope', '--version')).stdout, /^\d+\.\d+/);
});
