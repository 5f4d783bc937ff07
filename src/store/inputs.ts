/** No command replaces or deletes a file that it reads. Every output folder and file is opened with its command's inputs. */
import { fstatSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { falseIfUserError, UserError } from '../core/errors.js';
import { ignoreProgress } from '../core/progress.js';
import { fileOf } from '../data/array-files.js';
import { statOf } from '../io/files.js';
import { STANDARD_INPUT, sourceName } from '../io/text.js';
import { isWork } from './draft.js';

async function isFolder(path: string): Promise<boolean> {
  return (await statOf(path))?.isDirectory() === true;
}

async function ofFile(path: string): Promise<string[]> {
  return [path, fileOf(path)];
}

async function ofTexts(path: string): Promise<string[]> {
  if (!(await isFolder(path))) return ofFile(path);
  return (await import('../data/tables/text-folder.js')).textFilesIn(path);
}

/** An adapter also reads its base, and a detector its encoder. */
async function ofModel(model: string): Promise<string[]> {
  if (!(await isFolder(model))) return [];
  const { DETECTOR_FILES, isDetector, readDetector } = await import('./detector-folder.js');
  if (!isDetector(model)) {
    const { findSources } = await import('../model/files/sources.js');
    return (await findSources(model, ignoreProgress)).files();
  }
  const { encoder } = (await readDetector(model)).recipe;
  const own = Object.values(DETECTOR_FILES).map((name) => join(model, name));
  return [...own, ...(encoder ? await ofModel(encoder.model) : [])];
}

async function ofRun(run: string): Promise<string[]> {
  const { readRecord } = await import('./run/record.js');
  const record = join(run, 'run.json');
  const { stages } = await readRecord(record);
  return [record, ...Object.values(stages).flatMap(({ files }) => Object.keys(files).map((name) => join(run, name)))];
}

/** The options that name inputs, and the files that are read for each. A folder that `run` names is the command's own. */
const FILES_READ = {
  ...{ texts: ofTexts, validation: ofTexts, test: ofTexts },
  ...{ run: ofFile, states: ofFile, file: ofFile, against: ofFile, weights: ofFile, lexicon: ofFile },
  // A hub model is not fetched here. A command that could overwrite a local base of one lists its files.
  modelFiles: ofFile,
  ...{ model: ofModel, encoder: ofModel, like: ofRun, runs: ofRun },
};

/** A command's options. */
export type Inputs = { readonly [Option in keyof typeof FILES_READ]?: unknown };

/** Every path and link to a file gives the same identity. Some network disks number no files. */
function identify(path: string): { identity: string; name: string } | undefined {
  try {
    const real = path === STANDARD_INPUT ? path : realpathSync(path);
    const found = real === STANDARD_INPUT ? fstatSync(0, { bigint: true }) : statSync(real, { bigint: true });
    if (found.isFile()) return { identity: found.ino ? `${found.dev}:${found.ino}` : real, name: basename(real) };
  } catch {
    // What cannot be reached is neither read nor lost.
  }
  return undefined;
}

async function filesRead(inputs: Inputs): Promise<string[]> {
  const files: string[][] = [];
  for (const [option, filesOf] of Object.entries(FILES_READ)) {
    const given = inputs[option as keyof Inputs];
    // A list of texts holds the texts themselves.
    // An input that cannot be opened is refused by the command itself, in its own words.
    for (const path of filesOf === ofTexts ? [given] : [given].flat())
      if (typeof path === 'string') files.push((await filesOf(path).catch(falseIfUserError)) || []);
  }
  return files.flat();
}

/** Refuses to go on if any of these files, which may be replaced or deleted, is one that the command reads. */
export type InputGuard = (paths: readonly string[]) => void;

export async function inputGuard(inputs: Inputs): Promise<InputGuard> {
  const read = new Map<string | undefined, string>();
  for (const file of await filesRead(inputs)) {
    const found = identify(file);
    if (!found) continue;
    if (isWork(found.name))
      throw new UserError(`${file} is work in progress, which gets deleted. Copy it under another name.`);
    read.set(found.identity, file);
  }
  return (paths) => {
    for (const path of read.size > 0 ? paths : []) {
      const input = read.get(identify(resolve(path))?.identity);
      if (input === undefined) continue;
      const alias = resolve(input) === resolve(path) ? '' : ` (${sourceName(input)})`;
      throw new UserError(`${path} is this command’s own input${alias}, which would be lost. Choose another --out.`);
    }
  };
}
