import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { runJob } from '../../dist/jobs/pieces.js';
import { scratch } from '../support/files.js';

async function squares(folder, { settings = 'a', failAt } = {}) {
  const computed = [];
  const compute = async (piece) => {
    if (piece === failAt) throw new Error('interrupted');
    computed.push(piece);
    return { square: { shape: [], data: Int32Array.of(piece * piece) } };
  };
  const pieces = [0, 1, 2, 3];
  const read = await runJob(
    { name: 'squares', settings, pieces, unit: 'layers', sizeOf: () => 1, concurrency: 1, compute },
    { pieces: folder },
    () => {},
  );
  return { computed, results: await Promise.all(pieces.map(async (piece) => (await read(piece)).square.data[0])) };
}

test('a job resumes with the pieces that are missing or damaged', async (t) => {
  const folder = scratch(t);
  await t.throwsAsync(squares(folder, { failAt: 2 }), { message: 'interrupted' });
  t.deepEqual(await squares(folder), { computed: [2, 3], results: [0, 1, 4, 9] });
  truncateSync(join(folder, readdirSync(folder)[0]), 20);
  const { computed, results } = await squares(folder);
  t.deepEqual([computed.length, results], [1, [0, 1, 4, 9]]);
});

test('other settings reuse nothing', async (t) => {
  const folder = scratch(t);
  await squares(folder);
  t.deepEqual((await squares(folder, { settings: 'b' })).computed, [0, 1, 2, 3]);
});
