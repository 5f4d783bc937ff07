// A command accepts no option that it does not use: each must change what is computed. A refusal is no change, and nor
// is the record of the settings.

import '../support/blank-figures.js';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { COMMANDS } from '../../dist/cli/commands.js';
import { flagsOf } from '../../dist/cli/flags.js';
import { executorSchema, slurmSchema } from '../../dist/commands/cluster/options.js';
import { UserError } from '../../dist/index.js';
import { asTrial, CALLS, OTHER } from '../support/option-trials.js';
import { sharedFolder } from '../support/runs.js';

/** These change only how fast the work goes, or need a client of their own. Other tests hold them. */
const UNSEEN = {
  all: ['threads'],
  finetune: ['checkpointSeconds'],
  serve: ['host', 'port', 'queue', 'seed', 'parser'],
};
/** These need a device or a program, which `checks/` has. Here they may be refused for the lack of it. */
const MAY_LACK = { device: /cuda/i, parser: /link.grammar/i };
/**
 * These are read and checked, and rightly change no result. Every command takes the same columns, though `explain` samples
 * single texts and `sentences` names a text only to refuse it. The model of `intervene` must be its run's own.
 */
const ONLY_CHECKED = { explain: 'groupColumn', sentences: 'idColumn', intervene: 'model' };

/** Calls a command with its files at `place`, and gives either what it computed or its refusal. */
async function outcomeOf(way, place, { on, run, ...given }) {
  const options = { threads: 1, ...(way.names.includes('out') && { out: place }), ...given };
  try {
    const call = way.call ?? (async (...all) => (await way.command.run(...all)).json());
    return { computed: await way.computed(await call(options, ...[run ? place : on].flat())) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { refusal: error.message };
  }
}

/** Names a new file or folder, which is a copy of `original` if that exists. */
function newPlace({ file = 'result' }, original) {
  const place = join(sharedFolder(), file);
  if (original && existsSync(original)) cpSync(original, place, { recursive: true });
  return place;
}

/** A plain value under the option's own name may be no more than its record. */
const without = (name, computed) =>
  JSON.stringify(computed, (key, value) =>
    key === name && typeof value !== 'object' ? undefined : typeof value === 'bigint' ? String(value) : value,
  );

/** Tries each option on a copy of a finished result, so that one which is not recorded shows too, by the old result. */
async function faultsOf(way, names) {
  const [faults, finished] = [[], new Map()];
  let wasForced = false;
  for (const name of names.filter((own) => own !== 'out' && own !== 'force')) {
    const trial = way.other?.[name] ?? OTHER[name];
    if (trial === undefined) throw new Error(`${name} needs a value to try.`);
    // Options that go `along` with the value only let it be accepted.
    const { context, value, along } = asTrial(trial);
    const [usual, key] = [{ ...way.usual, ...context }, JSON.stringify(context)];
    if (!finished.has(key)) {
      const place = newPlace(way, usual.run);
      finished.set(key, { place, ...(await outcomeOf(way, place, usual)) });
    }
    const before = finished.get(key);
    if (before.refusal) throw new Error(`${name} has no result to change: ${before.refusal}`);
    const [place, changed] = [newPlace(way, before.place), { ...usual, [name]: value, ...along }];
    let after = await outcomeOf(way, place, changed);
    if (after.refusal && names.includes('force')) {
      after = await outcomeOf(way, place, { ...changed, force: true });
      wasForced ||= !after.refusal;
    }
    if (after.refusal) {
      if (!MAY_LACK[name]?.test(after.refusal)) faults.push(`${name} is refused: ${after.refusal}`);
    } else if (without(name, after.computed) === without(name, before.computed)) faults.push(`${name} changes nothing`);
  }
  if (names.includes('out') && ![...finished.values()].some(({ place }) => existsSync(place)))
    faults.push('out changes nothing');
  if (names.includes('force') && !wasForced) faults.push('force changes nothing');
  return faults;
}

const optionsOf = (schema) => flagsOf([schema]).map(({ option }) => option);

for (const { name, load } of COMMANDS) {
  test.serial(`every option of ${name} changes what it computes`, async (t) => {
    const [command, calls] = [(await load()).default, await CALLS[name]()];
    const schemas = command.schemas.filter((schema) => schema !== executorSchema && schema !== slurmSchema);
    const left = [...UNSEEN.all, ...(UNSEEN[name] ?? []), ONLY_CHECKED[name]];
    for (const [position, schema] of schemas.entries()) {
      const way = { ...calls[position], command, names: optionsOf(schema) };
      t.deepEqual(
        await faultsOf(
          way,
          way.names.filter((option) => !left.includes(option)),
        ),
        [],
      );
      if (ONLY_CHECKED[name]) {
        const absent = { ...way.usual, [ONLY_CHECKED[name]]: 'absent' };
        t.regex((await outcomeOf(way, newPlace(way, absent.run), absent)).refusal, /absent/);
      }
    }
  });
}

test('an option that is only recorded, or only refused, is found', async (t) => {
  const run = async ({ dims = 1, seed = 0, tested }) => {
    if (tested) throw new UserError('No.');
    return { json: () => ({ seed, squared: dims ** 2 }) };
  };
  const names = ['dims', 'seed', 'tested'];
  const way = { command: { run }, names, computed: (result) => result };
  t.deepEqual(await faultsOf(way, names), ['seed changes nothing', 'tested is refused: No.']);
});
