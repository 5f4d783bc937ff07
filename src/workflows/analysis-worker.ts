/** The work of the analysis and of the report that goes to other threads. */
import type { Matrix } from '../core/matrix.js';
import { principalLayout } from '../reduce/layout.js';
import { FEWEST_POINTS, tsneLayout, umapLayout } from '../reduce/neighbour-layouts.js';
import type { LayerMaps } from '../report/study.js';

export { describeLayer } from '../analysis/layer.js';
export { drawNull } from '../analysis/null-model.js';
export { probeLayer } from '../analysis/probes.js';
export { compareStates } from '../analysis/similarity.js';

export async function mapLayer(task: { states: Matrix; tsne: boolean; seed: number }): Promise<LayerMaps> {
  const { states, tsne, seed } = task;
  const { positions, varianceShares } = await principalLayout(states);
  const hasNeighbours = states.rows >= FEWEST_POINTS;
  return {
    varianceShares,
    positions: {
      pca: [...positions.data],
      ...(hasNeighbours && { umap: [...umapLayout(states, seed).data] }),
      ...(hasNeighbours && tsne && { tsne: [...tsneLayout(states, seed).data] }),
    },
  };
}
