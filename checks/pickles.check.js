// Runs the line that converts a .pt file.
import { delimiter, dirname, join } from 'node:path';
import test from 'ava';
import { openRun, reduce } from '../dist/index.js';
import { bettiscope, runProgram, scratch } from '../test/support/files.js';

const PYTHON = process.env.PYTHON ?? 'python3';

test.serial('the line in the refusal of a .pt file converts a tensor, a tuple and a dictionary', async (t) => {
  const cwd = scratch(t);
  const save = `import torch; x = torch.arange(72.).view(3, 6, 4).bfloat16()
for name, own in dict(tensor=x, tuple=tuple(x), dictionary=dict(enumerate(x)), labelled=dict(hidden=tuple(x), labels=list('ababab'))).items(): torch.save(own, f"my {name}.pt")`;
  await runProgram(PYTHON, ['-c', save], { cwd });
  for (const name of ['tensor', 'tuple', 'dictionary', 'labelled']) {
    const [line] = /python -c .*/.exec((await bettiscope(['sweep', `my ${name}.pt`], { cwd })).stderr);
    const { stderr } = await runProgram('sh', ['-c', line], {
      cwd,
      env: { PATH: dirname(PYTHON) + delimiter + process.env.PATH },
    });
    const layerAxis = name === 'dictionary' ? 0 : undefined;
    const { run } = await reduce({ run: join(cwd, `my ${name}.npz`), layerAxis, method: 'none', out: scratch(t) });
    t.deepEqual([...(await (await openRun(run)).states('02')).data.slice(0, 3)], [48, 49, 50], stderr);
    t.is((await (await openRun(run)).texts())[1].label, name === 'labelled' ? 'b' : '');
  }
});
