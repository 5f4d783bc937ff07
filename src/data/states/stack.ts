/** Reads states that another program extracted: a table of texts by width for each layer, in one of Python's files. */

import { falseIfUserError, UserError } from '../../core/errors.js';
import { HEAD } from '../../core/layers.js';
import { quotedList } from '../../core/words.js';
import { cellsOf, columnsIn, type Dataset, type Group, type Hdf5File, numbersOf, readHdf5 } from '../../io/hdf5.js';
import { arraysIn, arraysPlace, isStatesFile, type NamedArray, refuseTorchFile } from '../array-files.js';
import { type Hdf5Place, hdf5Place, isDataset, requireNumbers, tablesIn } from '../hdf5-cloud.js';
import { canNumberLayers, isList, type LayerArrays, layersAmong } from './layer-arrays.js';

const COLUMNS = ['id', 'label', 'group', 'text', 'text_pair'] as const;

/** An array of two or three axes, before it is known which axis is which. */
export interface StoredStack {
  shape: number[];
  /** Whether the file itself tells that the layers come first. */
  isByLayer: boolean;
  /** Reads the table at a position along the first or second of three axes. A two-axis array is its own table. */
  tableAt(axis: number, position: number): Promise<ArrayLike<number>>;
  head?(): Promise<ArrayLike<number>>;
  /** The name of the array that each layer comes from, where each is a table of its own. */
  names?: string[];
  /** The layers' own numbers, where the file gives them. */
  numbers?: number[];
  columns: Partial<Record<string, string[]>>;
  /** Names the file's lists that were not read. */
  unused?: string[];
}

export interface StateStack {
  layers: number;
  texts: number;
  width: number;
  /** This is the axis of the layers. */
  axis: number;
  layerAt(position: number): Promise<ArrayLike<number>>;
}

interface StackChoices {
  /** The lists of these names are read too, and a file whose own columns cannot be read is refused. */
  asked?: readonly string[];
  layerAxis?: number;
}

function stackOfArray(shape: number[], data: ArrayLike<number>): StoredStack {
  const [first, second, width] = shape;
  return {
    shape,
    isByLayer: false,
    columns: {},
    async tableAt(axis, position) {
      if (shape.length === 2) return data;
      const table = new Float64Array((axis === 0 ? second : first) * width);
      for (let row = 0; row * width < table.length; row++) {
        const start = (axis === 0 ? position * second + row : row * second + position) * width;
        for (let column = 0; column < width; column++) table[row * width + column] = data[start + column];
      }
      return table;
    },
  };
}

/** A list is a column if an option names it, or if it has a role's name, which may be in the plural, as in `labels`. */
function columnOf(path: string, asked: readonly string[]): string | undefined {
  return asked.includes(path) ? path : COLUMNS.find((own) => [own, `${own}s`].includes(path));
}

function datasetsOf(hdf5: Hdf5File, { file, name }: Hdf5Place, areLayers: boolean): LayerArrays<Dataset> {
  const entry = name === undefined ? hdf5 : hdf5.get(name);
  if (!entry) throw new UserError(`${file} has no ${name}. Check the name.`);
  const found = layersAmong(file, isDataset(entry) ? [entry] : tablesIn(entry as Group), areLayers);
  for (const dataset of found.tables) requireNumbers(dataset, file);
  return found;
}

function listedLayers({ attrs, shape }: Dataset): number[] | undefined {
  const numbers = Array.from((attrs.layers?.value ?? []) as ArrayLike<unknown>, Number);
  return numbers.length === shape?.[0] && canNumberLayers(numbers) ? numbers : undefined;
}

function hdf5Stack(place: Hdf5Place, { asked = [], layerAxis }: StackChoices): Promise<StoredStack> {
  const read = <Result>(use: (hdf5: Hdf5File) => Result): Promise<Result> =>
    readHdf5(place.file, use, 'Save or copy it again.');
  const values = (path: string, ranges?: ([] | [number, number])[]): Promise<Float64Array> =>
    read((hdf5) => numbersOf(hdf5.get(path) as Dataset, ranges));
  return read((hdf5) => {
    const { tables: datasets, numbers } = datasetsOf(hdf5, place, layerAxis === 0);
    const paths = datasets.map(({ path }) => path);
    const own = datasets[0].shape ?? [];
    if (place.index !== undefined)
      throw new UserError(`A run takes all the layers of ${place.file}. Leave out [${place.index}].`);
    const lists = hdf5.keys().filter((key) => {
      const entry = hdf5.get(key);
      return isDataset(entry) && isList(entry.shape);
    });
    const columns = lists.flatMap((key) => {
      const name = columnOf(key, asked);
      return name ? [[name, cellsOf(hdf5.get(key) as Dataset)]] : [];
    });
    // A run may keep a column such as `id` beside its own list of that name.
    const others = Array.from(columnsIn(hdf5), ([name, cells]) => [
      columns.some(([own]) => own === name) ? `columns/${name}` : name,
      cells,
    ]);
    const head = hdf5.get(HEAD);
    const hasHead = own.length === 3 && isDataset(head) && String(head.shape) === String(own.slice(1));
    const listed = listedLayers(datasets[0]);
    return {
      shape: paths.length > 1 ? [paths.length, ...own] : own,
      names: own.length === 2 ? paths : listed && (datasets[0].attrs.arrays?.value as string[] | undefined),
      isByLayer: paths.length > 1 || hasHead || (own.length === 3 && listed !== undefined),
      numbers: own.length === 2 ? numbers : listed,
      columns: Object.fromEntries([...others, ...columns]),
      unused: lists.filter((key) => !columnOf(key, asked)),
      head: hasHead ? () => values(HEAD) : undefined,
      tableAt(axis, position) {
        if (own.length === 2) return values(paths[position]);
        const range: [number, number] = [position, position + 1];
        return values(paths[0], axis === 0 ? [range] : [[], range]);
      },
    };
  });
}

