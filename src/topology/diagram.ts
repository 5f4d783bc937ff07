export const COMPLEXES = ['rips', 'alpha'] as const;
export type Complex = (typeof COMPLEXES)[number];

/**
 * The bars of one dimension: bar i is born at `[2 * i]` and dies at `[2 * i + 1]`, which may be infinite.
 * Values are diameters. Bars are in order of birth, and in H0 in order of death.
 */
export type Diagram = Float64Array;

/** A bar shorter than this share of its birth is a rounded tie, and is left out as of zero length. */
export const SHORTEST_BAR = 1e-9;

/** By Jung's theorem, Alpha admits a triangle at most this many times later than Rips does. */
export const JUNG_RATIO = 2 / Math.sqrt(3);

export function barCount(diagram: Diagram): number {
  return diagram.length / 2;
}

/** The bars as [birth, death] pairs: handy, but heavy for a large Alpha diagram. */
export function barsOf(diagram: Diagram): [birth: number, death: number][] {
  return Array.from({ length: barCount(diagram) }, (_, bar) => [diagram[2 * bar], diagram[2 * bar + 1]]);
}

/** Both complexes' diagrams of one cloud, indexed by dimension, and the cloud's mean distance. */
export type LayerDiagrams = Record<Complex, Diagram[]> & { scale: number };

/** The largest finite value in any of the diagrams, or 0. */
export function lastDeath(diagrams: readonly Diagram[]): number {
  return Math.max(
    ...diagrams.map((diagram) => diagram.reduce((last, value) => (value > last && value < Infinity ? value : last), 0)),
  );
}
