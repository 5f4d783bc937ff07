/** Chooses the column, the texts and the folds of an intervention, and refuses those that could show nothing. */

import { columnNamed, faultOf, linkedValues, strataOf, variableOf } from '../../analysis/columns.js';
import { type Design, FEWEST_GROUPS, groupOfRows, groupsWithin } from '../../analysis/design.js';
import { classDesigns } from '../../analysis/facts.js';
import { maximum, median, positionsByKey, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { rowOf } from '../../core/matrix.js';
import { ignoreProgress, note } from '../../core/progress.js';
import { counted, quoted } from '../../core/words.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { FEWEST_ITEMS } from '../../data/item-columns.js';
import { plainLabel, unifySpellings } from '../../data/labels.js';
import { type Columns, columnsAt } from '../../data/other-columns.js';
import { noteSample, sampleRows } from '../../data/sample.js';
import { joinedNumbers } from '../../data/split.js';
import { NO_COLUMN, plainName } from '../../data/table.js';
import { labelColumnsIn } from '../../data/task.js';
import type { Interventions } from '../../intervene/results.js';
import { NO_ITEMS, unitWords } from '../../report/kit/unit-words.js';
import { predictedClass } from '../../stats/softmax.js';
import { analysedColumns } from '../../store/run/analysed-states.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readLogits, readSavedTexts, readTokenCounts } from '../../store/run/states-file.js';
import { type Experiment, type RunModel, truthAmong, withinOf } from './session.js';

const LENGTH = 'length';

export interface ColumnDesign
  extends Pick<Interventions, 'column' | 'control'>,
    Pick<Experiment, 'rows' | 'texts' | 'columns' | 'truth'> {
  groups: number[];
  design: Design;
  within?: string;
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

/** `column` is null for the model's own answers. */
function fittedWithin(
  design: Design,
  column: string | null,
  names: readonly unknown[],
): Pick<ColumnDesign, 'design' | 'control'> {
  if (new Set(names).size > names.length / 2) return { design, control: { kind: 'none', column: null } };
  const byLabel = joinedNumbers(names.map(String));
  const crossed = design.strata && joinedNumbers(design.strata.map((stratum, row) => `${stratum} ${byLabel[row]}`));
  const members = [...positionsByKey(design.labels).values()];
  const strata = [crossed, byLabel].find((own) => own && linkedValues(members, own) === 1);
  return strata
    ? { design: { ...design, strata }, control: { kind: 'within', column } }
    : { design, control: { kind: 'confounded', column } };
}

/** A column is fitted within what the model was trained to tell, or it would carry that direction as far as it goes with it. */
async function controlled(subject: RunModel, chosen: Omit<ColumnDesign, 'control' | 'truth'>): Promise<ColumnDesign> {
  const { run, model, options } = subject;
  const { column, columns, rows, texts, design } = chosen;
  const truth = truthAmong(subject, columns, texts);
  const plain = (kind: Interventions['control']['kind']): ColumnDesign => ({
    ...chosen,
    truth,
    control: { kind, column: null },
  });
  if (truth?.column === column) return plain('own');
  // Nothing else is in a span's first state, so nothing else comes along with its direction.
  const cells = columns.get(column) as string[];
  if (
    options.tokens === 'span' &&
    texts.every(({ span }, row) => plainLabel(span as string) === plainLabel(cells[row]))
  )
    return plain('span');
  const isLanguageModel = model.checkpoint.spec.head.words !== undefined;
  const [label] = truth
    ? [truth.column]
    : isLanguageModel
      ? []
      : labelColumnsIn(columns, run.finished('extract').facts.columns.label);
  if (label === column || (isLanguageModel && !truth)) return plain('none');
  if (label !== undefined)
    return { ...chosen, truth, ...fittedWithin(design, label, classNames(label, columns.get(label) as string[])) };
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

/** The run's templates are passed over if the column never varies within them. */
function templatesFor({ run, options }: RunModel, columns: Columns, names: readonly string[]): [string, number[]] | [] {
  const asked = withinOf(run, options);
  if (asked === undefined) return [];
  const [[within], strata] = [columnNamed(columns, asked, '--within'), strataOf(columns, asked)];
  if (linkedValues([...positionsByKey(names).values()], strata) === 1) return [within, joinedNumbers(strata)];
  if (options.within === undefined) return [];
  throw new UserError(`Some values of the column never share a value of ${quoted(within)}. Give --within none.`);
}

export async function columnDesign(subject: RunModel): Promise<ColumnDesign> {
  const { run, options } = subject;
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
  const [within, templates] = templatesFor(
    subject,
    columnsAt(columns, valued),
    items.map(({ label }) => label),
  );
  const strata = templates && places.map((place) => templates[place]);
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
    {
      columns: new Map([...columnsAt(given, sampled)].filter(([name]) => name !== within)),
      groups: groupsWithin(groupNumbers(sampled.map((row) => all[row])), strata),
      strata,
      seed,
    },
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
  const texts = rows.map((row) => all[row]);
  return controlled(subject, {
    column,
    rows,
    texts,
    columns: columnsAt(columns, rows),
    groups: groupOfRows(design),
    design,
    within,
  });
}
