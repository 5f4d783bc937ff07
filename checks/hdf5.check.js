import { join } from 'node:path';
import test from 'ava';
import { barsOf, openRun, sweep } from '../dist/index.js';
import { fixture, runProgram, scratch, TINY_BERT } from '../test/support/files.js';
import { NO_DRAWS } from '../test/support/runs.js';
import { programPath } from './support.js';

const READ_WITH_H5PY = `
import h5py, json, sys
states, reduced, diagrams = (h5py.File(f"{sys.argv[1]}/{name}.h5") for name in ["states", "reduced", "diagrams"])
datasets = [states[name] for name in ["states", "head", "logits", "tokens"]] + [reduced["02"], diagrams["00/alpha/h1"]]
print(json.dumps({
    "types": [f"{dataset.dtype} {dataset.shape}" for dataset in datasets],
    "texts": list(states["text"].asstr()),
    "states": states["states"][2].flatten().tolist(),
    "loops": diagrams["02/alpha/h1"][:].tolist(),
    "lastDeath": str(diagrams["head/rips/h0"][-1, 1]),
}))`;

test.serial('h5py and h5dump read a run’s files', async (t) => {
  const texts = fixture('tiny-bert.json').cases.map(({ text }) => text);
  const { run: path } = await sweep({ texts, model: TINY_BERT, dims: 5, ...NO_DRAWS, out: scratch(t) });
  const run = await openRun(path);
  const python = await runProgram(process.env.PYTHON ?? 'python3', ['-c', READ_WITH_H5PY, path]);
  t.is(python.stderr, '');
  t.deepEqual(JSON.parse(python.stdout), {
    types: [
      'float32 (4, 11, 12)',
      'float32 (11, 12)',
      'float32 (11, 3)',
      'int32 (11,)',
      'float32 (11, 5)',
      'float64 (0, 2)',
    ],
    texts,
    states: [...(await run.states('02')).data],
    loops: barsOf((await run.diagrams('02')).alpha[1]),
    lastDeath: 'inf',
  });
  for (const [name, expected] of [
    ['states', /H5T_CSET_UTF8/],
    ['reduced', /DATASET "head"/],
    ['diagrams', /0, inf/],
  ]) {
    const { status, stdout, stderr } = await runProgram(programPath('h5dump'), [join(path, `${name}.h5`)]);
    t.deepEqual([status, stderr], [0, '']);
    t.regex(stdout, expected);
  }
});
