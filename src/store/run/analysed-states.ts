/** The states that a run's analysis, maps and comparisons are of. */
import type { CloudRecipe } from '../../analysis/cloud.js';
import { type Matrix, selectRows } from '../../core/matrix.js';
import { statesToReduce } from '../../reduce/reduce.js';
import type { RunFolder } from './folder.js';
import { readStates } from './states-file.js';

export async function analysedStates(run: RunFolder, layer: string, rows: readonly number[]): Promise<Matrix> {
  const states = await readStates(run.file('states'), layer);
  return selectRows(statesToReduce(states, run.finished('reduce').settings), rows);
}

export function cloudRecipeOf(run: RunFolder): CloudRecipe {
  return { reduction: run.finished('reduce').settings, metric: run.finished('homology').settings.metric };
}
