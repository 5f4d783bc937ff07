/** Tells by their names which of a file's arrays are layers, and in what order. */
import { UserError } from '../../core/errors.js';
import { HEAD } from '../../core/layers.js';
import { forShell, quotedList } from '../../core/words.js';

interface Named {
  path: string;
  shape: number[] | null;
}

export interface LayerArrays<Table> {
  tables: Table[];
  /** The layers' own numbers, if each has one of its own. */
  numbers?: number[];
}

/** A model's inputs and answers are often saved beside its states. */
const BESIDE_STATES = /(^|\/)(logits|input_ids|token_type_ids|(attention_)?mask)$/;
const LAYER_NUMBER = /(?<![a-z])(?:layers?|blocks?|hidden(?:_?states?)?|resid(?:ual|_[a-z]+)?|h|l)[\W_]{0,2}(\d+)/i;
/** TransformerLens's names for a block's states, in the order in which the network computes them. */
const SITES = ['resid_pre', 'attn_out', 'resid_mid', 'mlp_out', 'resid_post'];

export function isList(shape: number[] | null): boolean {
  return shape?.length === 1 || (shape?.length === 2 && shape[1] === 1);
}

export function canNumberLayers(numbers: readonly number[]): boolean {
  return numbers.every((number, position) => Number.isInteger(number) && number > (numbers[position - 1] ?? -1));
}

/** Gives a number that is not one if the name does not say a layer. */
function layerOf({ path }: Named): number {
  return Number((/layers?[\W_]{0,2}(\d+)/i.exec(path) ?? LAYER_NUMBER.exec(path))?.[1]);
}

function siteOf({ path }: Named): number {
  return SITES.findIndex((site) => path.includes(site));
}

/** Returns nothing unless the names give each table a place of its own in the network. */
function inNetworkOrder<Table extends Named>(tables: Table[]): LayerArrays<Table> | undefined {
  const compare = (a: Table, b: Table): number => layerOf(a) - layerOf(b) || siteOf(a) - siteOf(b);
  if (tables.map(layerOf).some(Number.isNaN)) return undefined;
  const sorted = tables.toSorted(compare);
  if (canNumberLayers(sorted.map(layerOf))) return { tables: sorted, numbers: sorted.map(layerOf) };
  const isPlaced = (table: Table, place: number): boolean =>
    siteOf(table) >= 0 && (place === 0 || compare(sorted[place - 1], table) < 0);
  return sorted.every(isPlaced) ? { tables: sorted } : undefined;
}

/** Takes the number in which the names differ, as in `arr_0` and `arr_1`. Returns nothing if they differ in more. */
function inNumberOrder<Table extends Named>(tables: Table[]): LayerArrays<Table> | undefined {
  if (new Set(tables.map(({ path }) => path.replace(/\d+/g, '0'))).size > 1) return undefined;
  const sorted = tables.toSorted((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
  const all = sorted.map(({ path }) => (path.match(/\d+/g) ?? []).map(Number));
  const differing = all[0].map((_, place) => all.map((own) => own[place])).filter((own) => new Set(own).size > 1);
  return differing.length === 1 ? { tables: sorted, numbers: differing[0] } : undefined;
}

/** Finds one array, or a table of one shape for each layer. With `areLayers`, the user vouches that numbered tables are such. */
export function layersAmong<Table extends Named>(file: string, all: Table[], areLayers: boolean): LayerArrays<Table> {
  const isStack = ({ shape }: Table): boolean => Number(shape?.length) >= 3;
  const isBeside = ({ path, shape }: Table): boolean =>
    isList(shape) || BESIDE_STATES.test(path) || (path === `/${HEAD}` && all.some(isStack));
  const found = all.length === 1 ? all : all.filter((table) => !isBeside(table));
  if (found.length === 0) throw new UserError(`${file} holds no table of states. Give a file that does.`);
  const [first] = found;
  if (found.every((table) => isStack(table) && /(layer|block)s?\D{0,2}\d+|last_hidden_state/i.test(table.path)))
    throw new UserError(
      `${file} has the layer ${first.path} in the shape [${first.shape?.join(', ')}]. Squeeze or pool its tokens to [texts, width].`,
    );
  if (found.length === 1)
    return { tables: found, numbers: isStack(first) ? undefined : inNetworkOrder(found)?.numbers };
  if (found.some(({ path }) => /(^|[^a-z\d])-\d+$/i.test(path)))
    throw new UserError(
      `${file} counts its layers back from the last, as in ${first.path}. Number them from the first.`,
    );
  // A group of diagrams has the tables h0, h1 and so on.
  const areAlike = found.every(
    (table) =>
      !isStack(table) && String(table.shape) === String(first.shape) && !/\/\d+\/.*h\d$|^\/h\d$/.test(table.path),
  );
  const [named, numbered] = areAlike ? [inNetworkOrder(found), inNumberOrder(found)] : [];
  const layers = named ?? (areLayers ? numbered : undefined);
  if (layers) return layers;
  const listed = quotedList(found.map(({ path, shape }) => `${path} [${shape?.join(', ')}]`));
  const remedy = numbered
    ? 'If they are layers, add --layer-axis 0. If they are batches, join them. Or name one'
    : 'Save the layers alone, as tables of [texts, width] named layer_1, layer_2 and so on, or name one array';
  throw new UserError(
    `${file} has arrays that are not plainly one model's layers: ${listed}. ${remedy}, as in ${forShell(`${file}:${first.path}`)}.`,
  );
}
