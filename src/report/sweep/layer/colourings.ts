/** Turns a run's columns into colourings of the map. */

import { scheme } from 'vega';
import { faultOf, type Variable, variableOf } from '../../../analysis/columns.js';
import { cycleDesign } from '../../../analysis/loops/cycle-column.js';
import { shapeClasses } from '../../../analysis/results.js';
import { maximum } from '../../../core/arrays.js';
import { ignoreProgress } from '../../../core/progress.js';
import { unifySpellings } from '../../../data/labels.js';
import { plainName } from '../../../data/table.js';
import { type LabelStyle, labelStyles } from '../../kit/legend.js';
import { ALPHA_BLUE, OTHER_COLOURS, RIPS_ORANGE, SHAPES } from '../../kit/style.js';
import { lengthUnit, type Study } from '../study.js';
import type { Colouring } from './map-figure.js';

/** Each colouring holds a value for every text, so a very wide table is cut short. */
const MOST_COLUMNS = 40;
/** A column with more classes than this more likely names people or files, and the colours could not show it. */
const MOST_CLASSES = 24;
const SHADES = 32;

function colouringOf({ name, kind, rows, values }: Variable, cells: readonly string[]): Colouring {
  if (kind === 'classes') {
    const spelt = unifySpellings([...cells], ignoreProgress);
    const given = spelt.map((cell, row) => (rows.includes(row) ? cell : ''));
    return { name, kind, values: given, styles: labelStyles(given, { colours: OTHER_COLOURS, lacking: 'no value' }) };
  }
  return { name, kind, values: cells.map((_, row) => values[rows.indexOf(row)] ?? null) };
}

/** A colour needs no exact number, and a page that is passed around should hold none that nobody asked for. */
function coarsened(variable: Variable): Variable {
  if (variable.kind === 'classes') return variable;
  const step = 2 ** Math.ceil(Math.log2((maximum(variable.values) - Math.min(...variable.values)) / SHADES));
  return { ...variable, values: variable.values.map((value) => step * Math.round(value / step)) };
}

function cycleColouring(name: string, cells: readonly string[], period: number): Colouring {
  const { values: order, members } = cycleDesign(name, cells, period);
  return {
    name,
    kind: 'cycle',
    order,
    values: cells.map((_, row) => order[members.findIndex((own) => own.includes(row))] ?? null),
  };
}

/** Labels that are the cycle's values take its colours, so that no month has two. */
function areCycle({ texts, analysis: { cycle, label } }: Study): boolean {
  const isSame = cycle && label?.kind !== 'numbers' && plainName(cycle.column) === plainName(label?.column ?? 'label');
  return Boolean(isSame) && new Set(texts.flatMap((text) => text.label || [])).size <= SHAPES.length;
}

function stylesOfCycle(
  styles: LabelStyle[],
  labels: string[],
  { column, period }: NonNullable<Study['analysis']['cycle']>,
): LabelStyle[] {
  const { members } = cycleDesign(column, labels, period);
  const placed = members.flatMap((rows, place) => {
    const colour = (scheme('sinebow') as (share: number) => string)(place / members.length);
    return styles
      .filter((style) => rows.some((row) => style.labels.includes(labels[row])))
      .map((style) => ({ ...style, colour }));
  });
  return [...placed, ...styles.filter(({ name }) => !placed.some((own) => own.name === name))];
}

export function labelColouring(study: Study): Colouring {
  const { texts, analysis } = study;
  const { label } = analysis;
  const labels = texts.map((text) => text.label);
  if (label?.kind === 'numbers')
    return { ...colouringOf(variableOf('label', labels, 'numbers'), labels), title: label.column };
  const favoured = shapeClasses(analysis).map(({ name }) => name);
  const plain = labelStyles(labels, { favoured });
  const styles = analysis.cycle && areCycle(study) ? stylesOfCycle(plain, labels, analysis.cycle) : plain;
  return { name: 'label', kind: 'classes', values: labels, styles };
}

/** Leaves out what is alike for every text. */
export function readingColourings(study: Study): Colouring[] {
  const lengths = study.texts.map(({ length }) => length);
  const cuts = study.texts.map(({ truncated }) => (truncated ? 'truncated' : 'whole'));
  const colourings: Colouring[] = [
    { name: 'length', kind: 'numbers', title: `Length in ${lengthUnit(study)}`, values: lengths },
    {
      name: 'truncation',
      kind: 'classes',
      values: cuts,
      styles: labelStyles(cuts, { colours: [RIPS_ORANGE, ALPHA_BLUE] }),
    },
  ];
  return colourings.filter(({ values }) => new Set(values).size > 1);
}

/** A column's heading in a map's table says if it was rounded, and is none of the table's own. */
function withHeading(colouring: Colouring): Colouring {
  const { name, kind } = colouring;
  const isTaken = /^(_|(id|label|length|truncation|x|y)$)/.test(name);
  return { ...colouring, heading: `${isTaken ? 'column ' : ''}${name}${kind === 'numbers' ? ' (rounded)' : ''}` };
}

/** The cycle comes first. A page without its texts is for sharing, so it holds no column that was not asked for. */
export function columnColourings(study: Study): Colouring[] {
  const { columns, analysis } = study;
  const { cycle, label } = analysis;
  const others = [...columns]
    .filter(([name]) => name !== cycle?.column && plainName(name) !== plainName(label?.column ?? 'label'))
    .map(([name, cells]) => ({ variable: variableOf(name, cells), cells }))
    .filter(
      ({ variable }) => !faultOf(variable) && (variable.kind === 'numbers' || maximum(variable.values) < MOST_CLASSES),
    );
  return [
    ...(cycle && !areCycle(study)
      ? [cycleColouring(cycle.column, columns.get(cycle.column) as string[], cycle.period)]
      : []),
    ...others.slice(0, MOST_COLUMNS).map(({ variable, cells }) => colouringOf(coarsened(variable), cells)),
  ].map(withHeading);
}
