/** Chooses the texts that an analysis takes, and reads from their columns what it tests. */

import { positionsByKey } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { type Matrix, selectRows } from '../core/matrix.js';
import { ignoreProgress } from '../core/progress.js';
import { quoted } from '../core/words.js';
import { groupNumbers } from '../data/fingerprint.js';
import { isMissingNumber, kindOf, missingAmong, numberIn, unifySpellings } from '../data/labels.js';
import { type Columns, columnsAt } from '../data/other-columns.js';
import { wholeText } from '../data/pairs.js';
import { sampleOfRun } from '../data/sample.js';
import { NO_COLUMN } from '../data/table.js';
import type { LabelledText } from '../data/texts.js';
import { statesToReduce } from '../reduce/reduce.js';
import type { CloudRecipe } from './cloud.js';
import { columnNamed, faultOf, linkedValues, strataOf, variableOf, withinStrata } from './columns.js';
import { originalsOf } from './copies.js';
import { factsFrom } from './facts.js';
import { FEWEST_TRANSFERRED } from './limits.js';
import { cycleDesign, requireClearCycle } from './loops/cycle-column.js';
import type { Surface } from './probes.js';
import type { Analysis } from './results.js';
import type { AnalysisSettings, ColumnSettings } from './settings.js';
import { transferDesign } from './transfer.js';

/** Texts with their states, from a run or from memory. */
export interface TextStates {
  texts: readonly LabelledText[];
  /** These include the labels and groups. `labelName` is the column of the texts' own labels. */
  columns: Columns;
  labelName?: string;
  /** How many tokens of each text the model read. Without them, length is in characters. */
  tokens?: ArrayLike<number>;
  layers: readonly string[];
  statesOf(layer: string): Matrix | Promise<Matrix>;
  recipe: CloudRecipe;
}

export type DatasetFacts = ReturnType<typeof factsFrom> & Pick<Analysis, 'lengthUnit'> & { surface: Surface };

/** Gives every text the label that an analysis with these settings takes. */
export function labelsOf({ texts, columns }: TextStates, { labelColumn }: ColumnSettings): string[] {
  if (labelColumn === undefined) return texts.map(({ label }) => label);
  if (labelColumn === NO_COLUMN) return texts.map(() => '');
  return unifySpellings([...columnNamed(columns, labelColumn, '--label-column')[1]], ignoreProgress);
}

/** Standardising is over all texts, as in the run's own reduction. `strata` are those of the rows. */
export function analysedRows(
  all: Matrix,
  rows: readonly number[],
  { reduction }: CloudRecipe,
  strata?: number[],
): Matrix {
  const states = selectRows(statesToReduce(all, reduction), rows);
  return strata ? withinStrata(states, strata) : states;
}

function requireCycle(columns: Columns, asked: string, { period, within }: ColumnSettings): void {
  requireClearCycle(...columnNamed(columns, asked, '--cycle-column'), period);
  const { column, members } = cycleDesign(...columnNamed(columns, asked, '--cycle-column'), period);
  if (within !== undefined && linkedValues(members, strataOf(columns, within)) > 1)
    throw new UserError(
      `--within ${quoted(within)} would take out some of the cycle itself, since some values of ${quoted(column)} never meet the others in it. Choose a column that crosses them, such as a template, or --within none.`,
    );
}

function requireLabel(
  columns: Columns,
  asked: string,
  { labelColumn, labelKind, within, itemColumn }: ColumnSettings,
): void {
  const [name, cells] = columnNamed(columns, asked, '--label-column');
  const word = labelKind === 'numbers' && cells.find((cell) => !isMissingNumber(cell) && Number.isNaN(numberIn(cell)));
  if (word)
    throw new UserError(`The label ${quoted(word)} is not a number. Mend it, or leave out --label-kind numbers.`);
  const variable = variableOf(name, cells, labelKind);
  const fault = faultOf(variable);
  if (fault && (labelColumn !== undefined || variable.stray))
    throw new UserError(
      `--label-column ${quoted(name)} ${fault}, so there is nothing to predict. Mend it, or choose another column.`,
    );
  if (itemColumn !== undefined && itemColumn !== NO_COLUMN) columnNamed(columns, itemColumn, '--item-column');
  if (fault || within === undefined) return;
  const members = Array.from(positionsByKey(variable.values).values(), (places) =>
    places.map((place) => variable.rows[place]),
  );
  if (linkedValues(members, strataOf(columns, within)) === members.length)
    throw new UserError(
      `--within ${quoted(within)} would take out the label itself, since ${quoted(name)} never changes within one of its values. Give --label-column none, or another --within.`,
    );
}

