/** Measures against depth. Layers that are one point are left blank. */
import { COMPLEX_NAMES, COMPLEXES, type Complex } from '../topology/diagram.js';
import { type DiagramMeasures, measureDiagram } from '../topology/measures/summary.js';
import { COMPLEX_COLOURS, drawFigure, type Figure, NEUTRAL, PLOT_SIZE } from './figure.js';
import { hasShape, higherDimensions, type LayerResults, type Study } from './study.js';

interface Trend {
  name: string;
  title: string;
  axis: string;
  /** Whether there is a line for each complex. */
  byComplex?: boolean;
  isLogarithmic?: boolean;
  value(layer: LayerResults, complex: Complex): number | undefined;
}

function measureOf(dimension: number, measure: keyof DiagramMeasures): Trend['value'] {
  return ({ diagrams }, complex) =>
    measureDiagram(diagrams[complex][dimension])[measure] / (measure === 'entropy' ? 1 : diagrams.scale);
}

const OVER_SCALE = 'Length / mean distance';

const COMPONENT_TRENDS: Trend[] = [
  { name: 'scale', title: 'Size of the cloud', axis: 'Mean distance', value: ({ diagrams }) => diagrams.scale },
  { name: 'h0-longest', title: 'Longest finite H0 bar', axis: OVER_SCALE, value: measureOf(0, 'longestPersistence') },
  { name: 'h0-total', title: 'Total H0 persistence', axis: OVER_SCALE, value: measureOf(0, 'totalPersistence') },
];

function holeTrends(dimension: number): Trend[] {
  return [
    {
      name: `h${dimension}-longest`,
      title: `Longest H${dimension} bar`,
      axis: OVER_SCALE,
      byComplex: true,
      value: measureOf(dimension, 'longestPersistence'),
    },
    {
      name: `h${dimension}-total`,
      title: `Total H${dimension} persistence`,
      axis: OVER_SCALE,
      byComplex: true,
      isLogarithmic: true,
      value: measureOf(dimension, 'totalPersistence'),
    },
    {
      name: `h${dimension}-entropy`,
      title: `H${dimension} persistence entropy`,
      axis: 'Nats',
      byComplex: true,
      value: measureOf(dimension, 'entropy'),
    },
  ];
}

const DISTORTION_TRENDS: Trend[] = [
  {
    name: 'distance-ratio',
    title: 'Reduced over original distance',
    axis: 'Median ratio',
    value: ({ distortion }) => distortion?.distanceRatio,
  },
  {
    name: 'rescaled-error',
    title: 'Error after rescaling',
    axis: 'Median relative error',
    value: ({ distortion }) => distortion?.rescaledError,
  },
  {
    name: 'neighbours-kept',
    title: 'Ten nearest neighbours kept',
    axis: 'Mean share',
    value: ({ distortion }) => distortion?.neighboursKept,
  },
];

function drawTrend(prefix: string, trend: Trend, layers: LayerResults[]): Promise<Figure> {
  const values = layers.filter(hasShape).flatMap((layer) =>
    COMPLEXES.slice(0, trend.byComplex ? 2 : 1).map((complex) => ({
      layer: layer.name,
      complex: COMPLEX_NAMES[complex],
      value: trend.value(layer, complex) ?? null,
    })),
  );
  const isLogarithmic = trend.isLogarithmic && values.every(({ value }) => value !== null && value > 0);
  const byComplex = (range: string[]) =>
    ({
      field: 'complex',
      type: 'nominal',
      title: null,
      scale: { domain: Object.values(COMPLEX_NAMES), range },
    }) as const;
  return drawFigure(`${prefix}-${trend.name}`, `${trend.title}, by layer`, {
    ...PLOT_SIZE,
    height: 170,
    title: trend.title,
    data: { values },
    encoding: {
      x: {
        field: 'layer',
        type: 'ordinal',
        title: 'Layer',
        scale: { domain: layers.map(({ name }) => name) },
        axis: { labelAngle: 0, labelFontSize: 9.5, labelOverlap: layers.length > 14 },
      },
      y: {
        field: 'value',
        type: 'quantitative',
        title: trend.axis,
        scale: isLogarithmic ? { type: 'log' } : { zero: true },
        axis: { tickCount: 5 },
      },
      color: trend.byComplex ? byComplex(Object.values(COMPLEX_COLOURS)) : { value: NEUTRAL },
    },
    layer: [
      { mark: { type: 'line', strokeWidth: 1.7 } },
      {
        mark: { type: 'point', filled: true, opacity: 1, size: 36 },
        encoding: trend.byComplex ? { shape: byComplex(['circle', 'diamond']) } : {},
      },
    ],
  });
}

export function drawTrends({ layers, maxDim }: Study): Promise<Figure[]> {
  const trends = [...higherDimensions({ maxDim }).flatMap(holeTrends), ...COMPONENT_TRENDS];
  return Promise.all(trends.map((trend) => drawTrend('trend', trend, layers)));
}

export function drawDistortion({ layers }: Study): Promise<Figure[]> {
  return Promise.all(DISTORTION_TRENDS.map((trend) => drawTrend('distortion', trend, layers)));
}
