/** Draws measures against layer depth as line charts. */

import { chart, layerAxis, numericAxis } from './chart.js';
import { drawChart, type Figure } from './figure.js';
import { legendOf } from './legend.js';
import { PLOT_SIZE, SHAPES } from './style.js';
import { distinctNames } from './text-width.js';

export interface TrendPoint {
  layer: string;
  value: number | null | undefined;
  /** Says why a ratio has no value. If the layer is significant all the same, it is marked above the plot. */
  note?: string;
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
  /** Whether even a lone series needs its name. */
  namesSeries?: boolean;
  series: Series[];
}

/** A row of panels is this wide, and each panel's axis takes some of that. */
const ROW = { width: 1120, axis: 72, height: 150, widestPanel: 420 };
/** Points and their rings shrink where the layers stand closer than this many pixels. */
const ROOMY_STEP = 16;

/** A mark here, in pixels, cannot be read off the axis. */
const ABOVE = { value: -12 };

/** A layer that a series lacks gets an empty point, or its line would run straight through. */
function withGaps(points: readonly TrendPoint[], layers: readonly string[]): TrendPoint[] {
  const places = points.map(({ layer }) => layers.indexOf(layer));
  return layers
    .slice(Math.min(...places), Math.max(...places) + 1)
    .map((layer) => points.find((point) => point.layer === layer) ?? { layer, value: null });
}

/** Gives nothing if only reference lines have values. */
function panelOf({ title, axis, scale, namesSeries, series: all }: Trend, layers: readonly string[], width: number) {
  const kept = all.filter(({ points }) => points.some(({ value, note }) => value != null || note));
  const entries = distinctNames(
    kept.map(({ name }) => name),
    width - 30,
  );
  const series = kept.map((own, place) => ({
    ...own,
    entry: entries[place],
    shape: SHAPES[all.indexOf(own) % SHAPES.length],
  }));
  const measured = series.filter(({ isReference }) => !isReference).map(({ entry }) => entry);
  if (measured.length === 0) return [];
  const values = series.flatMap(({ name, entry, points }) =>
    withGaps(points, layers).map(({ layer, value, note, interval, significant }, at, own) => ({
      series: name,
      _entry: entry,
      layer,
      value: value ?? null,
      ...(note && { note }),
      ...(significant !== undefined && { significant }),
      ...(interval && !own[at - 1]?.interval && !own[at + 1]?.interval && { _isAlone: true }),
      ...(interval && { low: interval[0], high: interval[1] }),
    })),
  );
  const legend = series.length > 1 || namesSeries ? legendOf(entries, width) : null;
  const bySeries = <Value extends string | number[]>(range: Value[]) =>
    ({ field: '_entry', type: 'nominal', scale: { domain: entries, range }, legend }) as const;
  const color = bySeries(series.map(({ colour }) => colour));
  const isLogarithmic = scale === 'log' && values.every(({ value }) => value === null || value > 0);
  const hasBand = values.some((row) => 'low' in row);
  const subtitle = [
    ...(hasBand ? ['Band: 95% interval'] : []),
    ...(values.some((row) => 'significant' in row)
      ? [
          `${values.some(({ significant }) => significant) ? 'Ringed:' : 'None is'} significant${hasBand ? '' : ' after correction'}`,
        ]
      : []),
  ].join('. ');
  const noted = values.filter(({ note }) => note);
  const marks = [...new Set(noted.map(({ significant }) => (significant ? 'off the scale' : 'blank')))].sort();
  const lines = [
    subtitle,
    noted.length > 0 ? `${marks.join(' or ').replace(/^./, (first) => first.toUpperCase())}: ${noted[0].note}` : '',
  ].filter(Boolean);
  const bands = series
    .filter(({ points }) => points.some(({ interval }) => interval))
    .flatMap(({ entry, colour }) =>
      // An area needs two neighbouring layers to span, so a point that stands alone gets a bar.
      ([{ type: 'area' }, { type: 'bar', width: 8 }] as const).map((mark) => ({
        transform: [
          { filter: { field: '_entry', equal: entry } },
          ...(mark.type === 'bar' ? [{ filter: 'datum._isAlone' }] : []),
        ],
        mark: { ...mark, color: colour, opacity: mark.type === 'bar' ? 0.3 : 0.18 },
        encoding: { y: { field: 'low', type: 'quantitative', stack: null }, y2: { field: 'high' } } as const,
      })),
    );
  const strokeDash = bySeries(series.map(({ isReference }) => (isReference ? [4, 3] : [1, 0])));
  // A line needs two layers too, so a reference at a single one is drawn across the plot.
  const levels = series
    .filter(({ isReference, points }) => isReference && points.length === 1)
    .map(({ entry }) => ({
      transform: [{ filter: { field: '_entry', equal: entry } }],
      mark: { type: 'rule', strokeWidth: 1.7 } as const,
      encoding: { color, strokeDash, x: { value: 0 }, x2: { value: width } },
    }));
  const area = Math.min(1, width / layers.length / ROOMY_STEP) ** 2;
  const isAbove = { filter: 'datum.note && datum.significant' };
  const point = {
    mark: { type: 'point', filled: true, opacity: 1, size: 12 + 24 * area } as const,
    encoding: { color, shape: bySeries(series.map(({ isReference, shape }) => (isReference ? 'stroke' : shape))) },
  };
  const ring = { type: 'point', color: '#000000', size: 25 + 105 * area, strokeWidth: 1.2, opacity: 1 } as const;
  const spec = {
    width,
    title: lines.length > 0 ? { text: title, subtitle: lines } : title,
    encoding: {
      x: layerAxis('layer', layers),
      y: numericAxis('value', axis, isLogarithmic ? { type: 'log' } : { zero: scale !== 'free' }),
    },
    layer: [
      ...bands,
      {
        mark: { type: 'line', strokeWidth: 1.7 } as const,
        encoding: { color, strokeDash },
      },
      ...levels,
      { transform: [{ filter: { field: '_entry', oneOf: measured } }], ...point },
      { transform: [{ filter: { field: 'significant', equal: true } }], mark: ring },
      ...(marks.includes('off the scale')
        ? [
            { transform: [isAbove], mark: point.mark, encoding: { ...point.encoding, y: ABOVE } },
            { transform: [isAbove], mark: ring, encoding: { y: ABOVE } },
          ]
        : []),
    ],
  };
  return [{ title, values, spec }];
}

