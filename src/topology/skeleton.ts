/**
 * What the pairing needs of a filtration, however that holds its edges: all in order (`filtration.ts`), as plain distances
 * (`unsorted/`), or as lists of neighbours (`sparse/`). Each has its own keys. Simplices are ordered by value, then key.
 */
import type { Scanned } from './pairs.js';
import type { Coboundary, ValueRange } from './reducer.js';

export type EdgeVisitor = (to: number, edge: number, value: number) => void;

export interface Skeleton extends ValueRange {
  readonly size: number;
  /** An edge's head is its higher-numbered vertex, and its tail the lower. */
  head(edge: number): number;
  tail(edge: number): number;
  edgeValue(edge: number): number;
  edgeBetween(first: number, second: number): number;
  /** Lists in order some edges among which the minimum spanning forest lies. */
  joiningEdges(): Iterable<number>;
  /** Visits those of a vertex's edges that come before another edge. */
  visitEdges(vertex: number, before: number, visit: EdgeVisitor): void;
  /** Writes a simplex's vertices into `vertices`, whose length tells its dimension. */
  unpack(key: number, vertices: Int32Array): unknown;
}

/** One dimension after its scan for apparent pairs. */
export interface ScannedDimension {
  scanned: Scanned[];
  coboundary: Coboundary;
}

/** Is called for each dimension in turn, from 1. */
export type ScanDimension = (dimension: number) => ScannedDimension;
