/** Turns a run's columns into colourings of the map. */
import { faultOf, type Variable, variableOf } from '../../analysis/columns.js';
import { cycleDesign } from '../../analysis/loops/cycle-column.js';
import { plainName } from '../../data/table.js';
import { legendEntries } from '../kit/legend.js';
import type { Colouring } from './map-figure.js';
import type { Study } from './study.js';

/** Each colouring holds a value for every text, so a very wide table is cut short. */
const MOST_COLUMNS = 40;

function colouringOf({ name, kind, rows, values }: Variable, cells: readonly string[]): Colouring {
  if (kind === 'classes') {
    const { entries, entryOfText } = legendEntries(cells.map((cell, row) => (rows.includes(row) ? cell : 'no value')));
    return { name, kind, entries, values: entryOfText };
  }
  return { name, kind, values: cells.map((_, row) => values[rows.indexOf(row)] ?? null) };
}

function cycleColouring(name: string, cells: readonly string[], period: number): Colouring {
  const { values: entries, members } = cycleDesign(name, cells, period);
  return {
    name,
    kind: 'cycle',
    entries,
    values: cells.map((_, row) => entries[members.findIndex((own) => own.includes(row))] ?? null),
  };
}

export function labelColouring({ texts, analysis: { label } }: Study): Colouring {
  const labels = texts.map((text) => text.label);
  if (label?.kind === 'numbers')
    return { ...colouringOf(variableOf('label', labels, 'numbers'), labels), title: label.column };
  const { entries, entryOfText } = legendEntries(labels);
  return { name: 'label', kind: 'classes', entries, values: entryOfText };
}

/** The cycle comes first. A page without its texts is for sharing, so it holds no column that was not asked for. */
export function columnColourings({ columns, excerpt, analysis: { cycle, label } }: Study): Colouring[] {
  const others = [...(excerpt > 0 ? columns : [])]
    .filter(([name]) => name !== cycle?.column && plainName(name) !== plainName(label?.column ?? 'label'))
    .map(([name, cells]) => ({ variable: variableOf(name, cells), cells }))
    .filter(({ variable }) => !faultOf(variable));
  return [
    ...(cycle ? [cycleColouring(cycle.column, columns.get(cycle.column) as string[], cycle.period)] : []),
    ...others.slice(0, MOST_COLUMNS).map(({ variable, cells }) => colouringOf(variable, cells)),
  ];
}
