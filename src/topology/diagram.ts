export const COMPLEXES = ['rips', 'alpha'] as const;
export type Complex = (typeof COMPLEXES)[number];

export const COMPLEX_NAMES: Record<Complex, string> = { rips: 'Rips', alpha: 'Alpha' };

/** `angular` and `chord` take points as directions: the angle between two in radians, or its chord on the unit sphere. */
export const DISTANCE_KINDS = ['euclidean', 'angular', 'chord'] as const;
export type DistanceKind = (typeof DISTANCE_KINDS)[number];

/**
 * The bars of one dimension: bar i is born at `[2 * i]` and dies at `[2 * i + 1]`, which may be infinite.
 * Values are diameters. Bars are in order of birth, and in H0 in order of death.
 */
export type Diagram = Float64Array;

/** A bar shorter than this share of its birth is a rounded tie, and is left out as of zero length. */
export const SHORTEST_BAR = 1e-9;

/** Holds the simplices that start and end the bars of dimension k, as rising rows of the input. */
export interface Simplices {
  /** There are k + 1 rows for each bar. */
  birth: Int32Array;
  /** There are k + 2 rows for each bar, which are −1 if it never dies. */
  death: Int32Array;
}

export interface Cycle {
  /** A position in the H1 diagram. */
  bar: number;
  /** Rows of the input. Each is joined to the next, and the last to the first. */
  rows: number[];
}

/** Lists are indexed by dimension. */
export interface Homology {
  diagrams: Diagram[];
  /** The positions of the bars that the threshold cut off. Their deaths are given as infinite. */
  cutOff: number[][];
  simplices?: Simplices[];
  /** The longest H1 bars have a cycle each, longest first. */
  cycles: Cycle[];
}

/** By Jung's theorem, Alpha admits the simplex that ends a bar at most this many times later than Rips does. */
export function jungRatio(dimension: number): number {
  return Math.sqrt((2 * (dimension + 1)) / (dimension + 2));
}

export function barCount(diagram: Diagram): number {
  return diagram.length / 2;
}

/** Lists the bars as [birth, death] pairs, which is heavy for a large Alpha diagram. */
export function barsOf(diagram: Diagram): [birth: number, death: number][] {
  return Array.from({ length: barCount(diagram) }, (_, bar) => [diagram[2 * bar], diagram[2 * bar + 1]]);
}

/** Both complexes' diagrams of one cloud, indexed by dimension, and the cloud's mean distance. */
export type LayerDiagrams = Record<Complex, Diagram[]> & { scale: number };

/** Returns the largest finite value in any of the diagrams, or 0. */
export function lastDeath(diagrams: readonly Diagram[]): number {
  return Math.max(
    ...diagrams.map((diagram) => diagram.reduce((last, value) => (value > last && value < Infinity ? value : last), 0)),
  );
}

/** Lists every bar that never dies, but for the one component that no threshold could end. */
export function cutOffBars(diagram: Diagram, dimension: number): number[] {
  const unending: number[] = [];
  for (let bar = 0; 2 * bar < diagram.length; bar++) if (diagram[2 * bar + 1] === Infinity) unending.push(bar);
  return dimension === 0 ? unending.slice(0, -1) : unending;
}

/** Names rows by the input's ids, if it has any. The death simplex of a bar that never dies becomes null. */
export function namedRows(rows: ArrayLike<number>, ids: readonly string[] | undefined): (string | number)[] | null {
  return rows[0] < 0 ? null : Array.from(rows, (row) => ids?.[row] ?? row);
}

/** Renumbers a sample's simplices and cycles by the rows that the sample was taken from. */
export function renumbered({ diagrams, cutOff, simplices, cycles }: Homology, rows: readonly number[]): Homology {
  const original = (vertices: Int32Array): Int32Array => vertices.map((row) => rows[row] ?? -1);
  return {
    diagrams,
    cutOff,
    ...(simplices && {
      simplices: simplices.map(({ birth, death }) => ({ birth: original(birth), death: original(death) })),
    }),
    cycles: cycles.map((cycle) => ({ ...cycle, rows: cycle.rows.map((row) => rows[row]) })),
  };
}
