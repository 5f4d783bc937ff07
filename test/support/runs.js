// Runs for tests that need one only as their input. Drawing the page is most of a small sweep.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { doPart } from '../../dist/commands/cluster/commands.js';
import { sweep } from '../../dist/index.js';
import { scratch } from './files.js';

const folder = mkdtempSync(join(tmpdir(), 'bettiscope-'));
process.once('exit', () => rmSync(folder, { recursive: true, force: true }));

/** A new folder that lasts as long as the test file. */
export const sharedFolder = () => mkdtempSync(join(folder, 'shared-'));

/** Makes a run once for each set of options, and gives every test a copy of its own. */
function sharedRuns(make) {
  const made = new Map();
  const build = async (options) => {
    const out = sharedFolder();
    await make({ ...options, out });
    return out;
  };
  return async (t, options) => {
    const [key, copy] = [JSON.stringify(options), scratch(t)];
    if (!made.has(key)) made.set(key, build(options));
    cpSync(await made.get(key), copy, { recursive: true });
    return copy;
  };
}

export const sweptRun = sharedRuns(sweep);

/** A sweep that stops before its report. */
export const analysedRun = sharedRuns((options) => doPart('sweep', options, { kind: 'until', stage: 'report' }));

/** Leaves the tests out of a run whose claims are not looked at. */
export const NO_DRAWS = { draws: 0, alphaDraws: 0, permutations: 0 };
