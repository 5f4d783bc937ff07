import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import test from 'ava';
import { build } from 'esbuild';
import { sharedArray } from '../../dist/core/parallel.js';
import { startWorkerPool } from '../../dist/jobs/worker-pool.js';
import * as topologyKernels from '../../dist/topology/kernels.js';
import { scratch } from '../support/files.js';
import { failing, meeting } from './kernels.js';

const DIST = new URL('../../dist/', import.meta.url);
const KERNELS = new URL('./kernels.js', import.meta.url);
const NUMBERING = { name: 'numbering', prepare: () => (chunk) => chunk };

function runWithWorker(t, kernel, chunks, module = KERNELS) {
  const { run, close } = startWorkerPool(module, 2);
  t.teardown(close);
  return run(kernel, sharedArray(Int32Array, 1), chunks);
}

test.serial('a worker starts and works while its caller never yields', (t) => {
  const outputs = runWithWorker(t, meeting, 4);
  t.deepEqual(
    outputs.map(({ chunk }) => chunk),
    [0, 1, 2, 3],
  );
  t.true(outputs.some(({ isWorker }) => isWorker));
});

for (const [fault, kernel, module, cause] of [
  ['a kernel that throws', failing, KERNELS, /The worker fails/],
  ['an unknown kernel', NUMBERING, KERNELS, /exports no kernel named "numbering"/],
  ['a module that does not load', NUMBERING, new URL('./absent.js', import.meta.url), /absent\.js/],
]) {
  test.serial(`the caller makes up for a worker with ${fault}, and warns of it`, async (t) => {
    const warned = once(process, 'warning');
    // The pool's workers do not keep a process alive.
    const keepAlive = setTimeout(() => {}, 60_000);
    t.teardown(() => clearTimeout(keepAlive));
    t.deepEqual(runWithWorker(t, kernel, 3, module), [0, 1, 2]);
    const [{ code, message }] = await warned;
    t.is(code, 'BETTISCOPE_WORKER_FAILED');
    t.regex(message, cause);
  });
}

test.serial('a worker does the chunks of a caller that is a minified bundle', async (t) => {
  const outfile = join(scratch(t), 'bundle.mjs');
  await build({
    stdin: {
      contents: "export * from './jobs/worker-pool.js'; export * as kernels from './topology/kernels.js';",
      resolveDir: fileURLToPath(DIST),
    },
    outfile,
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    // The command line's bundle lies here, and finds the worker's file from here.
    define: { 'import.meta.url': JSON.stringify(new URL('cli/main.js', DIST)) },
  });
  const bundle = await import(pathToFileURL(outfile));
  const namesOf = (kernels) => Object.values(kernels).map(({ name }) => name);
  t.deepEqual(namesOf(bundle.kernels).sort(), [...new Set(namesOf(topologyKernels))].sort());

  const { run, close } = bundle.startWorkerPool(new URL('topology/kernels.js', DIST), 2);
  t.teardown(close);
  const points = { rows: 2, columns: 2, data: Float64Array.of(0, 0, 3, 4) };
  const squared = sharedArray(Float64Array, 4);
  // The caller computes nothing, so any distance is the worker's.
  const onlyWaits = () => {
    const pause = sharedArray(Int32Array, 1);
    for (let tries = 0; tries < 3000 && !(squared[1] && squared[2]); tries++) Atomics.wait(pause, 0, 0, 20);
    return () => {};
  };
  run({ ...bundle.kernels.distanceRows, prepare: onlyWaits }, { points, squared }, 1);
  t.deepEqual([...squared], [0, 25, 25, 0]);
});
