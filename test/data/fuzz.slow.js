// Every parser of ours on damaged files: it must refuse in one line, or give something sound. FUZZ_RUNS makes it longer.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { range } from '../../dist/core/arrays.js';
import { seededRandom } from '../../dist/core/random.js';
import { sizeOf } from '../../dist/core/tensor.js';
import { readCloud } from '../../dist/data/cloud.js';
import { openStack, orientStack } from '../../dist/data/states/stack.js';
import { parseLexicon } from '../../dist/detect/lexicon.js';
import { sentencesIn, tidied } from '../../dist/detect/prose.js';
import { parseTree } from '../../dist/detect/trees.js';
import { readTexts } from '../../dist/index.js';
import { indexSafetensors, readTensors } from '../../dist/io/safetensors.js';
import { ROOT, scratch } from '../support/files.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 60);
const INSERTS = [
  '"',
  ',',
  ';',
  '\t',
  '\n',
  '\r',
  '\0',
  '{',
  '[',
  ']',
  '(',
  ')',
  '-',
  '1e999',
  '99999999999',
  'null',
  'nan',
  '\uFEFF',
  '__proto__',
  ' ',
];
const stored = (path) => readFileSync(join(ROOT, 'test/fixtures', path));

function damaged(bytes, random) {
  const below = (count) => Math.floor(random() * count);
  // Headers are at the start of most formats.
  const at = below(random() < 0.5 ? Math.min(bytes.length, 200) : bytes.length);
  const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
  const changes = [
    [before],
    [before, Buffer.of(below(256)), after.subarray(1)],
    [before, after.subarray(1 + below(8))],
    [before, Buffer.from(INSERTS[below(INSERTS.length)]), after],
    [before, after.subarray(0, below(40)), after],
  ];
  const changed = Buffer.concat(changes[below(changes.length)]);
  return random() < 0.4 && changed.length > 0 ? damaged(changed, random) : changed;
}

const texts = async (path) => {
  const read = await readTexts(path);
  return (
    read.length > 0 &&
    new Set(read.map(({ id }) => id)).size === read.length &&
    read.every(({ text }) => text.trim() !== '' && text.isWellFormed())
  );
};
const cloud = (choices) => async (path) => {
  const { matrix, diagrams } = await readCloud(path, choices, () => {});
  return matrix
    ? matrix.data.length === matrix.rows * matrix.columns
    : diagrams.every((bars) => bars.length % 2 === 0 && !bars.some(Number.isNaN));
};
const ofText = (isSound) => (path) => isSound(readFileSync(path, 'utf8'));
const wordsOf = (tree) => (tree.children.length > 0 ? tree.children.flatMap(wordsOf) : [tree.label]);
const dipha = Buffer.concat(
  [BigInt64Array.of(8067171840n, 7n, 2n), Float64Array.of(0, 1, 1, 0)].map(({ buffer }) => Buffer.from(buffer)),
);

const PARSERS = {
  'a.csv': [stored('tables/clean.csv'), texts],
  'a.tsv': ['title\ntext\tlabel\n"One" two\ta\nThree\tb\n', texts],
  'a.jsonl': ['{"sentences": ["One.", "Two."], "id": 1}\n{"sentences": ["Three."], "id": 2}\n', texts],
  ...Object.fromEntries(
    ['columns.json', 'split.json', 'index.json', 'table.json', 'snappy.parquet', 'zstd.parquet', 'titled.xlsx'].map(
      (name) => [name, [stored(`tables/${name}`), texts]],
    ),
  ),
  'points.csv': ['id;x;y\na;1,5;2\nb;-3;4e2\nc;5;6\n', cloud({})],
  'triangle.txt': ['1\n2 3\n4 5 6\n', cloud({ input: 'distances' })],
  'sparse.txt': ['0 1 1.5\n1 2 2\n0 3 1\n', cloud({ format: 'sparse' })],
  'floats.bin': [Buffer.from(Float32Array.of(1, 2, 3).buffer), cloud({ format: 'binary' })],
  'a.dipha': [dipha, cloud({})],
  'bars.csv': ['dimension,birth,death\n0,0,inf\n1,1,2\n', cloud({})],
  'a.npy': [stored('clouds/fortran-float16.npy'), cloud({})],
  'stack.npy': [
    stored('states/layers-first.npy'),
    async (path) => {
      const { layerAt, texts, width } = orientStack(path, await openStack(path), {});
      return (await layerAt(0)).length === texts * width;
    },
  ],
  'a.safetensors': [
    stored('bilstm.safetensors'),
    async (path) =>
      Object.values(await readTensors(await indexSafetensors(path))).every(
        ({ shape, data }) => data.length === sizeOf(shape),
      ),
  ],
  'lexicon.tsv': [
    'pets\tcat\tdog\nsky\tstar\n',
    ofText((text) => Object.values(parseLexicon('it', text)).every(({ length }) => length > 0)),
  ],
  'tree.txt': [
    '(S (NP the dog.n) (VP runs.v) .)',
    ofText((text) => !parseTree(text) || wordsOf(parseTree(text)).every((word) => text.includes(word))),
  ],
  'prose.txt': [
    'Dr. A. said "no." It cost 3.5 (or more). Why? Fine!',
    ofText((text) => sentencesIn(tidied(text)).join('').replaceAll(' ', '') === tidied(text).replaceAll(' ', '')),
  ],
};

for (const [name, [contents, isSound]] of Object.entries(PARSERS)) {
  test.serial(`${name} is read soundly or refused, however it is damaged`, async (t) => {
    const path = join(scratch(t), name);
    writeFileSync(path, contents);
    t.true(await isSound(path));
    // Each Parquet file starts a thread.
    for (const run of range(name.endsWith('.parquet') ? RUNS / 10 : RUNS)) {
      writeFileSync(path, damaged(Buffer.from(contents), seededRandom(run, name)));
      try {
        t.true(await isSound(path), `run ${run}`);
      } catch (error) {
        t.is(error.name, 'UserError', `run ${run}: ${error.stack}`);
      }
    }
  });
}
