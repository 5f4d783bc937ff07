import { join } from 'node:path';
import test from 'ava';
import { analyze, compare, homologyOfFile, reduce, report, serve } from '../../dist/index.js';
import { savedCase } from '../support/cases.js';
import { ROOT, scratch, TINY_BERT } from '../support/files.js';

test('an option that would change nothing is refused by name', async (t) => {
  const [points, bars, npy] = ['points.csv', 'finite-bars.csv', 'torch-cdist.npy'].map((name) =>
    savedCase(`clouds/${name}`),
  );
  const states = (name) => ({ run: join(ROOT, 'test/fixtures/states', name), out: scratch(t) });
  const onlyCpu = /^--device does not apply here/;
  for (const [command, options, message] of [
    [analyze, { run: 'run', device: 'webgpu' }, onlyCpu],
    [report, { run: 'run', device: 'webgpu' }, onlyCpu],
    [compare, { runs: ['a', 'b'], device: 'webgpu' }, onlyCpu],
    [serve, { model: TINY_BERT, force: true }, /^--force does not apply/],
    [reduce, { ...states('layers-first.npy'), header: false }, /^--no-header applies to --texts/],
    [reduce, { ...states('by-layer.h5'), layerAxis: 1 }, /Leave out --layer-axis/],
    [homologyOfFile, { file: npy, header: true }, /^--header applies to a table in plain text/],
    [homologyOfFile, { file: npy, encoding: 'gbk' }, /^--encoding applies to a table in plain text/],
    [homologyOfFile, { file: points, explicit: true, threshold: 3, cycles: 2 }, /Leave out --cycles/],
    [homologyOfFile, { file: bars, against: bars, metric: 'chord' }, /^--metric does not apply to saved diagrams/],
  ])
    await t.throwsAsync(command(options), { name: 'UserError', message });
});
