/** Draws measures against layer depth as line charts. */

import { type Chart, chart, layerAxis, numericAxis } from './chart.js';
import { drawChart, type Figure } from './figure.js';
import { PLOT_SIZE, SHAPES } from './style.js';

export interface TrendPoint {
  layer: string;
  value: number | null | undefined;
  /** The interval is drawn as a band. */
  interval?: readonly [number, number];
  significant?: boolean;
}

export interface Series {
  name: string;
  colour: string;
  /** A reference line, such as chance, is dashed and has no points. */
  isReference?: boolean;
  points: TrendPoint[];
}

export interface Trend {
  name: string;
  title: string;
  axis: string;
  scale?: 'log' | 'free';
  series: Series[];
}

/** Gives no chart if only reference lines have values. */
function trendCharts({ name, title, axis, scale, series: all }: Trend, layers: readonly string[]): Chart[] {
  const series = all.filter(({ points }) => points.some(({ value }) => value != null));
  const measured = series.filter(({ isReference }) => !isReference).map(({ name }) => name);
  if (measured.length === 0) return [];
  const values = series.flatMap(({ name, points }) =>
    points.map(({ layer, value, interval, significant }) => ({
      series: name,
      layer,
      value: value ?? null,
      ...(significant !== undefined && { significant }),
      ...(interval && { low: interval[0], high: interval[1] }),
    })),
  );
  const bySeries = <Value extends string | number[]>(range: Value[]) =>
    ({ field: 'series', type: 'nominal', scale: { domain: series.map(({ name }) => name), range } }) as const;
  const legend = series.length > 1 ? { title: null, columns: 2 } : null;
  const colours = { ...bySeries(series.map(({ colour }) => colour)), legend };
  const isLogarithmic = scale === 'log' && values.every(({ value }) => value !== null && value > 0);
  const hasBand = values.some((row) => 'low' in row);
  const subtitle = [
    ...(hasBand ? ['Band: 95% interval'] : []),
    ...(values.some((row) => 'significant' in row) ? [`Ringed: significant${hasBand ? '' : ' after correction'}`] : []),
  ].join('. ');
  const bands = series
    .filter(({ points }) => points.some(({ interval }) => interval))
    .map(({ name, colour, points }) => ({
      transform: [{ filter: { field: 'series', equal: name } }],
      // An area needs two layers to span.
      mark: { type: points.length > 1 ? 'area' : 'bar', color: colour, opacity: 0.18 } as const,
      encoding: { y: { field: 'low', type: 'quantitative', stack: null }, y2: { field: 'high' } } as const,
    }));
  return [
    chart(name, `${title}, by layer`, {
      ...PLOT_SIZE,
      height: 170,
      title: subtitle ? { text: title, subtitle } : title,
      data: { values },
      encoding: {
        x: layerAxis('layer', layers),
        y: numericAxis('value', axis, isLogarithmic ? { type: 'log' } : { zero: scale !== 'free' }),
      },
      layer: [
        ...bands,
        {
          mark: { type: 'line', strokeWidth: 1.7 },
          encoding: {
            color: colours,
            strokeDash: { ...bySeries(series.map(({ isReference }) => (isReference ? [4, 3] : [1, 0]))), legend },
          },
        },
        {
          transform: [{ filter: { field: 'series', oneOf: measured } }],
          mark: { type: 'point', filled: true, opacity: 1, size: 36 },
          encoding: {
            color: colours,
            shape: {
              ...bySeries(series.map(({ isReference }, position) => (isReference ? 'stroke' : SHAPES[position]))),
              legend,
            },
          },
        },
        {
          transform: [{ filter: { field: 'significant', equal: true } }],
          mark: { type: 'point', color: '#000000', size: 130, strokeWidth: 1.2, opacity: 1 },
        },
      ],
    }),
  ];
}

export function drawTrends(trends: readonly Trend[], layers: readonly string[]): Promise<Figure[]> {
  return Promise.all(trends.flatMap((trend) => trendCharts(trend, layers)).map(drawChart));
}