function requireTransfer(columns: Columns, label: string, asked: string): void {
  const [{ column, places }, [name, cells]] = [
    transferDesign(columns, asked),
    columnNamed(columns, label, '--label-column'),
  ];
  const isMissing = missingAmong(cells);
  const usable = [...positionsByKey(places)].filter(([place, rows]) => {
    const labels = rows.map((row) => cells[row]).filter((cell) => !isMissing(cell));
    return place >= 0 && labels.length >= FEWEST_TRANSFERRED && new Set(labels).size > 1;
  });
  if (usable.length < 2)
    throw new UserError(
      `--transfer-column ${quoted(column)} needs two values that each have ${FEWEST_TRANSFERRED} texts and more than one value of ${quoted(name)}. Choose a column that crosses the labels.`,
    );
}

/** Refuses columns that cannot serve as the settings ask. A sweep calls this before it extracts. */
export function requireColumns(columns: Columns, settings: ColumnSettings, ownLabel: string | undefined): void {
  const { labelColumn, labelKind, cycleColumn, within, itemColumn, transferColumn } = settings;
  if (within !== undefined) strataOf(columns, within);
  if (cycleColumn !== undefined) requireCycle(columns, cycleColumn, settings);
  const label = labelColumn === NO_COLUMN ? undefined : (labelColumn ?? ownLabel);
  if (label !== undefined && transferColumn !== undefined) requireTransfer(columns, label, transferColumn);
  if (label !== undefined) requireLabel(columns, label, settings);
  else if (labelKind || transferColumn || (itemColumn ?? NO_COLUMN) !== NO_COLUMN)
    throw new UserError(
      `${labelKind ? '--label-kind' : transferColumn ? '--transfer-column' : '--item-column'} applies to labels, and there are none. Name them with --label-column.`,
    );
}

/** Gives the first row with each row's states. Neither the null nor a shuffle knows of copies, so they would pass for structure. */
async function originalRows({ layers: names, statesOf }: TextStates, rows: number[]): Promise<number[]> {
  const layers: Matrix[] = [];
  for (const layer of names) layers.push(selectRows(await statesOf(layer), rows));
  return originalsOf(layers).map((place) => rows[place]);
}

export async function chooseTexts(
  dataset: TextStates,
  candidates: number[],
  settings: AnalysisSettings,
): Promise<Pick<Analysis, 'rows' | 'duplicates' | 'contradicted' | 'within'>> {
  const { tested, seed, within } = settings;
  const { texts, columns, labelName } = dataset;
  requireColumns(columnsAt(columns, candidates), settings, labelName);
  const labels = labelsOf(dataset, settings);
  const sampled = sampleOfRun(
    candidates.map((row) => ({ group: texts[row].group, label: labels[row] })),
    tested,
    seed,
    { purpose: 'analysis', flag: '--tested', labelKind: settings.labelKind ?? kindOf(labels) },
  ).map((place) => candidates[place]);
  const originals = await originalRows(dataset, sampled);
  const isMissing = missingAmong(labels);
  const disagrees = (original: number, place: number): boolean => {
    const pair = [labels[original], labels[sampled[place]]];
    return pair[0] !== pair[1] && !pair.some(isMissing);
  };
  const distinct = [...new Set(originals)];
  const strata = within === undefined ? [] : strataOf(columnsAt(columns, distinct), within);
  const rows = distinct.filter((_, place) => strata[place] !== -1);
  return {
    rows,
    duplicates: sampled.filter((row, place) => originals[place] !== row),
    contradicted: [...new Set(originals.filter(disagrees))].filter((row) => rows.includes(row)),
    within: within === undefined ? undefined : { column: within, leftOut: distinct.length - rows.length },
  };
}

/** The groups, lengths, labels and cycle of some of the texts. */
export function factsOf(
  dataset: TextStates,
  { rows, contradicted = [] }: Pick<Analysis, 'rows' | 'contradicted'>,
  settings: ColumnSettings & { seed: number },
): DatasetFacts {
  const { tokens, labelName = 'label' } = dataset;
  const saved = rows.map((row) => dataset.texts[row]);
  const texts = saved.map(wholeText);
  const lengths = rows.map((row, place) => tokens?.[row] ?? texts[place].length);
  const labels = labelsOf(dataset, settings);
  const label = {
    column: settings.labelColumn ?? labelName,
    kind: settings.labelKind ?? kindOf(labels),
    cells: rows.map((row) => (contradicted.includes(row) ? '' : labels[row])),
  };
  const columns = columnsAt(dataset.columns, rows);
  const facts = factsFrom({ columns, groups: groupNumbers(saved), label, lengths }, settings);
  return {
    ...facts,
    lengthUnit: tokens ? 'tokens' : 'characters',
    unclassed: { ...facts.unclassed, noLabel: facts.unclassed.noLabel - contradicted.length },
    surface: { lengths: facts.lengths && lengths, texts, strata: facts.strata },
  };
}
