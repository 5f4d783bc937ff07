/** A layer's texts on their first two principal components. */
import { positionsByKey, range } from '../core/arrays.js';
import { rowOf } from '../core/matrix.js';
import { seededRandom, shuffled } from '../core/random.js';
import { percent } from '../core/words.js';
import { drawFigure, type Figure, NEUTRAL, PLOT_SIZE } from './figure.js';
import type { LayerResults } from './study.js';

const COLOURS = ['#009E73', '#CC79A7', '#E69F00', '#56B4E9', '#000000', '#D55E00', '#0072B2', '#999999'];
const SHAPES = [
  'circle',
  'triangle-up',
  'square',
  'diamond',
  'triangle-down',
  'cross',
  'triangle-right',
  'triangle-left',
];
const MAX_DRAWN = 1000;
const MAX_LABEL_LENGTH = 18;

/** A legend entry for each text, such as "human (150)". The rarest of many labels share one. */
export function legendEntries(labels: readonly string[]): { entries: string[]; entryOfText: string[] } {
  const commonestFirst = [...positionsByKey(labels)].sort(
    (a, b) => b[1].length - a[1].length || (a[0] < b[0] ? -1 : 1),
  );
  const classes =
    commonestFirst.length <= COLOURS.length ? commonestFirst : commonestFirst.slice(0, COLOURS.length - 1);
  // By name, so that a label keeps its colour from run to run.
  classes.sort((a, b) => (a[0] < b[0] ? -1 : 1));
  if (classes !== commonestFirst)
    classes.push(['other labels', commonestFirst.slice(classes.length).flatMap(([, rows]) => rows)]);
  const entries: string[] = [];
  const entryOfText = new Array<string>(labels.length);
  for (const [label, rows] of classes) {
    // XML has no place for control characters.
    const characters = [...(label || 'no label').replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ')];
    const shown =
      characters.length > MAX_LABEL_LENGTH ? [...characters.slice(0, 9), '…', ...characters.slice(-8)] : characters;
    let entry = `${shown.join('')} (${rows.length})`;
    while (entries.includes(entry)) entry += '′';
    entries.push(entry);
    for (const row of rows) entryOfText[row] = entry;
  }
  return { entries, entryOfText };
}

export function drawMap({ name, layout }: LayerResults, labels: readonly string[]): Promise<Figure> {
  const { entries, entryOfText } = legendEntries(labels);
  // In random order, so that no label is drawn on top of the others.
  const values = shuffled(range(labels.length), seededRandom(0, 'drawing order'))
    .slice(0, MAX_DRAWN)
    .map((row) => {
      const [x, y] = rowOf(layout.positions, row);
      return { x, y, entry: entryOfText[row] };
    });
  const axis = (field: string, component: number) =>
    ({
      field,
      type: 'quantitative',
      title: `Component ${component + 1} (${percent(layout.varianceShares[component])} of variance)`,
      axis: { tickCount: 5 },
    }) as const;
  const byLabel = (range: string[]) =>
    ({
      field: 'entry',
      type: 'nominal',
      scale: { domain: entries, range },
      legend: { title: null, columns: 2 },
    }) as const;
  const drawn = values.length < labels.length ? `${values.length} of ${labels.length} texts` : 'Texts';
  return drawFigure(`layer-${name}-map`, `Layer ${name}: the texts on their first two principal components`, {
    ...PLOT_SIZE,
    title: { text: `Layer ${name}: map`, subtitle: `${drawn} on principal components` },
    data: { values },
    mark: { type: 'point', filled: true, size: 26, opacity: 0.75 },
    encoding: {
      x: axis('x', 0),
      y: axis('y', 1),
      color: byLabel(labels.some((label) => label !== '') ? COLOURS : [NEUTRAL]),
      shape: byLabel(SHAPES),
    },
  });
}
