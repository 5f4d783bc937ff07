import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { indexSafetensors, readTensors, writeSafetensors } from '../../dist/io/safetensors.js';
import { NODE_FLAGS } from './node-flags.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');
export const TINY_BERT = join(ROOT, 'test/fixtures/tiny-bert');
export const TINY_ENCODER = join(ROOT, 'test/fixtures/tiny-encoder');
export const SAMPLE = join(ROOT, 'examples/two-topics.csv');

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), 'utf8'));
}

export function fixture(name) {
  return readJson(ROOT, 'test/fixtures', name);
}

/** A new folder that is deleted after the test. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), 'bettiscope-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(t, name, contents) {
  const path = join(scratch(t), name);
  writeFileSync(path, contents);
  return path;
}

/** A copy of a tiny model, with changes to its config and to its list of [name, tensor] entries. */
export async function alteredModel(t, { model = TINY_BERT, config = {}, tensors = (entries) => entries } = {}) {
  const folder = scratch(t);
  cpSync(model, folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ ...readJson(folder, 'config.json'), ...config }));
  const path = join(folder, 'model.safetensors');
  const entries = Object.entries(await readTensors(await indexSafetensors(path)));
  await writeSafetensors(path, Object.fromEntries(tensors(entries)));
  return folder;
}

export function runProgram(program, args, { env, input, ...options } = {}) {
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { maxBuffer: 2 ** 28, ...options, env: { ...process.env, ...env } },
      (error, stdout, stderr) => resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.end(input);
  });
}

/** Runs the command line. It never reaches the hub unless the test allows it. */
export function bettiscope(args, { env, ...options } = {}) {
  return runProgram(process.execPath, [...NODE_FLAGS, CLI, ...args.map(String)], {
    ...options,
    env: { HF_HUB_OFFLINE: '1', ...env },
  });
}

/** Calls a command in another process, and kills that when a task has done `done` units. */
export async function runUntilKilled(command, options, task, done) {
  const script = `
    import { ${command} } from ${JSON.stringify(pathToFileURL(join(ROOT, 'dist/index.js')))};
    const onProgress = (event) => event.task === '${task}' && event.done >= ${done} && process.kill(process.pid, 'SIGKILL');
    await ${command}({ ...${JSON.stringify(options)}, onProgress });`;
  const { status, stderr } = await runProgram(process.execPath, [...NODE_FLAGS, '--input-type=module', '-e', script]);
  if (status !== 'SIGKILL') throw new Error(`The process was not killed: ${stderr}`);
}
