/** The reducers. Each states its own properties, so nothing else asks for a reducer's name. */
import { range } from '../core/arrays.js';
import { centred, columnMeans, identity, type Matrix, matrixFromRows, scaled, selectRows } from '../core/matrix.js';
import { seededRandom } from '../core/random.js';
import type { Arithmetic } from './arithmetic.js';
import { principalBasis, project, type ReducerSettings, randomBasis, subspaceBasis } from './bases.js';

export interface Reduction {
  points: Matrix;
  /** The orthonormal directions that the coordinates lie along, one in each row, if the reducer chooses any. */
  basis?: Matrix;
}

export interface Reducer {
  reduce(points: Matrix, settings: ReducerSettings, arithmetic: Arithmetic): Promise<Reduction>;
  /** It leaves the states as they are, and so takes no `dims`. */
  keepsAll?: boolean;
  iterates?: boolean;
  /** It measures from the states' mean, along a basis. */
  centres?: boolean;
  /** Whether turning the states leaves the distances between the reduced ones as they are. */
  ignoresRotation?(settings: ReducerSettings): boolean;
  /** A reducer that reads the coordinates' means says how, for the error that refuses `--standardize`. */
  needsMeans?: string;
  /** Whether it calls `arithmetic`, which a device can take over. */
  usesArithmetic?: boolean;
  /** How many matrix products it takes, and their columns in all. Only products gain from a GPU. */
  products?(settings: ReducerSettings, width: number): { count: number; columns: number };
}

/** How many of the largest and of the smallest values to keep. An odd one goes to the top. */
function topAndBottom(dims: number): [number, number] {
  return [Math.ceil(dims / 2), Math.floor(dims / 2)];
}

const subspace: Reducer = {
  iterates: true,
  centres: true,
  ignoresRotation: ({ iterations }) => iterations > 0,
  usesArithmetic: true,
  products: ({ dims, iterations }) => ({ count: 2 * iterations + 2, columns: (2 * iterations + 2) * dims }),
  async reduce(points, settings, arithmetic) {
    const { dims, iterations, seed } = settings;
    const offsets = centred(points);
    const basis =
      iterations > 0
        ? await subspaceBasis(offsets, settings, arithmetic)
        : randomBasis(points.columns, dims, seededRandom(seed, 'sketch'));
    const projected = await project(offsets, basis, dims, arithmetic);
    // A random direction catches 1/width of a squared distance.
    const stretch = iterations > 0 ? 1 : Math.sqrt(points.columns / dims);
    return { points: scaled(projected, stretch), basis };
  },
};

const pca: Reducer = {
  centres: true,
  ignoresRotation: () => true,
  usesArithmetic: true,
  products: ({ dims }, width) => ({ count: 2, columns: width + dims }),
  async reduce(points, { dims }, arithmetic) {
    const offsets = centred(points);
    const basis = await principalBasis(offsets, dims, arithmetic);
    return { points: await project(offsets, basis, dims, arithmetic), basis };
  },
};

const topBottom: Reducer = {
  usesArithmetic: true,
  reduce: async (points, { dims }, { extremes }) => ({ points: await extremes(points, ...topAndBottom(dims)) }),
};

const topBottomColumns: Reducer = {
  needsMeans: 'ranks coordinates by their means',
  async reduce(points, { dims }) {
    const [[top, bottom], means] = [topAndBottom(dims), columnMeans(points)];
    const byMean = range(points.columns).sort((a, b) => means[b] - means[a]);
    const columns = [...byMean.slice(0, top), ...byMean.slice(points.columns - bottom)];
    const rows = range(points.rows).map((row) => columns.map((column) => points.data[row * points.columns + column]));
    return { points: matrixFromRows(rows), basis: selectRows(identity(points.columns), columns) };
  },
};

const none: Reducer = { keepsAll: true, ignoresRotation: () => true, reduce: async (points) => ({ points }) };

export const REDUCERS = { subspace, 'top-bottom': topBottom, 'top-bottom-columns': topBottomColumns, pca, none };
export type Method = keyof typeof REDUCERS;
