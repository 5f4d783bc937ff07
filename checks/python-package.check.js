// The Python package of the last commit: built from its git URL, installed away from the checkout, linted, typed and tested.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { ROOT, runProgram } from '../test/support/files.js';
import { openPage } from './browser.js';

const PYTHON = process.env.PYTHON ?? 'python3';
const cwd = mkdtempSync(join(tmpdir(), 'bettiscope-python-'));
const [PACKAGE, installed] = [join(ROOT, 'python'), join(cwd, 'installed')];
test.after.always(() => rmSync(cwd, { recursive: true, force: true }));

async function succeeds(t, program, args, env) {
  const own = { HF_HUB_OFFLINE: process.env.HF_HUB_OFFLINE, PYTHONDONTWRITEBYTECODE: '1', ...env };
  const { status, stdout, stderr } = await runProgram(program, args, { cwd, env: own });
  t.is(status, 0, stdout + stderr);
  return stdout;
}

/** Runs the Python that has PyTorch, with the wheel's package. */
const withPackage = (t, args) => succeeds(t, PYTHON, args, { PYTHONPATH: installed });
const cells = Array.from(
  readFileSync(join(ROOT, 'docs/python.md'), 'utf8').matchAll(/```python\n(.*?)```/gs),
  ([, code]) => code,
);

test.serial(
  'its wheel is under 100 MB, and in a fresh environment the manual’s first lines find BERT’s ring',
  async (t) => {
    const fresh = join(cwd, 'fresh/bin/python');
    await succeeds(t, PYTHON, ['-m', 'venv', 'fresh']);
    await succeeds(t, fresh, ['-m', 'pip', 'wheel', '--no-deps', `git+${pathToFileURL(ROOT)}#subdirectory=python`]);
    const wheel = readdirSync(cwd).find((name) => name.endsWith('.whl'));
    t.log(wheel, statSync(join(cwd, wheel)).size);
    t.true(statSync(join(cwd, wheel)).size < 100e6);
    await succeeds(t, fresh, ['-m', 'pip', 'install', '--no-compile', wheel]);
    await succeeds(t, fresh, ['-m', 'pip', 'install', '--no-compile', '--no-deps', '--target', installed, wheel]);
    t.regex(await succeeds(t, join(cwd, 'fresh/bin/bettiscope'), ['serve', '--help']), /--port/);
    t.regex(await succeeds(t, fresh, ['-c', cells[0]]), /“month” close into a ring at layer 12/);
  },
);

test.serial('it passes Ruff, mypy and its tests', async (t) => {
  await withPackage(t, ['-m', 'ruff', 'check', '--no-cache', PACKAGE]);
  await withPackage(t, ['-m', 'ruff', 'format', '--no-cache', '--check', PACKAGE]);
  await withPackage(t, ['-m', 'mypy', '--config-file', join(PACKAGE, 'pyproject.toml'), '-p', 'bettiscope']);
  await withPackage(t, ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', join(PACKAGE, 'tests')]);
});

test.serial('the manual’s captured states are swept, and their report works in a notebook’s frame', async (t) => {
  const shown = 'open("cell.html", "w", encoding="utf-8").write(captured._repr_html_())';
  writeFileSync(join(cwd, 'cells.py'), [...cells, shown].join('\n'));
  t.regex(await withPackage(t, ['cells.py']), /probeAccuracy.*\n01 .*\n06 +(1\.0|0\.9)/s);
  const { page, faults } = await openPage(t, join(cwd, 'cell.html'));
  const frame = page.frameLocator('iframe');
  await frame.locator('[name=layout]').selectOption('umap');
  await frame.locator('#map', { hasText: 'UMAP 1' }).waitFor();
  t.deepEqual(faults, []);
});

test.serial('the example notebook finds the ring, its use, and the words that matter', async (t) => {
  const printed = await withPackage(t, ['-m', 'IPython', join(installed, 'bettiscope/_product/examples/ring.ipynb')]);
  t.regex(printed, /close into a ring.*The model uses the plane of the order of “month”.*\bbad\b/s);
});
