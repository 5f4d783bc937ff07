/**
 * What a device contributes to a scan. In float32, it measures every vertex from a simplex, and names the blocks of
 * vertices that the earliest cofacet may be in. The CPU looks at those in float64, and scans by itself whenever the
 * margins for rounding leave any doubt. So a device changes no pair, not even among ties.
 */
import { sharedArray } from '../../core/parallel.js';

/** A block of this many vertices fills one cache line of distances. */
export const BLOCK = 8;
/** A device proposes this many blocks for each simplex. */
export const PROPOSED = 6;
/** These margins are far above the error of a float32 sum of three positive products. */
export const MARGIN = { relative: 1e-5, absolute: 1e-15 };
/** In a table, this keeps a vertex from being proposed: on the diagonal, and in the padding. */
export const NEVER = 1e30;

/**
 * For each simplex, blocks from the highest score down. A block with a vertex below the simplex's cutoff scores above 0,
 * and more the earlier it is. Any other scores minus its least measure.
 */
export interface Proposals {
  blocks: Int32Array;
  scores: Float32Array;
}

export function emptyProposals(count: number): Proposals {
  return { blocks: sharedArray(Int32Array, count * PROPOSED), scores: sharedArray(Float32Array, count * PROPOSED) };
}

/** Each row has a multiple of `BLOCK` entries, and at least `PROPOSED` blocks. */
export interface SearchTable {
  rows: number;
  columns: number;
  data: Float32Array;
  /** A vertex's measure is the weighted sum of its entries in the simplex's rows, or the largest of them. */
  combine: 'sum' | 'max';
}

export interface TriangleQueries {
  /** Each has three lists, with an entry for every triangle. A table that combines by `max` ignores the weights. */
  vertices: Int32Array[];
  weights: Float32Array[];
  cutoffs: Float32Array;
}

export interface Searcher {
  /** Proposes for the edges from each of `heads` to each vertex below `tails`, [tails, heads]. */
  ofEdges(heads: Int32Array, tails: number, cutoffs: Float32Array): Promise<Proposals>;
  ofTriangles(queries: TriangleQueries): Promise<Proposals>;
  dispose(): Promise<void>;
}

export type OpenSearcher = (table: SearchTable) => Searcher;

/** Proposals for one round of a scan. */
export interface Round extends Proposals {
  firstChunk: number;
  /** The table's distances were divided by this. */
  unit: number;
}

/** Returns a vertex before which none is below the cutoff, or `size` if none is at all. */
export function firstBelowCutoff({ blocks, scores }: Proposals, query: number, size: number): number {
  return scores[query * PROPOSED] > 0 ? blocks[query * PROPOSED] * BLOCK : size;
}

/** No vertex has a smaller measure than this, unless it is in a block that was proposed before this one. */
export function leastFrom({ scores, unit }: Round, proposed: number): number {
  return (-scores[proposed] * (1 - MARGIN.relative) - MARGIN.absolute) * unit;
}
