/** `states.h5`, with a vector for each text and layer and the texts themselves, and its reduced twin. */

import { range } from '../../core/arrays.js';
import { HEAD, layerName } from '../../core/layers.js';
import type { Matrix } from '../../core/matrix.js';
import { type FloatTensor, vectorAt } from '../../core/tensor.js';
import type { Columns } from '../../data/other-columns.js';
import type { Sampled } from '../../data/sample.js';
import type { LabelledText } from '../../data/texts.js';
import { sha256OfJson } from '../../io/files.js';
import {
  columnsIn,
  createFloatTable,
  datasetAt,
  type Hdf5File,
  readHdf5,
  writeColumns,
  writeHdf5,
  writeStrings,
  writeTensor,
} from '../../io/hdf5.js';
import type { TokenizedText } from '../../model/tokenizer/frame.js';
import { keyOfTokens, type Tokens } from '../../model/tokens.js';

export interface StatesContents {
  texts: readonly LabelledText[];
  others: Columns;
  tokenized: readonly TokenizedText[];
  layers: readonly string[];
  width: number;
  headWidth: number;
  classes: readonly string[] | undefined;
  pooling: string;
  site?: string;
  /** A language model's answers are read through the logit lens at this many layers. */
  lensLayers?: number;
  /** Vectors by layer name. Vector i of each tensor belongs to all the texts in `rows[i]`. */
  batches: AsyncIterable<{ rows: number[][]; vectors: Record<string, FloatTensor> }>;
}

/** A text's field, and the dataset that holds it if any text has one. */
const OPTIONAL_COLUMNS = [
  ['textPair', 'text_pair'],
  ['span', 'span'],
  ['spanContext', 'span_context'],
] as const;
const TOKEN_HASHES = 'token_hash';
/** Beside the states, a run may have these tables, whose first axis is the texts. */
const BY_TEXT = [HEAD, 'logits', 'share', 'lens'] as const;
/** Saved states are copied this many texts at a time. */
const COPIED_ROWS = 64;

/** Identifies all that the network read of a text. */
export function tokenHash(tokens: Tokens): string {
  return sha256OfJson(keyOfTokens(tokens)).slice(0, 32);
}

function writeTexts(file: Hdf5File, texts: readonly LabelledText[], others: Columns): void {
  writeColumns(file, others);
  for (const column of ['id', 'label', 'group', 'text'] as const) {
    writeStrings(
      file,
      column,
      texts.map((text) => text[column]),
    );
  }
  for (const [field, column] of OPTIONAL_COLUMNS) {
    const values = texts.map((text) => text[field] ?? '');
    if (values.some(Boolean)) writeStrings(file, column, values);
  }
}

/** States from elsewhere come layer by layer, and without tokens. */
export function writeImportedStates(
  path: string,
  {
    texts,
    others,
    layers,
    width,
    arrays,
    tableOf,
  }: Pick<StatesContents, 'texts' | 'others' | 'layers' | 'width'> & {
    arrays?: string[];
    tableOf(layer: string): Promise<Float32Array>;
  },
): Promise<void> {
  return writeHdf5(path, async (file) => {
    writeTexts(file, texts, others);
    const stateLayers = layers.filter((layer) => layer !== HEAD);
    const states = createFloatTable(file, 'states', [stateLayers.length, texts.length, width]);
    states.create_attribute('layers', stateLayers);
    if (arrays) states.create_attribute('arrays', arrays);
    for (const [depth, layer] of stateLayers.entries()) states.write_slice([[depth, depth + 1]], await tableOf(layer));
    if (layers.includes(HEAD)) writeTensor(file, HEAD, { shape: [texts.length, width], data: await tableOf(HEAD) });
  });
}

export function writeStates(path: string, contents: StatesContents): Promise<void> {
  const { texts, tokenized, layers, width, classes } = contents;
  return writeHdf5(path, async (file) => {
    writeTexts(file, texts, contents.others);
    const shape = [texts.length];
    writeTensor(file, 'tokens', { shape, data: Int32Array.from(tokenized, ({ ids }) => ids.length) });
    writeTensor(file, 'truncated', { shape, data: Int32Array.from(tokenized, ({ truncated }) => Number(truncated)) });
    writeStrings(file, TOKEN_HASHES, tokenized.map(tokenHash));

    const stateLayers = layers.filter((layer) => layer !== HEAD);
    const states = createFloatTable(file, 'states', [stateLayers.length, texts.length, width]);
    states.create_attribute('pooling', contents.pooling);
    if (contents.site) states.create_attribute('site', contents.site);
    if (contents.site) states.create_attribute('layers', stateLayers);
    const [answers, lensLayers] = [classes?.length, contents.lensLayers];
    const sizes: Record<(typeof BY_TEXT)[number], (number | undefined)[]> = {
      head: [layers.includes(HEAD) ? contents.headWidth : undefined],
      logits: [answers],
      share: [lensLayers && 1],
      lens: [lensLayers, answers],
    };
    const tables = BY_TEXT.filter((name) => sizes[name].every(Boolean)).map((name) => {
      const table = createFloatTable(file, name, [texts.length, ...(sizes[name] as number[])]);
      if (name === 'logits') table.create_attribute('classes', [...(classes as string[])]);
      return { name, table };
    });

    const stacked = new Float32Array(stateLayers.length * width);
    for await (const { rows, vectors } of contents.batches) {
      for (const [index, duplicates] of rows.entries()) {
        for (const [depth, layer] of stateLayers.entries()) stacked.set(vectorAt(vectors[layer], index), depth * width);
        for (const row of duplicates) {
          states.write_slice([[], [row, row + 1]], stacked);
          for (const { name, table } of tables) table.write_slice([[row, row + 1]], vectorAt(vectors[name], index));
        }
      }
    }
  });
}

