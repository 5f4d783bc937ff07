/** Draws a cyclic column's centroids, joined in their order, with a panel for each layer. */
import type { Analysis, Centroids, LayerAnalysis } from '../../analysis/results.js';
import { maximum } from '../../core/arrays.js';
import { percent, shortened } from '../../core/words.js';
import { type Chart, chart } from '../kit/chart.js';
import { ringOutcome } from './loop-verdicts.js';

const PANEL = { size: 170, columns: 5 };
/** More names than this would overprint. */
const MOST_NAMES = 12;

function rowsOf(layer: LayerAnalysis, values: readonly string[]): object[] {
  const { positions, varianceShares, weakestLink } = layer.centroids as Centroids;
  const reach = maximum(positions.map(Math.abs));
  const placeOf = (value: number): number[] =>
    [0, 1].map((axis) => positions[2 * (value % values.length) + axis] / reach);
  return values.map((value, place) => {
    const [[x, y], [nextX, nextY]] = [placeOf(place), placeOf(place + 1)];
    const short = /^\p{L}+$/u.test(value) ? value.slice(0, 3) : shortened(value, 12);
    return {
      ...{ layer: layer.layer, outcome: ringOutcome(layer), shown: percent(varianceShares[0] + varianceShares[1]) },
      ...{ value, place, x, y, nextX, nextY },
      link: place === weakestLink ? 'weakest' : 'other',
      name: place % Math.ceil(values.length / MOST_NAMES) === 0 ? short : '',
    };
  });
}

export function ringCharts({ layers, cycle }: Analysis): Chart[] {
  const drawn = layers.filter(({ centroids }) => centroids);
  if (!cycle || drawn.length === 0) return [];
  const domain = [-1.25, 1.25];
  const along = (field: string) =>
    ({ field, type: 'quantitative', scale: { domain, nice: false }, axis: null }) as const;
  return [
    chart('ring', 'The centroids of the cyclic column, joined in their order, in each layer', {
      title: {
        text: 'Centroids joined in their order',
        subtitle:
          'On their first two principal components, whose share of the variance is in brackets. Dashed: the longest link in all dimensions',
      },
      data: { values: drawn.flatMap((layer) => rowsOf(layer, cycle.values)) },
      transform: [{ calculate: "datum.layer + ': ' + datum.outcome + ' (' + datum.shown + ')'", as: 'panel' }],
      facet: {
        field: 'panel',
        type: 'ordinal',
        sort: null,
        header: { title: null, labelFontSize: 12, labelPadding: 2 },
      },
      columns: PANEL.columns,
      spacing: 14,
      spec: {
        width: PANEL.size,
        height: PANEL.size,
        encoding: { x: along('x'), y: along('y') },
        layer: [
          {
            mark: { type: 'rule', strokeWidth: 1.5 },
            encoding: {
              x2: { field: 'nextX' },
              y2: { field: 'nextY' },
              color: { condition: { test: { field: 'outcome', equal: 'a ring' }, value: '#000000' }, value: '#999999' },
              strokeDash: {
                field: 'link',
                type: 'nominal',
                scale: {
                  domain: ['other', 'weakest'],
                  range: [
                    [1, 0],
                    [3, 3],
                  ],
                },
                legend: null,
              },
            },
          },
          {
            mark: { type: 'point', size: 60, opacity: 1, strokeWidth: 0 },
            encoding: {
              fill: {
                field: 'place',
                type: 'quantitative',
                scale: { scheme: 'sinebow', domain: [0, cycle.values.length] },
                legend: null,
              },
            },
          },
          { mark: { type: 'text', dy: -10, fontSize: 10 }, encoding: { text: { field: 'name' } } },
        ],
      },
    }),
  ];
}
