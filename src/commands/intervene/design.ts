/** Chooses the column, the texts and the folds of an intervention, and refuses those that could show nothing. */

import { matchClasses } from '../../analysis/agreement.js';
import { columnNamed, faultOf, linkedValues, variableOf } from '../../analysis/columns.js';
import { type Design, FEWEST_GROUPS, groupOfRows } from '../../analysis/design.js';
import { classDesigns } from '../../analysis/facts.js';
import { maximum, median, positionsByKey, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { rowOf } from '../../core/matrix.js';
import { ignoreProgress, note } from '../../core/progress.js';
import { counted, quoted } from '../../core/words.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { FEWEST_ITEMS } from '../../data/item-columns.js';
import { missingAmong, numberIn, plainLabel, unifySpellings } from '../../data/labels.js';
import { type Columns, columnsAt } from '../../data/other-columns.js';
import { noteSample, sampleRows } from '../../data/sample.js';
import { NO_COLUMN, plainName } from '../../data/table.js';
import type { LabelledText } from '../../data/texts.js';
import type { Interventions } from '../../intervene/results.js';
import { NO_ITEMS, unitWords } from '../../report/kit/unit-words.js';
import { predictedClass } from '../../stats/softmax.js';
import { analysedColumns } from '../../store/run/analysed-states.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readLogits, readSavedTexts, readTokenCounts } from '../../store/run/states-file.js';
import type { ParsedInterveneOptions as Options } from './options.js';

const LENGTH = 'length';

export interface Experiment extends Pick<Interventions, 'column' | 'control'> {
  /** The positions in the run of the texts that take part. All else here is in their order. */
  rows: number[];
  texts: LabelledText[];
  groups: number[];
  design: Design;
  /** The column that names the model's classes, if one does, and the position among them of each text's value, or -1. */
  truth?: { column: string; classes: number[] };
}

/** The texts' length in tokens is a column too, unless the input has one of that name. */
async function withLength(run: RunFolder, columns: Columns): Promise<Columns> {
  if ([...columns.keys()].some((name) => plainName(name) === LENGTH)) return columns;
  const { tokens = [] } = (await readTokenCounts(run.file('states'))) ?? {};
  return new Map([...columns, [LENGTH, Array.from(tokens, String)]]);
}

/** Gives each text the name of its class. Numbers are cut in two, on whichever side of their median leaves two halves. */
function classNames(column: string, cells: readonly string[], kind?: 'classes' | 'numbers'): string[] {
  const variable = variableOf(column, cells, kind);
  if (variable.kind === 'classes') return unifySpellings([...cells], ignoreProgress);
  const { rows, values } = variable;
  const middle = median(values);
  const cut = middle < maximum(values) ? middle : maximum(values.filter((value) => value < middle));
  const names = cells.map(() => '');
  for (const [place, row] of rows.entries()) names[row] = values[place] > cut ? `over ${cut}` : `at most ${cut}`;
  return names;
}

/** Any column of 0 and 1 would match a model whose classes are numbered, so only a column of labels is matched by number. */
function truthOf(columns: Columns, labelColumns: string[], rows: number[], classes: string[]): Experiment['truth'] {
  for (const column of new Set([...labelColumns, ...columns.keys()])) {
    const cells = rows.map((row) => (columns.get(column) as string[])[row]);
    const isMissing = missingAmong(cells);
    const given = [...new Set(cells)].filter((cell) => !isMissing(cell));
    const classOf = given.length > 0 && matchClasses(given, [], classes);
    const isByName = given.every(
      (cell) => classes.map(plainLabel).includes(plainLabel(cell)) && Number.isNaN(numberIn(cell)),
    );
    if (classOf && (isByName || labelColumns.includes(column)))
      return { column, classes: cells.map((cell) => classes.indexOf(classOf.get(cell) as string)) };
  }
  return undefined;
}

/** `column` is null for the model's own answers. */
function fittedWithin(
  design: Design,
  column: string | null,
  names: readonly unknown[],
): Pick<Experiment, 'design' | 'control'> {
  const keys = [...new Set(names)];
  const strata = names.map((name) => keys.indexOf(name));
  if (keys.length > names.length / 2) return { design, control: { kind: 'none', column: null } };
  if (linkedValues([...positionsByKey(design.labels).values()], strata) > 1)
    return { design, control: { kind: 'confounded', column } };
  return { design: { ...design, strata }, control: { kind: 'within', column } };
}

/** A column is fitted within what the model was trained to tell, or it would carry that direction as far as it goes with it. */
async function controlled(
  run: RunFolder,
  columns: Columns,
  chosen: Omit<Experiment, 'control' | 'truth'>,
  classes: string[],
): Promise<Experiment> {
  const { column, rows, design } = chosen;
  const own = run.finished('extract').facts.columns.label;
  // A run that was swept for a topic may hold the real labels beside it.
  const labelColumns = [...[...columns.keys()].filter((name) => plainName(name) === 'label'), ...(own ? [own] : [])];
  const truth = truthOf(columns, labelColumns, rows, classes);
  const label = truth?.column ?? labelColumns[0];
  if (label === column) return { ...chosen, truth, control: { kind: truth ? 'own' : 'none', column: null } };
  if (label === undefined) {
    const logits = await readLogits(run.file('states'));
    return {
      ...chosen,
      ...fittedWithin(
        design,
        null,
        rows.map((row) => predictedClass(rowOf(logits, row))),
      ),
    };
  }
  const names = classNames(label, columns.get(label) as string[]);
  return {
    ...chosen,
    truth,
    ...fittedWithin(
      design,
      label,
      rows.map((row) => names[row]),
    ),
  };
}

export async function planExperiment(run: RunFolder, modelClasses: string[], options: Options): Promise<Experiment> {
  const { sample, seed, onProgress } = options;
  const all = await readSavedTexts(run.file('states'));
  const [own, analysed] = [run.finished('extract').facts.columns.label, run.record.stages.analyze?.settings];
  const probed = analysed?.labelColumn === NO_COLUMN ? undefined : (analysed?.labelColumn ?? own);
  const asked = options.labelColumn ?? probed ?? own;
  if (asked === undefined)
    throw new UserError(
      `${run.path} has no labels, so there is no direction to try. Name a column with --label-column.`,
    );
  const given = await analysedColumns(run, range(all.length));
  const columns = await withLength(run, given);
  const [column, cells] = columnNamed(columns, asked, '--label-column');
  const isLength = plainName(column) === LENGTH && cells.every((cell) => /^\d+$/.test(cell));
  const kind = isLength ? 'numbers' : column === probed ? analysed?.labelKind : undefined;
  const variable = variableOf(column, cells, kind);
  const fault = faultOf(variable);
  if (fault)
    throw new UserError(
      `The column ${quoted(column)} ${fault}, so it has no direction. Choose another --label-column.`,
    );

  const names = classNames(column, cells, kind);
  const valued = variable.rows;
  const items = valued.map((row) => ({ label: names[row], group: all[row].group }));
  const places = sampleRows(items, sample, seed, { purpose: 'interventions' });
  noteSample(items, places, onProgress);
  const sampled = places.map((place) => valued[place]);
  const { design } = classDesigns(
    sampled.map((row) => names[row]),
    // Texts of one length are alike in nothing else.
    {
      ...variableOf(
        column,
        sampled.map((row) => cells[row]),
        variable.kind,
      ),
      name: isLength ? undefined : column,
    },
    { columns: columnsAt(given, sampled), groups: groupNumbers(sampled.map((row) => all[row])), seed },
    options.itemColumn ?? (column === probed ? analysed?.itemColumn : undefined),
  );
  if (design?.units.tooFew)
    throw new UserError(
      `The column ${quoted(column)} belongs to ${unitWords(design.units)}, and a test of its use takes ${FEWEST_ITEMS}, with two in each class. ${NO_ITEMS}`,
    );
  if (!design)
    throw new UserError(
      `A direction takes two values of ${quoted(column)} with ${FEWEST_GROUPS} separate texts or groups each. ${places.length < items.length ? 'Raise --sample' : 'Sweep more texts'}, or choose another --label-column.`,
    );
  const leftOut = all.length - valued.length + sampled.length - design.rows.length;
  if (leftOut > 0)
    note(
      onProgress,
      `Left out ${counted(leftOut, 'text')} with no value of ${quoted(column)}, or with one that fewer than ${FEWEST_GROUPS} separate texts or groups have, or one item.`,
    );

  const rows = design.rows.map((place) => sampled[place]);
  const chosen = { column, rows, texts: rows.map((row) => all[row]), groups: groupOfRows(design), design };
  return controlled(run, columns, chosen, modelClasses);
}