/** Without `asked`, the columns only confirm the order of `--texts`, and one that cannot be read is passed over. */
async function columnsAmong(lists: NamedArray[], asked?: readonly string[]): Promise<StoredStack['columns']> {
  const columns: StoredStack['columns'] = {};
  for (const { path, cells } of lists) {
    const name = columnOf(path, asked ?? []);
    const read = name && (await (asked ? cells() : cells().catch(falseIfUserError)));
    if (name && read) columns[name] = read;
  }
  return columns;
}

async function arraysStack(
  { file, name }: { file: string; name?: string },
  { asked, layerAxis }: StackChoices,
): Promise<StoredStack> {
  const arrays = await arraysIn(file);
  const named = arrays.filter(({ path, shape }) => (name === undefined ? shape.length > 1 : path === name));
  if (name !== undefined && named.length === 0)
    throw new UserError(
      `${file} has no ${name}, but ${quotedList(arrays.map(({ path }) => path))}. Name one of those.`,
    );
  const { tables: layers, numbers } = layersAmong(file, named, layerAxis === 0);
  const [{ shape, read }, paths] = [layers[0], layers.map(({ path }) => path)];
  requireStack(file, shape);
  const lists = arrays.filter((array) => isList(array.shape) && !layers.includes(array));
  const columns = await columnsAmong(lists, asked);
  const unused = lists.map(({ path }) => path).filter((path) => !columnOf(path, asked ?? []));
  const names = shape.length === 2 ? paths : undefined;
  if (layers.length === 1) return { ...stackOfArray(shape, await read()), names, numbers, columns, unused };
  const tableAt = (_: number, position: number): Promise<ArrayLike<number>> => layers[position].read();
  return { shape: [layers.length, ...shape], isByLayer: true, names, numbers, columns, unused, tableAt };
}

function requireStack(path: string, shape: number[]): void {
  if (shape.length < 2 || shape.length > 3 || shape.includes(0))
    throw new UserError(
      `${path} has the shape [${shape.join(', ')}]. ${shape.length > 3 ? 'Pool its tokens, and save' : 'Save'} it as [layers, texts, width].`,
    );
}

async function npyStack(path: string): Promise<StoredStack> {
  const { shape, data } = await (await import('../../io/npy.js')).readNpy(path, 3);
  return stackOfArray(shape, data);
}

export async function openStack(path: string, choices: StackChoices = {}): Promise<StoredStack> {
  refuseTorchFile(path);
  if (!isStatesFile(path))
    throw new UserError(`${path} is neither a run folder nor a .npy, .npz, .safetensors or HDF5 file of states.`);
  const [place, arrays] = [hdf5Place(path), arraysPlace(path)];
  const stack = await (place ? hdf5Stack(place, choices) : arrays ? arraysStack(arrays, choices) : npyStack(path));
  requireStack(path, stack.shape);
  return stack;
}

/** Tells whether a file may hold several layers, and so is more than one cloud. */
export function holdsLayers(path: string): Promise<boolean> {
  return openStack(path, { layerAxis: 0 }).then(({ shape }) => shape.length === 3, falseIfUserError);
}

/** Nothing is tested on fewer texts, so a first axis that is shorter, and the shorter of the two, is not of texts. */
const FEWEST_TEXTS = 8;

/**
 * Decides which axis has the layers. `texts` is the number of texts, if that is known from elsewhere. Where the texts
 * may come first, nothing tells layers from tokens, so only the user can.
 */
export function orientStack(
  path: string,
  { shape, isByLayer, tableAt }: StoredStack,
  { layerAxis, texts }: { layerAxis?: number; texts?: number },
): StateStack {
  if (layerAxis !== undefined && (shape.length === 2 || (isByLayer && layerAxis !== 0)))
    throw new UserError(`${path} itself tells which axis has its texts. Leave out --layer-axis.`);
  if (shape.length === 2) return { layers: 1, texts: shape[0], width: shape[1], axis: 0, layerAt: () => tableAt(0, 0) };
  const [first, second, width] = shape;
  const areTextsSecond =
    texts === undefined
      ? first < Math.min(second, FEWEST_TEXTS)
      : first !== texts && (second === texts || first < second);
  const axis = isByLayer ? 0 : (layerAxis ?? (areTextsSecond ? 0 : undefined));
  if (axis === undefined)
    throw new UserError(
      `${path} has the shape [${shape.join(', ')}]. Add --layer-axis 0 if that is [layers, texts, width], or --layer-axis 1 if it is [texts, layers, width]. If it is [texts, tokens, width], pool its tokens first.`,
    );
  return { layers: shape[axis], texts: shape[1 - axis], width, axis, layerAt: (position) => tableAt(axis, position) };
}
