/** Draws a cyclic column's centroids, joined in their order, with a panel for each layer. */
import type { Analysis, Centroids, LayerAnalysis } from '../../analysis/results.js';
import { inBatches, maximum, sum } from '../../core/arrays.js';
import { percent, shortened } from '../../core/words.js';
import { type Chart, chart } from '../kit/chart.js';
import { ringOutcome } from './loop-verdicts.js';

const PANEL = { size: 170, columns: 5 };
const NAME_OFFSET = 0.2;
/** More names than this would overprint. */
const MOST_NAMES = 12;

/** Turns and mirrors the points so that, in every panel, the order starts at the top and runs clockwise. */
function upright(positions: readonly number[]): [x: number, y: number][] {
  const points = [...inBatches(positions, 2)];
  const area = sum(
    points.map(
      ([x, y], place) => x * points[(place + 1) % points.length][1] - y * points[(place + 1) % points.length][0],
    ),
  );
  const bearings = points.map(([x, y]) => (area > 0 ? 1 : -1) * Math.atan2(y, x));
  const radii = points.map(([x, y]) => Math.hypot(x, y));
  return bearings.map((bearing, place) => {
    const [turn, radius] = [bearing - bearings[0], radii[place] / maximum(radii)];
    return [radius * Math.sin(turn), radius * Math.cos(turn)];
  });
}

function rowsOf(layer: LayerAnalysis, values: readonly string[]): object[] {
  const { positions, varianceShares, weakestLink } = layer.centroids as Centroids;
  const points = upright(positions);
  return values.map((value, place) => {
    const [[x, y], [nextX, nextY]] = [points[place], points[(place + 1) % points.length]];
    const outward = 1 + NAME_OFFSET / (Math.hypot(x, y) || 1);
    const short = /^\p{L}+$/u.test(value) ? value.slice(0, 3) : shortened(value, 12);
    return {
      ...{ layer: layer.layer, outcome: ringOutcome(layer), shown: percent(varianceShares[0] + varianceShares[1]) },
      ...{ value, place, x, y, nextX, nextY },
      ...{ nameX: x * outward, nameY: y * outward },
      link: place === weakestLink ? 'weakest' : 'other',
      name: place % Math.ceil(values.length / MOST_NAMES) === 0 ? short : '',
    };
  });
}

export function ringCharts({ layers, cycle }: Analysis): Chart[] {
  const drawn = layers.filter(({ centroids }) => centroids);
  if (!cycle || drawn.length === 0) return [];
  const domain = [-1.35, 1.35];
  const along = (field: string) =>
    ({ field, type: 'quantitative', scale: { domain, nice: false }, axis: null }) as const;
  return [
    chart('ring', 'The centroids of the cyclic column, joined in their order, in each layer', {
      title: {
        text: 'Centroids joined in their order',
        subtitle:
          'On their first two principal components, turned upright. In brackets: the share of variance shown. Dashed: the longest link in all dimensions',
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
          {
            mark: { type: 'text', fontSize: 10 },
            encoding: { x: along('nameX'), y: along('nameY'), text: { field: 'name' } },
          },
        ],
      },
    }),
  ];
}
