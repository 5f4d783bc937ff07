/** Turns the analysed texts' columns into the designs of their tests, each with its own independent units. */

import { deviation, maximum, mean, range } from '../core/arrays.js';
import { FEWEST_ITEMS_OF_CLASS, type Items, itemsByClass, itemsOf, type Label, unitsOf } from '../data/items.js';
import type { Kind } from '../data/labels.js';
import { type Columns, columnsAt } from '../data/other-columns.js';
import { NO_COLUMN } from '../data/table.js';
import { columnNamed, strataOf, type Variable, valuesWithin, variableOf } from './columns.js';
import {
  ampleClasses,
  type ClassSize,
  classesOf,
  type Design,
  designFor,
  groupOfRows,
  groupsWithin,
  type Shuffleable,
  shuffleableOf,
  type TextFacts,
  type TransferDesign,
  type Unclassed,
} from './design.js';
import { FEWEST_REGRESSED, FEWEST_TESTED } from './limits.js';
import { cycleDesign, FEWEST_VALUES } from './loops/cycle-column.js';
import { numbersDesign } from './numbers/number-line.js';
import { besideStrata, withUnits } from './numbers/number-units.js';
import type { Analysis } from './results.js';
import type { ColumnSettings } from './settings.js';
import { transferDesign } from './transfer.js';

/** Every list has an entry for each text. */
export interface TextLayout {
  columns: Columns;
  /** Texts with one number are of one group, or duplicates. */
  groups: readonly number[];
  strata?: readonly number[];
  seed: number;
}

type Valued = Label & Pick<Variable, 'rows' | 'values'>;

/** Gives the items for the rows that have a value. A text with none stands alone, so that the numbers are by text. */
function itemsByText({ rows, ...label }: Valued, { columns, groups }: TextLayout, asked?: string): Items | undefined {
  const own = rows.map((row) => groups[row]);
  const items = itemsOf(label, columnsAt(columns, rows), own, asked);
  if (!items) return undefined;
  const byText = (numbers: number[]): number[] => {
    const all = groups.map((_, row) => -1 - row);
    for (const [place, row] of rows.entries()) all[row] = numbers[place];
    return all;
  };
  return { ...items, numbers: byText(items.numbers), groups: byText(items.groups) };
}

/** Too few items cannot be held out, so the measures are then those of texts, and nothing is tested. */
function placed<Own extends Shuffleable>(design: Own, { strata }: TextLayout, items?: Items): Own {
  const at = (numbers: readonly number[]): number[] => design.rows.map((row) => numbers[row]);
  return {
    ...design,
    strata: strata && at(strata),
    ...(items && !items.tooFew && { items: at(items.numbers), areLoose: items.areLoose }),
    units: unitsOf(groupOfRows(design), items && { ...items, numbers: at(items.numbers) }),
  };
}

function foldGroups({ groups }: TextLayout, items?: Items): readonly number[] {
  return items && !items.tooFew ? items.groups : groups;
}

export function valueDesign(variable: Valued, layout: TextLayout, asked?: string): Shuffleable {
  const items = itemsByText(variable, layout, asked);
  const design = shuffleableOf(variable.rows, variable.values, foldGroups(layout, items), layout.seed);
  return placed({ ...design, kind: variable.kind }, layout, items);
}

/** A test of a link holds nothing out, so a few items can be shuffled as groups are. */
export function linkDesign(variable: Valued, layout: TextLayout, asked?: string): Shuffleable {
  const items = itemsByText({ ...variable, takesFew: true }, layout, asked);
  const groups = (items?.tooFew ? items.numbers : items?.groups) ?? layout.groups;
  const design = { ...shuffleableOf(variable.rows, variable.values, groups, layout.seed), kind: variable.kind };
  const { units, ...own } = placed(design, layout, items);
  return { ...own, units: { ...units, tooFew: undefined } };
}

export interface ClassDesigns {
  design?: Design;
  shapeDesign?: Design;
  unclassed: Unclassed;
}

/** `names` has each text's class, which may be a cut of a numeric `variable`. */
export function classDesigns(
  names: readonly string[],
  variable: Valued,
  layout: TextLayout,
  asked?: string,
): ClassDesigns {
  const items = itemsByText(variable, layout, asked);
  const counts = items && !items.tooFew && !items.areLoose ? itemsByClass(names, items.numbers) : undefined;
  const { classes, unclassed } = classesOf(
    names,
    counts ? range(names.length) : layout.groups,
    (name) => !counts || Number(counts.get(name)) >= FEWEST_ITEMS_OF_CLASS,
  );
  const designOf = (own: ClassSize[]): ClassDesigns['design'] => {
    const design = designFor(own, names, foldGroups(layout, items), layout.seed);
    return design && placed(design, layout, items);
  };
  return { design: designOf(classes), shapeDesign: designOf(ampleClasses(classes)), unclassed };
}

