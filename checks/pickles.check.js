// Runs the snippets of the manual's page for Python, and the line that converts a .pt file.
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import test from 'ava';
import { openRun, reduce } from '../dist/index.js';
import { bettiscope, CLI, ROOT, runProgram, SAMPLE, scratch } from '../test/support/files.js';
import { assertClose } from '../test/support/numbers.js';
import { openPage } from './browser.js';
import { resultOf } from './support.js';

const PYTHON = process.env.PYTHON ?? 'python3';

test.serial('a hook’s states are swept, read by pandas, and shown in a notebook’s frame', async (t) => {
  const cwd = scratch(t);
  copyFileSync(SAMPLE, join(cwd, 'texts.csv'));
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(CLI, join(cwd, 'node_modules/.bin/bettiscope'));
  const cells = Array.from(
    readFileSync(join(ROOT, 'docs/python.md'), 'utf8').matchAll(/```python\n(.*?)```/gs),
    ([, code]) => code,
  );
  // As in a notebook, the last cell's last line is what is shown.
  const shown = cells
    .join('\n')
    .replace(/(.+)\n$/, 'Path("cell.html").write_text(($1)._repr_html_(), encoding="utf-8")');
  writeFileSync(join(cwd, 'cells.py'), shown);
  const { status, stdout, stderr } = await runProgram(PYTHON, ['cells.py'], { cwd });
  t.is(status, 0, stderr);
  t.regex(stdout, /probeAccuracy.*\n01 .*\n06 +(1\.0|0\.9)/s);

  const own = await resultOf(
    'extract',
    SAMPLE,
    '--model',
    'sentence-transformers/all-MiniLM-L6-v2',
    '--out',
    scratch(t),
  );
  const [hooked, extracted] = await Promise.all(
    [join(cwd, 'runs/hooked'), own.run].map(async (run) => (await openRun(run)).states('04')),
  );
  assertClose(t, hooked.data, extracted.data, 1e-4);

  const { page, faults } = await openPage(t, join(cwd, 'cell.html'));
  const frame = page.frameLocator('iframe');
  await frame.locator('[name=layout]').selectOption('umap');
  await frame.locator('#map', { hasText: 'UMAP 1' }).waitFor();
  t.deepEqual(faults, []);
});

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
