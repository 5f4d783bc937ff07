import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { ROOT, runProgram, scratchFile } from '../support/files.js';

const UNSET = { ORT_DISABLE_TELEMETRY: undefined, NVIDIA_TF32_OVERRIDE: undefined };

/**
 * The variables as native code sees them once a worker has opened a device: a diagnostic report reads the process's own
 * environment. The main thread imports nothing of ours, and is blocked throughout. No session is opened.
 */
async function seenAfterWorker(t, env) {
  const script = `
    import { writeSync } from 'node:fs';
    import { isMainThread, Worker, workerData } from 'node:worker_threads';
    if (isMainThread) {
      const done = new Int32Array(new SharedArrayBuffer(4));
      new Worker(new URL(import.meta.url), { workerData: done });
      Atomics.wait(done, 0, 0, 60_000);
    } else {
      const { openDevice } = await import('${pathToFileURL(join(ROOT, 'dist/engine/device.js'))}');
      await openDevice('cuda', 1);
      const { ORT_DISABLE_TELEMETRY, NVIDIA_TF32_OVERRIDE } = process.report.getReport().environmentVariables;
      writeSync(1, JSON.stringify([ORT_DISABLE_TELEMETRY, NVIDIA_TF32_OVERRIDE]));
      Atomics.store(workerData, 0, 1);
      Atomics.notify(workerData, 0);
    }`;
  const { stdout, stderr } = await runProgram(process.execPath, [scratchFile(t, 'host.mjs', script)], { env });
  t.is(stderr, '');
  return JSON.parse(stdout);
}

test('from a host program’s worker thread, telemetry and TF32 are turned off where native code looks', async (t) => {
  t.deepEqual(await seenAfterWorker(t, UNSET), ['1', '0']);
});

test('a user’s own value stays', async (t) => {
  t.deepEqual(await seenAfterWorker(t, { ...UNSET, NVIDIA_TF32_OVERRIDE: '1' }), ['1', '1']);
});
