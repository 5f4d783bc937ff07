/** Each class's own Rips loops. */
import { barsOf, type Diagram } from '../topology/diagram.js';
import { type Chart, chart } from './chart.js';
import { COLOURS, PLOT_SIZE, SHAPES } from './style.js';

/** `entries` are the classes' names in the legend, and `legend` is all of it, so that colours match the map's. */
export function classChart(
  layer: string,
  loops: readonly Diagram[],
  entries: string[],
  legend: string[],
  size: number,
): Chart {
  const values = loops.flatMap((diagram, label) =>
    barsOf(diagram).map(([birth, death]) => ({ label: entries[label], birth, ratio: death / birth })),
  );
  const domain = [...new Set(entries)];
  const byClass = (choices: string[]) =>
    ({
      field: 'label',
      type: 'nominal',
      scale: { domain, range: domain.map((entry) => choices[legend.indexOf(entry)]) as string[] },
      legend: { title: null, columns: 2 },
    }) as const;
  const axis = (field: string, title: string) =>
    ({ field, title, type: 'quantitative', scale: { zero: false }, axis: { tickCount: 5 } }) as const;
  return chart(`layer-${layer}-classes`, `Layer ${layer}: the Rips loops of each class`, {
    ...PLOT_SIZE,
    title: {
      text: `Layer ${layer}: Rips loops by class`,
      subtitle: `${size} texts of each, in its own mean distances`,
    },
    data: { values },
    mark: { type: 'point', size: 16, strokeWidth: 1.2, opacity: 0.9 },
    encoding: {
      x: axis('birth', 'Birth diameter / mean distance'),
      y: axis('ratio', 'Death / birth'),
      color: byClass(COLOURS),
      shape: byClass(SHAPES),
    },
  });
}
