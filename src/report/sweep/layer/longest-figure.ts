/** A layer's longest bars as a barcode. The browser calls this too, whenever the reader chooses one. */
import { type Chart, chart, numericAxis } from '../../kit/chart.js';
import { COMPLEX_COLOURS, NEUTRAL, PLOT_SIZE } from '../../kit/style.js';
import type { LongBar } from './longest-bars.js';

export type DrawnBar = Pick<LongBar, 'name' | 'kind' | 'birth' | 'death' | 'nullLimit' | 'exceedsNull'>;

export function longBarsChart(layer: string, bars: readonly DrawnBar[], chosen?: number): Chart {
  const values = bars.map(({ name, kind, birth, death, nullLimit, exceedsNull }, bar) => ({
    bar,
    name,
    kind,
    birth,
    death,
    nullLimit,
    exceedsNull,
  }));
  const hasLimits = bars.some(({ nullLimit }) => nullLimit !== null);
  const key = [
    hasLimits ? 'Ticks: the null’s limit' : 'The null’s limits take --all-tests, and draws',
    bars.some(({ exceedsNull }) => exceedsNull) && 'Stars: past the null',
  ];
  const subtitle = [key.filter(Boolean).join('. '), ...(bars[chosen ?? -1] ? ['Outlined: the chosen bar'] : [])];
  const along = (field: string) => numericAxis(field, 'Diameter / mean distance');
  const scale = {
    domain: ['Rips loop', 'Alpha loop', 'H0'],
    range: [COMPLEX_COLOURS.rips, COMPLEX_COLOURS.alpha, NEUTRAL],
  };
  return chart(
    `layer-${layer}-longest`,
    `Layer ${layer}: the longest bars${hasLimits ? ', and how far each would have to reach to exceed the null' : ''}`,
    {
      width: PLOT_SIZE.width - 40,
      height: PLOT_SIZE.height + 20,
      title: { text: `Layer ${layer}: longest bars`, subtitle },
      data: { values },
      encoding: {
        y: {
          field: 'name',
          type: 'nominal',
          title: null,
          scale: { domain: bars.map(({ name }) => name) },
          axis: { ticks: false },
        },
      },
      layer: [
        {
          mark: { type: 'bar', height: { band: 0.72 }, cursor: 'pointer', strokeWidth: 2.5 },
          encoding: {
            x: along('birth'),
            x2: { field: 'death' },
            color: { field: 'kind', type: 'nominal', scale, legend: null },
            stroke: { condition: { test: { field: 'bar', equal: chosen ?? -1 }, value: '#000000' }, value: null },
          },
        },
        { mark: { type: 'tick', color: '#000000', thickness: 1.5, opacity: 1 }, encoding: { x: along('nullLimit') } },
        {
          transform: [{ filter: { field: 'exceedsNull', equal: true } }],
          mark: { type: 'text', text: '★', align: 'left', dx: 3, fontSize: 13 },
          encoding: { x: along('death') },
        },
      ],
    },
  );
}