/** Values that only rounding sets apart do not vary. */
function varies(values: readonly number[]): boolean {
  return deviation(values) > 1e-9 * Math.abs(mean(values));
}

function regressionDesign(variable: Variable, layout: TextLayout, asked?: string): TextFacts['regression'] {
  const design = valueDesign(variable, layout, asked);
  const areEnough = (design.items ?? design.groups).length >= FEWEST_REGRESSED;
  return areEnough && varies(valuesWithin(design.labels, design.strata)) ? design : undefined;
}

/** Lengths lose their stratum's mean, as the states do. Texts of one length are alike in nothing else, so the variable has no name. */
function lengthDesign(all: readonly number[], layout: TextLayout, asked?: string): TextFacts['lengths'] {
  const values = valuesWithin(all, layout.strata);
  if (all.length < FEWEST_TESTED || !varies(values)) return undefined;
  return linkDesign({ kind: 'numbers', rows: range(all.length), values }, layout, asked);
}

/** A negation turns each item's label round, which hides the items. So they are also sought in each set, and with it turned back. */
function itemColumnAcross(
  variable: Variable,
  layout: TextLayout,
  { values, places }: TransferDesign,
): string | undefined {
  if (itemsByText(variable, layout)) return undefined;
  const { rows, kind } = variable;
  const [low, high] = [-maximum(variable.values.map((value) => -value)), maximum(variable.values)];
  const canTurn = kind === 'numbers' || high - low === 1;
  const variants = range(values.length).flatMap((set) => {
    const isIn = (_: number, at: number): boolean => places[rows[at]] === set;
    const turned = variable.values.map((value, at) => (isIn(value, at) ? low + high - value : value));
    return [
      { rows: rows.filter(isIn), values: variable.values.filter(isIn) },
      ...(canTurn ? [{ rows, values: turned }] : []),
    ];
  });
  return variants.map((own) => itemsByText({ kind, ...own }, layout)).find((items) => items && !items.tooFew)
    ?.columns[0];
}

/** Every list has an entry for each analysed text. */
export interface AnalysedTexts extends Pick<TextLayout, 'columns' | 'groups'> {
  label: { column: string; kind: Kind; cells: readonly string[] };
  lengths: readonly number[];
}

export function factsFrom(
  { columns, label, lengths, ...texts }: AnalysedTexts,
  { seed, within, cycleColumn, period, itemColumn, labelKind, transferColumn }: ColumnSettings & { seed: number },
): TextFacts & Pick<Analysis, 'unclassed' | 'label'> {
  const strata = within === undefined ? undefined : strataOf(columns, within);
  const groups = groupsWithin([...texts.groups], strata);
  // The strata's means are taken out, so the label cannot be read from those.
  const stratum = within && columnNamed(columns, within, '--within')[0];
  const layout = { columns: new Map([...columns].filter(([name]) => name !== stratum)), groups, strata, seed };
  const variable = variableOf(label.column, label.cells, label.kind);
  const transfer = transferColumn === undefined ? undefined : transferDesign(columns, transferColumn);
  const items = itemColumn ?? (transfer && itemColumnAcross(variable, layout, transfer));
  const { unclassed, ...designs } =
    label.kind === 'classes'
      ? classDesigns(label.cells, variable, layout, items)
      : { unclassed: classesOf([], []).unclassed, regression: regressionDesign(variable, layout, items) };
  const cyclic = cycleColumn === undefined ? undefined : columnNamed(columns, cycleColumn, '--cycle-column');
  const ofCycle = cyclic && numbersDesign(...cyclic, period);
  // Numbers from 0 that repeat are taken for classes, but may well be amounts.
  const line = labelKind === 'classes' ? undefined : numbersDesign(label.column, label.cells);
  // The classes' groups may cross the numbers, as templates do, so the units are those of a regression.
  const ofLabel = line && withUnits(line, valueDesign(variableOf(label.column, label.cells, 'numbers'), layout, items));
  const cycle = cyclic && cycleDesign(...cyclic, period);
  const shaped = ofCycle?.cyclePeriod ? ofCycle : (ofLabel ?? ofCycle);
  const numbers = shaped && besideStrata(shaped, strata);
  // A short period has too few remainders for an order, and one that cannot be tested gives none.
  const hasOrder = cycle && cycle.values.length >= FEWEST_VALUES && !(numbers?.cyclePeriod && numbers.followsStrata);
  return {
    ...designs,
    numbers,
    transfer,
    groups,
    strata,
    lengths: lengthDesign(lengths, layout, itemColumn === NO_COLUMN ? itemColumn : undefined),
    label: { column: label.column, kind: label.kind, texts: variable.rows.length },
    unclassed: { ...unclassed, noLabel: groups.length - variable.rows.length },
    cycle: hasOrder ? cycle : undefined,
  };
}
