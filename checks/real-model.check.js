import { readFileSync } from 'node:fs';
import test from 'ava';
import { readHdf5 } from '../dist/io/hdf5.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { scratch } from '../test/support/files.js';
import { assertClose } from '../test/support/numbers.js';
import { dataFile, resultOf } from './support.js';

const TEXTS = dataFile('reference/bert-base-uncased.jsonl');
const valuesOf = (path, name) => readHdf5(path, (file) => file.get(name).value);

test.serial('token ids equal Hugging Face’s', async (t) => {
  const { tokenizer } = await openCheckpoint('google-bert/bert-base-uncased', () => {});
  for (const line of readFileSync(TEXTS, 'utf8').trim().split('\n')) {
    const { text, ids } = JSON.parse(line);
    t.deepEqual([...tokenizer.tokenize(text, 512).ids], ids);
  }
});

for (const pooling of ['cls', 'mean']) {
  test.serial(`${pooling} states and the head are within 1e-3 of PyTorch’s`, async (t) => {
    const { file, classes } = await resultOf('extract', TEXTS, '--pooling', pooling, '--out', scratch(t));
    const reference = dataFile('reference/bert-base-uncased.h5');
    t.log(
      'largest difference',
      assertClose(t, await valuesOf(file, 'states'), await valuesOf(reference, pooling), 1e-3),
    );
    t.log('in the head', assertClose(t, await valuesOf(file, 'head'), await valuesOf(reference, 'head'), 1e-3));
    t.is(classes, null);
  });
}

test.serial(
  'a sweep of abstracts keeps pairs whole, and finds one point at the embeddings and loops after',
  async (t) => {
    const flags = [
      '--sample',
      80,
      '--max-tokens',
      64,
      '--draws',
      0,
      '--alpha-draws',
      0,
      '--permutations',
      0,
      '--out',
      scratch(t),
    ];
    const { summary, extraction } = await resultOf('sweep', dataFile('texts/abstracts.csv'), ...flags);
    t.is(new Set(await valuesOf(extraction.file, 'group')).size, 40);
    t.is(summary.length, 28);
    for (const { layer, points, h1Bars } of summary)
      t.deepEqual([points, h1Bars > 0], layer === '00' ? [1, false] : [80, true]);
  },
);
