/** Chooses the texts that a run's analysis takes, and reads from their columns what it tests. */

import { columnNamed, faultOf, linkedValues, strataOf, variableOf } from '../../analysis/columns.js';
import { originalsOf } from '../../analysis/copies.js';
import type { TextFacts } from '../../analysis/design.js';
import { factsFrom } from '../../analysis/facts.js';
import { cycleDesign, requireClearCycle } from '../../analysis/loops/cycle-column.js';
import type { Surface } from '../../analysis/probes.js';
import type { Analysis } from '../../analysis/results.js';
import type { AnalysisSettings, ColumnSettings } from '../../analysis/settings.js';
import { positionsByKey } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { type Matrix, selectRows } from '../../core/matrix.js';
import { quoted } from '../../core/words.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { isMissingNumber, kindOf, missingAmong, numberIn } from '../../data/labels.js';
import type { Columns } from '../../data/other-columns.js';
import { wholeText } from '../../data/pairs.js';
import { sampleOfRun } from '../../data/sample.js';
import { NO_COLUMN } from '../../data/table.js';
import { analysedColumns, labelsOf } from '../../store/run/analysed-states.js';
import { readAnalysis } from '../../store/run/analysis-file.js';
import { readRows } from '../../store/run/diagrams-file.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readSavedTexts, readStates, readTokenCounts } from '../../store/run/states-file.js';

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

/** Refuses columns that cannot serve as the settings ask. A sweep calls this before it extracts. */
export function requireColumns(columns: Columns, settings: ColumnSettings, ownLabel: string | undefined): void {
  const { labelColumn, labelKind, cycleColumn, within, itemColumn } = settings;
  if (within !== undefined) strataOf(columns, within);
  if (cycleColumn !== undefined) requireCycle(columns, cycleColumn, settings);
  const label = labelColumn === NO_COLUMN ? undefined : (labelColumn ?? ownLabel);
  if (label !== undefined) requireLabel(columns, label, settings);
  else if (labelKind || (itemColumn ?? NO_COLUMN) !== NO_COLUMN)
    throw new UserError(
      `${labelKind ? '--label-kind' : '--item-column'} applies to labels, and there are none. Name them with --label-column.`,
    );
}

/** Gives the first row with each row's states. Neither the null nor a shuffle knows of copies, so they would pass for structure. */
async function originalRows(run: RunFolder, rows: number[]): Promise<number[]> {
  const layers: Matrix[] = [];
  for (const layer of run.finished('extract').facts.layers)
    layers.push(selectRows(await readStates(run.file('states'), layer), rows));
  return originalsOf(layers).map((place) => rows[place]);
}

export async function chooseTexts(
  run: RunFolder,
  settings: AnalysisSettings,
): Promise<Pick<Analysis, 'rows' | 'duplicates' | 'contradicted' | 'within'>> {
  const { tested, seed, within } = settings;
  const saved = await readSavedTexts(run.file('states'));
  const candidates = await readRows(run.file('diagrams'));
  requireColumns(await analysedColumns(run, candidates), settings, run.finished('extract').facts.columns.label);
  const labels = await labelsOf(run, settings);
  const sampled = sampleOfRun(
    candidates.map((row) => ({ group: saved[row].group, label: labels[row] })),
    tested,
    seed,
    { purpose: 'analysis', flag: '--tested', labelKind: settings.labelKind ?? kindOf(labels) },
  ).map((place) => candidates[place]);
  const originals = await originalRows(run, sampled);
  const isMissing = missingAmong(labels);
  const disagrees = (original: number, place: number): boolean => {
    const pair = [labels[original], labels[sampled[place]]];
    return pair[0] !== pair[1] && !pair.some(isMissing);
  };
  const distinct = [...new Set(originals)];
  const strata = within === undefined ? [] : strataOf(await analysedColumns(run, distinct), within);
  const rows = distinct.filter((_, place) => strata[place] !== -1);
  return {
    rows,
    duplicates: sampled.filter((row, place) => originals[place] !== row),
    contradicted: [...new Set(originals.filter(disagrees))].filter((row) => rows.includes(row)),
    within: within === undefined ? undefined : { column: within, leftOut: distinct.length - rows.length },
  };
}

/** The groups, lengths, labels and cycle of some of a run's texts. */
export async function factsOf(
  run: RunFolder,
  { rows, contradicted = [] }: Pick<Analysis, 'rows' | 'contradicted'>,
  settings: ColumnSettings & { seed: number },
): Promise<TextFacts & Pick<Analysis, 'unclassed' | 'lengthUnit' | 'label'> & { surface: Surface }> {
  const all = await readSavedTexts(run.file('states'));
  const saved = rows.map((row) => all[row]);
  const counts = await readTokenCounts(run.file('states'));
  const texts = saved.map(wholeText);
  const lengths = rows.map((row, place) => counts?.tokens[row] ?? texts[place].length);
  const labels = await labelsOf(run, settings);
  const label = {
    column: settings.labelColumn ?? run.finished('extract').facts.columns.label ?? 'label',
    kind: settings.labelKind ?? kindOf(labels),
    cells: rows.map((row) => (contradicted.includes(row) ? '' : labels[row])),
  };
  const columns = await analysedColumns(run, rows);
  const facts = factsFrom({ columns, groups: groupNumbers(saved), label, lengths }, settings);
  return {
    ...facts,
    lengthUnit: counts ? 'tokens' : 'characters',
    unclassed: { ...facts.unclassed, noLabel: facts.unclassed.noLabel - contradicted.length },
    surface: { lengths: facts.lengths && lengths, texts, strata: facts.strata },
  };
}

/** 0.2.0 did not look for items, so its analyses get their units here. */
export async function analysisOf(run: RunFolder): Promise<Analysis> {
  const analysis = await readAnalysis(run.path);
  if (analysis.units || analysis.label?.texts === 0) return analysis;
  const { labelKind, ...settings } = run.finished('analyze').settings;
  const { design, regression } = await factsOf(run, analysis, {
    ...settings,
    labelKind: analysis.label?.kind ?? 'classes',
  });
  const units = (design ?? regression)?.units;
  return units?.columns.length ? { ...analysis, units: { ...units, ignored: true } } : analysis;
}
