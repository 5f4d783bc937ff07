/** A layer's texts in two dimensions, for display. */
import type { Matrix } from '../core/matrix.js';
import { principalLayout } from '../reduce/layout.js';
import { tsneLayout } from '../reduce/tsne.js';
import { umapLayout } from '../reduce/umap.js';

export type LayoutName = 'pca' | 'umap' | 'tsne';

/** The maps show the states before reduction. */
export interface LayerMaps {
  /** x and y of each analysed text in turn. */
  positions: { pca: number[] } & Partial<Record<LayoutName, number[]>>;
  /** Each of the two principal components has this share of the variance. */
  varianceShares: [number, number];
}

/** With fewer points, neighbourhoods mean nothing. */
const FEWEST_POINTS = 5;

export async function mapLayer(task: { states: Matrix; tsne: boolean; seed: number }): Promise<LayerMaps> {
  const { states, tsne, seed } = task;
  const { positions, varianceShares } = await principalLayout(states);
  const hasNeighbours = states.rows >= FEWEST_POINTS;
  return {
    varianceShares,
    positions: {
      pca: [...positions.data],
      ...(hasNeighbours && { umap: [...umapLayout(states, positions, seed).data] }),
      ...(hasNeighbours && tsne && { tsne: [...tsneLayout(states, seed).data] }),
    },
  };
}
