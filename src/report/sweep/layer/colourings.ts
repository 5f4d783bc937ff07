/** Turns a run's columns into colourings of the map. */

import { type Variable, variableOf } from '../../../analysis/columns.js';
import { cycleDesign } from '../../../analysis/loops/cycle-column.js';
import { type Analysis, shapeClasses } from '../../../analysis/results.js';
import { ignoreProgress } from '../../../core/progress.js';
import { unifySpellings } from '../../../data/labels.js';
import { plainName } from '../../../data/table.js';
import { type LabelStyle, labelStyles, MOST_STYLED, styleOf } from '../../kit/legend.js';
import { ALPHA_BLUE, OTHER_COLOURS, RIPS_ORANGE } from '../../kit/style.js';
import type { Study } from '../study.js';
import { type Colouring, cycleColour } from './map-figure.js';

/** Each colouring holds a value for every text, so a very wide table is cut short. */
const MOST_COLUMNS = 40;

type Cycle = NonNullable<Analysis['cycle']>;

/** A column whose classes are all labels too, such as another model's answers, takes the labels' styles. */
function colouringOf(
  { name, kind, rows, values }: Variable,
  cells: readonly string[],
  ofLabels: LabelStyle[] = [],
): Colouring {
  if (kind !== 'classes') return { name, kind, values: cells.map((_, row) => values[rows.indexOf(row)] ?? null) };
  const spelt = unifySpellings([...cells], ignoreProgress);
  const given = spelt.map((cell, row) => (rows.includes(row) ? cell : ''));
  const areLabels = given.every((cell) => !cell || styleOf(ofLabels, cell));
  const styles = labelStyles(given, { colours: OTHER_COLOURS, lacking: 'no value' }).map((own) => {
    const { colour, shape } = (areLabels && styleOf(ofLabels, own.labels[0])) || own;
    return { ...own, colour, shape };
  });
  return { name, kind, values: given, styles };
}

/** Names each cell as the analysis does. */
function cycleValues({ column, period }: Cycle, cells: readonly string[]): (string | null)[] {
  const { values, members } = cycleDesign(column, cells, period);
  return cells.map((_, row) => values[members.findIndex((own) => own.includes(row))] ?? null);
}

/** Labels that are the cycle's values take its colours, so that no month has two. */
function areCycle({ texts, columns, analysis: { cycle, label } }: Study): boolean {
  if (!cycle || label.kind === 'numbers') return false;
  const isSame =
    plainName(cycle.column) === plainName(label.column) ||
    texts.every((text, row) => text.label === columns.get(cycle.column)?.[row]);
  return isSame && new Set(texts.flatMap((text) => text.label || [])).size <= MOST_STYLED;
}

function stylesOfCycle(styles: LabelStyle[], labels: string[], cycle: Cycle): LabelStyle[] {
  const named = cycleValues(cycle, labels);
  const placed = cycle.values.flatMap((value, place) =>
    styles
      .filter((style) => named[labels.indexOf(style.labels[0])] === value)
      .map((style) => ({ ...style, colour: cycleColour(place, cycle.values.length) })),
  );
  return [...placed, ...styles.filter(({ name }) => !placed.some((own) => own.name === name))];
}

export function labelColouring(study: Study): Colouring {
  const { texts, analysis, extraction } = study;
  const { label } = analysis;
  const labels = texts.map((text) => text.label);
  if (label.kind === 'numbers')
    return { ...colouringOf(variableOf('label', labels, 'numbers'), labels), title: label.column };
  const favoured = shapeClasses(analysis).map(({ name }) => name);
  const plain = labelStyles(labels, { favoured, classes: extraction.classes });
  const styles = analysis.cycle && areCycle(study) ? stylesOfCycle(plain, labels, analysis.cycle) : plain;
  return { name: 'label', kind: 'classes', values: labels, styles };
}

/** Leaves out what is alike for every text. */
export function readingColourings(study: Study): Colouring[] {
  const lengths = study.texts.map(({ length }) => length);
  const cuts = study.texts.map(({ truncated }) => (truncated ? 'truncated' : 'whole'));
  const colourings: Colouring[] = [
    { name: 'length', kind: 'numbers', title: `Length in ${study.analysis.lengthUnit}`, values: lengths },
    {
      name: 'truncation',
      kind: 'classes',
      values: cuts,
      styles: labelStyles(cuts, { colours: [RIPS_ORANGE, ALPHA_BLUE] }),
    },
  ];
  return colourings.filter(({ values }) => new Set(values).size > 1);
}

/** A column's heading in a map's table is none of the table's own. */
function withHeading(colouring: Colouring): Colouring {
  const { name } = colouring;
  const isTaken = /^(_|(id|label|length|truncation|x|y)$)/.test(name);
  return { ...colouring, heading: `${isTaken ? 'column ' : ''}${name}` };
}

/** The cycle comes first. The study holds only the columns that the user chose. */
export function columnColourings(study: Study, { styles }: Colouring): Colouring[] {
  const { columns, analysis } = study;
  const { cycle, label } = analysis;
  const others = [...columns]
    .filter(([name]) => name !== cycle?.column && plainName(name) !== plainName(label.column))
    .map(([name, cells]) => ({ variable: variableOf(name, cells), cells }))
    .filter(({ variable }) => new Set(variable.values).size > 1);
  return [
    ...(cycle && !areCycle(study)
      ? [
          {
            name: cycle.column,
            kind: 'cycle' as const,
            order: cycle.values,
            values: cycleValues(cycle, columns.get(cycle.column) as string[]),
          },
        ]
      : []),
    ...others.slice(0, MOST_COLUMNS).map(({ variable, cells }) => colouringOf(variable, cells, styles)),
  ].map(withHeading);
}
