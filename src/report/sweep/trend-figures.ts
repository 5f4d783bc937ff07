/** Charts the diagrams' summaries against layer depth. Layers that are one point are left blank. */
import { OVER_SCALE } from '../../analysis/measures/layer-measures.js';
import { COMPLEX_NAMES, COMPLEXES, type Complex } from '../../topology/diagram.js';
import { type DiagramMeasures, diagramMeasures } from '../../topology/measures/summary.js';
import { distortionTrendsOf } from '../kit/distortion-trends.js';
import { ALPHA_BLUE, COMPLEX_COLOURS, NEUTRAL } from '../kit/style.js';
import type { Series, Trend, TrendPoint } from '../kit/trend-chart.js';
import { hasShape, higherDimensions, type LayerResults, type Study } from './study.js';

function line(
  { layers }: Study,
  name: string,
  colour: string,
  measureAt: (layer: LayerResults) => number | undefined,
): Series {
  return {
    name,
    colour,
    points: layers.filter(hasShape).map((layer) => ({ layer: layer.name, value: measureAt(layer) })),
  };
}

export function diagramTrends(study: Study): Trend[] {
  const measured = (dimension: number, measure: keyof DiagramMeasures): Series[] => {
    const measureAt = ({ diagrams }: LayerResults, complex: Complex): number =>
      diagramMeasures(diagrams[complex][dimension])[measure] / (measure === 'entropy' ? 1 : diagrams.scale);
    return dimension === 0
      ? [line(study, 'H0', NEUTRAL, (layer) => measureAt(layer, 'rips'))]
      : COMPLEXES.map((complex) =>
          line(study, COMPLEX_NAMES[complex], COMPLEX_COLOURS[complex], (layer) => measureAt(layer, complex)),
        );
  };
  const ofDimension = (dimension: number): Trend[] => [
    {
      name: `trend-h${dimension}-longest`,
      title: `Longest ${dimension > 0 ? '' : 'finite '}H${dimension} bar`,
      axis: OVER_SCALE,
      series: measured(dimension, 'longestPersistence'),
    },
    {
      name: `trend-h${dimension}-total`,
      title: `Total H${dimension} persistence`,
      axis: OVER_SCALE,
      scale: dimension > 0 ? 'log' : undefined,
      series: measured(dimension, 'totalPersistence'),
    },
    dimension > 0
      ? {
          name: `trend-h${dimension}-entropy`,
          title: `H${dimension} persistence entropy`,
          axis: 'Nats',
          series: measured(dimension, 'entropy'),
        }
      : {
          name: 'trend-scale',
          title: 'Size of the cloud',
          axis: 'Mean distance',
          series: [line(study, 'Scale', NEUTRAL, ({ diagrams }) => diagrams.scale)],
        },
  ];
  return [...higherDimensions(study.homology), 0].flatMap(ofDimension);
}

export function distortionTrends(study: Study): Trend[] {
  return distortionTrendsOf((measure, title) => [
    line(study, title, NEUTRAL, ({ distortion }) => distortion?.[measure]),
  ]);
}

export function lensTrend({ lens, agreement }: NonNullable<Study['extraction']['task']>): Trend {
  const pointsOf = (field: 'settled' | 'accuracy'): TrendPoint[] =>
    lens.map((own) => ({ layer: own.layer, value: own[field]?.value, interval: own[field]?.interval }));
  const chance = lens.map(({ layer }) => ({ layer, value: agreement?.baseline.accuracy }));
  return {
    ...{ name: 'lens', title: 'Logit lens', axis: 'Share of the texts', namesSeries: true },
    series: [
      { name: 'Has the final answer', colour: NEUTRAL, points: pointsOf('settled') },
      { name: 'Is right', colour: ALPHA_BLUE, points: pointsOf('accuracy') },
      { name: 'Chance', colour: '#999999', isReference: true, points: chance },
    ],
  };
}
