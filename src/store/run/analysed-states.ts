/** The states and columns that a run's analysis, maps and comparisons are of. */

import type { CloudRecipe } from '../../analysis/cloud.js';
import { columnNamed, strataOf, withinStrata } from '../../analysis/columns.js';
import { range } from '../../core/arrays.js';
import { type Matrix, selectRows } from '../../core/matrix.js';
import { ignoreProgress } from '../../core/progress.js';
import { unifySpellings } from '../../data/labels.js';
import { type Columns, columnsAt, withRoles } from '../../data/other-columns.js';
import { NO_COLUMN } from '../../data/table.js';
import { statesToReduce } from '../../reduce/reduce.js';
import type { RunFolder } from './folder.js';
import { readLabelsAndGroups, readOtherColumns, readStates } from './states-file.js';

/** Gives every column of the run, for these rows. */
export async function analysedColumns(run: RunFolder, rows: readonly number[]): Promise<Columns> {
  const [others, texts] = [await readOtherColumns(run.file('states')), await readLabelsAndGroups(run.file('states'))];
  return columnsAt(withRoles(others, texts, run.finished('extract').facts.columns), rows);
}

/** Gives every text the label that an analysis with these settings takes. */
export async function labelsOf(run: RunFolder, { labelColumn }: { labelColumn?: string }): Promise<string[]> {
  const own = (await readLabelsAndGroups(run.file('states'))).map(({ label }) => label);
  if (labelColumn === undefined) return own;
  if (labelColumn === NO_COLUMN) return own.map(() => '');
  const [, cells] = columnNamed(await analysedColumns(run, range(own.length)), labelColumn, '--label-column');
  return unifySpellings([...cells], ignoreProgress);
}

export async function analysedStates(
  run: RunFolder,
  layer: string,
  rows: readonly number[],
  { within }: { within?: string } = run.finished('analyze').settings,
): Promise<Matrix> {
  const all = await readStates(run.file('states'), layer);
  const states = selectRows(statesToReduce(all, run.finished('reduce').settings), rows);
  return within === undefined ? states : withinStrata(states, strataOf(await analysedColumns(run, rows), within));
}

export function cloudRecipeOf(run: RunFolder): CloudRecipe {
  return { reduction: run.finished('reduce').settings, metric: run.finished('homology').settings.metric };
}
