import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { extract } from '../../dist/index.js';
import { withLockedFolder } from '../../dist/store/folder-lock.js';
import { OutputFolder } from '../../dist/store/output-folder.js';
import { CLI, ROOT, readJson, runProgram, SAMPLE, scratch, TINY_BERT } from '../support/files.js';

const moduleAt = (path) => JSON.stringify(pathToFileURL(join(ROOT, 'dist', path)));
const runScript = (script, options) => runProgram(process.execPath, ['--input-type=module', '-e', script], options);
const open = (path, use) => OutputFolder.open({ path, recordName: 'run.json', inputs: {} }, use);

function lockedBy(t, signature, secondsAgo) {
  const folder = scratch(t);
  const [path, then] = [join(folder, 'bettiscope.lock'), Date.now() / 1000 - secondsAgo];
  writeFileSync(path, signature);
  utimesSync(path, then, then);
  return folder;
}

/** Runs a script, and kills it before its renaming or deleting number `step`. Says whether it came so far. */
async function isKilledAt(step, script) {
  const { status, stderr } = await runScript(`
    import fs from 'node:fs/promises';
    import { existsSync } from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    let left = ${step};
    for (const name of ['rename', 'rm', 'rmdir']) {
      const act = fs[name];
      fs[name] = (...args) => (existsSync(args[0]) && left-- === 0 ? process.kill(process.pid, 'SIGKILL') : act(...args));
    }
    syncBuiltinESMExports();
    ${script}`);
  if (status !== 0 && status !== 'SIGKILL') throw new Error(stderr);
  return status === 'SIGKILL';
}

test('killed at any step of a replacement, a folder ends with the old files and the pieces, or the new files alone', async (t) => {
  const outcomes = new Set();
  const piece = `pieces/bettiscope-${'0'.repeat(32)}.json`;
  for (let step = 0, isKilled = true; isKilled; step++) {
    const path = scratch(t);
    mkdirSync(join(path, 'pieces'));
    for (const name of ['kept', 'gone', piece]) writeFileSync(join(path, name), 'old');
    writeFileSync(join(path, 'run.json'), '{"format": 1, "files": {"gone": 3, "kept": 3}}');
    isKilled = await isKilledAt(
      step,
      `const { OutputFolder } = await import(${moduleAt('store/output-folder.js')});
      await OutputFolder.open({ path: ${JSON.stringify(path)}, recordName: 'run.json', inputs: {} }, async (folder) => {
        const draft = await folder.draft('pieces');
        for (const name of ['kept', 'added']) await fs.writeFile(draft.output(name), 'new');
        await folder.commit(draft, { replaced: ['kept', 'gone'], record: (files) => ({ format: 1, files }) });
      });`,
    );
    await open(path, async () => {});
    const names = Object.keys(readJson(path, 'run.json').files);
    const isOld = names.includes('gone');
    t.deepEqual(readdirSync(path).sort(), [...names, ...(isOld ? ['pieces'] : []), 'run.json']);
    t.is(existsSync(join(path, piece)), isOld);
    outcomes.add(names.map((name) => `${name} ${readFileSync(join(path, name))}`).join());
  }
  t.deepEqual([...outcomes], ['gone old,kept old', 'added new,kept new']);
});

test('a run that was killed as it wrote its first record ends with no stray file', async (t) => {
  const out = scratch(t);
  const options = { texts: SAMPLE, model: TINY_BERT, out };
  const script = `await (await import(${moduleAt('index.js')})).extract(${JSON.stringify(options)});`;
  t.true(await isKilledAt(0, script));
  t.false(existsSync(join(out, 'run.json')));
  await extract(options);
  t.deepEqual(readdirSync(out).sort(), ['run.json', 'states.h5']);
});

test('killed at any step of taking over a lock, a process leaves nothing that the next does not remove', async (t) => {
  for (let step = 0, isKilled = true; isKilled; step++) {
    const folder = lockedBy(t, 'process 1 on elsewhere', 61);
    isKilled = await isKilledAt(
      step,
      `const { withLockedFolder } = await import(${moduleAt('store/folder-lock.js')});
      await withLockedFolder(${JSON.stringify(folder)}, async () => {});`,
    );
    await withLockedFolder(folder, async () => {});
    t.deepEqual(readdirSync(folder), []);
  }
});

test('a lock whose heartbeat has stopped is taken over, whatever host and process it names', async (t) => {
  const enter = (folder) => withLockedFolder(folder, async () => 'entered');
  for (const holder of [`process ${process.ppid} on ${hostname()}`, 'process 1 on elsewhere']) {
    t.is(await enter(lockedBy(t, holder, 61)), 'entered');
    await t.throwsAsync(enter(lockedBy(t, holder, 1)), { message: /is in use by process/ });
  }
  await t.throwsAsync(enter(lockedBy(t, 'my own notes', 1e6)), { message: /is in use/ });
});

test('a requeued task waits out its own lock from another node', async (t) => {
  const folder = lockedBy(t, 'process 1 on elsewhere in the job ours', 8);
  const script = `
    const { withLockedFolder } = await import(${moduleAt('store/folder-lock.js')});
    await withLockedFolder(${JSON.stringify(folder)}, async () => {});`;
  t.regex((await runScript(script, { env: { SLURM_JOB_NAME: 'theirs' } })).stderr, /is in use/);
  t.like(await runScript(script, { env: { SLURM_JOB_NAME: 'ours' } }), { status: 0 });
});

test('the heartbeat goes on while the main thread is busy', async (t) => {
  const lock = join(scratch(t), 'bettiscope.lock');
  await withLockedFolder(join(lock, '..'), async () => {
    utimesSync(lock, 0, 0);
    for (let waits = 0; waits < 600 && statSync(lock).mtimeMs === 0; waits++)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    t.not(statSync(lock).mtimeMs, 0);
  });
});

test('a holder whose lock was taken over saves nothing, and leaves the new lock alone', async (t) => {
  const path = scratch(t);
  const lock = join(path, 'bettiscope.lock');
  const late = open(path, async (folder) => {
    const draft = await folder.draft('pieces');
    rmSync(lock);
    writeFileSync(lock, 'process 1 on elsewhere');
    await folder.commit(draft, { replaced: [], record: () => ({}) });
  });
  await t.throwsAsync(late, { message: /Another process took over/ });
  t.deepEqual([existsSync(lock), existsSync(join(path, 'run.json'))], [true, false]);
});

test('work goes on when no one reads its progress any more', async (t) => {
  const out = scratch(t);
  const command = [process.execPath, CLI, 'extract', SAMPLE, '--model', TINY_BERT, '--out', out];
  await runProgram('sh', ['-c', '"$@" 2>&1 | head -1', 'sh', ...command]);
  t.deepEqual(readdirSync(out).sort(), ['run.json', 'states.h5']);
});