/** A float32 table, or one of a stack of them. */
function readTable(path: string, name: string, depth?: number): Promise<Matrix> {
  return readHdf5(path, (file) => {
    const dataset = datasetAt(file, name);
    const [rows, columns] = (dataset.shape as number[]).slice(-2);
    const values = depth === undefined ? dataset.value : dataset.slice([[depth, depth + 1]]);
    return { rows, columns, data: new Float64Array(values as Float32Array) };
  });
}

/** One layer of `states.h5`, [texts, width]. */
export async function readStates(path: string, layer: string): Promise<Matrix> {
  if (layer === HEAD) return readTable(path, HEAD);
  // Imported states and those of a site list their layers, which need not start at 0.
  const listed = await readHdf5(path, (file) => datasetAt(file, 'states').attrs.layers?.value as string[] | undefined);
  return readTable(path, 'states', listed ? listed.indexOf(layer) : Number(layer));
}

/** A classifier's answers, [texts, classes]. */
export function readLogits(path: string): Promise<Matrix> {
  return readTable(path, 'logits');
}

/** The share of all probability that a language model's answers hold, for each text. */
export async function readShares(path: string): Promise<number[]> {
  return [...(await readTable(path, 'share')).data];
}

/** Each layer's answers through the logit lens, [texts, answers]. */
export function readLens(path: string): Promise<Map<string, Matrix>> {
  return readHdf5(path, (file) => {
    const lens = datasetAt(file, 'lens');
    const [rows, layers, columns] = lens.shape as number[];
    const dataOf = (depth: number): Float64Array =>
      new Float64Array(lens.slice([[], [depth, depth + 1]]) as Float32Array);
    return new Map(range(layers).map((depth) => [layerName(depth), { rows, columns, data: dataOf(depth) }]));
  });
}

export function readOtherColumns(path: string): Promise<Columns> {
  return readHdf5(path, columnsIn);
}

/** One layer of `reduced.h5`, [texts, dims]. */
export function readReduced(path: string, layer: string): Promise<Matrix> {
  return readTable(path, layer);
}

/** One layer of `bases.h5`, [directions, width], if its reducer has one. */
export async function readBasis(path: string, layer: string): Promise<Matrix | undefined> {
  return (await readHdf5(path, (file) => file.keys().includes(layer))) ? readTable(path, layer) : undefined;
}

export function readLabelsAndGroups(path: string): Promise<Sampled[]> {
  return readHdf5(path, (file) => {
    const groups = datasetAt(file, 'group').value as string[];
    return (datasetAt(file, 'label').value as string[]).map((label, row) => ({ label, group: groups[row] }));
  });
}

export function readSavedTexts(path: string): Promise<LabelledText[]> {
  return readHdf5(path, (file) => {
    const [ids, texts, labels, groups] = ['id', 'text', 'label', 'group'].map(
      (name) => datasetAt(file, name).value as string[],
    );
    const saved: LabelledText[] = ids.map((id, row) => ({
      id,
      text: texts[row],
      label: labels[row],
      group: groups[row],
    }));
    for (const [field, column] of OPTIONAL_COLUMNS.filter(([, name]) => file.keys().includes(name)))
      for (const [row, value] of (datasetAt(file, column).value as string[]).entries())
        if (value) saved[row][field] = value;
    return saved;
  });
}

/** Runs of 0.1.0 and imported states have none. */
export function readTokenHashes(path: string): Promise<string[]> {
  return readHdf5(path, (file) =>
    file.keys().includes(TOKEN_HASHES) ? (datasetAt(file, TOKEN_HASHES).value as string[]) : [],
  );
}

/** Reads saved vectors for `writeStates`. `copies` maps each saved row to the rows of the new file that it stands for. */
export async function* readSavedBatches(
  path: string,
  layers: readonly string[],
  copies: Map<number, number[]>,
): StatesContents['batches'] {
  for (const block of new Set(Array.from(copies.keys(), (row) => Math.floor(row / COPIED_ROWS)))) {
    yield await readHdf5(path, (file) => {
      const from = block * COPIED_ROWS;
      const count = Math.min(COPIED_ROWS, (datasetAt(file, 'id').shape as number[])[0] - from);
      const rows: [number, number] = [from, from + count];
      const stateLayers = layers.filter((layer) => layer !== HEAD);
      const vectors = [...stateLayers, ...BY_TEXT.filter((name) => file.keys().includes(name))].map((name) => {
        const depth = stateLayers.indexOf(name);
        const data = (
          depth < 0 ? datasetAt(file, name).slice([rows]) : datasetAt(file, 'states').slice([[depth, depth + 1], rows])
        ) as Float32Array;
        return [name, { shape: [count, data.length / count], data }];
      });
      return { rows: range(count).map((row) => copies.get(from + row) ?? []), vectors: Object.fromEntries(vectors) };
    });
  }
}

/** How many tokens the model read of each text, and whether it had more. States from elsewhere do not say. */
export function readTokenCounts(path: string): Promise<{ tokens: Int32Array; truncated: boolean[] } | undefined> {
  return readHdf5(path, (file) => {
    if (!file.keys().includes('tokens')) return undefined;
    const [tokens, truncated] = ['tokens', 'truncated'].map((name) => datasetAt(file, name).value as Int32Array);
    return { tokens, truncated: Array.from(truncated, Boolean) };
  });
}

/** A layer is reduced in memory, and h5wasm reads at most 2 GiB at a time. */
export const MAX_TEXTS = 200_000;