export function drawTrends(trends: readonly Trend[], layers: readonly string[]): Promise<Figure[]> {
  const charts = trends.flatMap((trend) =>
    panelOf(trend, layers, PLOT_SIZE.width).map(({ title, values, spec }) =>
      chart(trend.name, `${title}, by layer`, { ...spec, height: 170, data: { values } }),
    ),
  );
  return Promise.all(charts.map(drawChart));
}

/** Draws the first few trends that have values side by side, as one figure. Gives none if there are none. */
export async function drawPanels(
  name: string,
  trends: readonly Trend[],
  layers: readonly string[],
  most: number,
): Promise<Figure[]> {
  const shown = trends.filter((trend) => panelOf(trend, layers, PLOT_SIZE.width).length > 0).slice(0, most);
  if (shown.length === 0) return [];
  const width = Math.min(ROW.widestPanel, ROW.width / shown.length - ROW.axis);
  const panels = shown.flatMap((trend) => panelOf(trend, layers, width));
  const own = { color: 'independent', shape: 'independent', strokeDash: 'independent' } as const;
  const row = chart(name, `By layer: ${panels.map(({ title }) => title).join('; ')}`, {
    data: { values: panels.flatMap(({ title, values }) => values.map((value) => ({ panel: title, ...value }))) },
    hconcat: panels.map(({ title, spec }) => ({
      ...spec,
      height: ROW.height,
      transform: [{ filter: { field: 'panel', equal: title } }],
    })),
    spacing: 12,
    resolve: { scale: own },
  });
  return [await drawChart(row)];
}
