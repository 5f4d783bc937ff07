/** The states and columns that a run's analysis, maps and comparisons are of. */

import type { CloudRecipe } from '../../analysis/cloud.js';
import { strataOf } from '../../analysis/columns.js';
import { analysedRows, type TextStates } from '../../analysis/dataset.js';
import type { Matrix } from '../../core/matrix.js';
import { type Columns, columnsAt, withRoles } from '../../data/other-columns.js';
import type { RunFolder } from './folder.js';
import { readLabelsAndGroups, readOtherColumns, readSavedTexts, readStates, readTokenCounts } from './states-file.js';

/** Gives every column of the run, for these rows. */
export async function analysedColumns(run: RunFolder, rows: readonly number[]): Promise<Columns> {
  const [others, texts] = [await readOtherColumns(run.file('states')), await readLabelsAndGroups(run.file('states'))];
  return columnsAt(withRoles(others, texts, run.finished('extract').facts.columns), rows);
}

export function cloudRecipeOf(run: RunFolder): CloudRecipe {
  return { reduction: run.finished('reduce').settings, metric: run.finished('homology').settings.metric };
}

export async function datasetOf(run: RunFolder): Promise<TextStates> {
  const [file, { columns: roles, layers }] = [run.file('states'), run.finished('extract').facts];
  const texts = await readSavedTexts(file);
  return {
    texts,
    columns: withRoles(await readOtherColumns(file), texts, roles),
    labelName: roles.label,
    tokens: (await readTokenCounts(file))?.tokens,
    layers,
    statesOf: (layer) => readStates(file, layer),
    recipe: cloudRecipeOf(run),
  };
}

export async function analysedStates(run: RunFolder, layer: string, rows: readonly number[]): Promise<Matrix> {
  const { within } = run.finished('analyze').settings;
  const strata = within === undefined ? undefined : strataOf(await analysedColumns(run, rows), within);
  return analysedRows(await readStates(run.file('states'), layer), rows, cloudRecipeOf(run), strata);
}
