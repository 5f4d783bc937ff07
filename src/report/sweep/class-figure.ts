/** Charts each class's Rips loops as birth against death/birth. */
import type { ClassSize } from '../../analysis/design.js';
import { barsOf, type Diagram } from '../../topology/diagram.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { legendEntries } from '../kit/legend.js';
import { COLOURS, PLOT_SIZE, SHAPES } from '../kit/style.js';

export function classChart(
  layer: string,
  loops: readonly Diagram[],
  classes: readonly ClassSize[],
  size: number,
): Chart {
  const { entries, entryOfText } = legendEntries(classes.flatMap(({ name }) => new Array<string>(size).fill(name)));
  const values = loops.flatMap((diagram, label) =>
    barsOf(diagram).map(([birth, death]) => ({ label: entryOfText[label * size], birth, ratio: death / birth })),
  );
  const byClass = (choices: string[]) =>
    ({
      field: 'label',
      type: 'nominal',
      scale: { domain: entries, range: choices },
      legend: { title: null, columns: 2 },
    }) as const;
  const axis = (field: string, title: string) =>
    numericAxis(field, title, { zero: false }, { tickCount: 5, format: '.3~g' });
  return chart(`layer-${layer}-classes`, `Layer ${layer}: the Rips loops of each class`, {
    ...PLOT_SIZE,
    title: {
      text: `Layer ${layer}: Rips loops by class`,
      subtitle: 'Each class in its own mean distances',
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
