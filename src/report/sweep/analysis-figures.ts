/** The analysis against depth. */
import { TOP_COORDINATES } from '../../analysis/baselines.js';
import type { Analysis, Measure, NullTest, TestName } from '../../analysis/results.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../topology/diagram.js';
import { type Chart, chart } from '../kit/chart.js';
import { COLOURS, COMPLEX_COLOURS, NEUTRAL } from '../kit/style.js';
import type { Series, Trend } from '../kit/trend-chart.js';
import { OVER_SCALE } from './trend-figures.js';

type Heading = Omit<Trend, 'series'> & { test?: TestName };

/** How each measure is drawn when it stands alone, or beside that of other runs. */
export const HEADINGS = {
  probeAccuracy: {
    name: 'probe',
    title: 'Linear probe',
    axis: 'Cross-validated accuracy',
    scale: 'free',
    test: 'probe',
  },
  neighbourAccuracy: { name: 'neighbour', title: 'Nearest neighbour', axis: 'Accuracy', scale: 'free' },
  betweenClassShare: {
    name: 'between-classes',
    title: 'Variance between classes',
    axis: 'Share',
    test: 'betweenClasses',
  },
  ripsLongest: { name: 'rips-loop', title: 'Longest Rips loop', axis: OVER_SCALE, test: 'ripsLoop' },
  alphaLongest: { name: 'alpha-loop', title: 'Longest Alpha loop', axis: OVER_SCALE, test: 'alphaLoop' },
  clusterGap: { name: 'cluster-gap', title: 'Gap between clusters', axis: OVER_SCALE, test: 'clusters' },
  spreadRatio: {
    name: 'spread',
    title: 'Loosest over tightest class',
    axis: 'Ratio of mean distances',
    scale: 'free',
    test: 'spread',
  },
  intrinsicDimension: { name: 'intrinsic-dimension', title: 'Intrinsic dimension', axis: 'TwoNN estimate' },
  effectiveRank: { name: 'effective-rank', title: 'Effective rank', axis: 'Directions' },
  topCoordinatesShare: {
    name: 'top-coordinates',
    title: `The top ${TOP_COORDINATES} coordinates`,
    axis: 'Share of variance',
  },
  lengthCorrelation: {
    name: 'length',
    title: 'First component and text length',
    axis: 'Absolute correlation',
    test: 'length',
  },
  lengthShare: { name: 'length-share', title: 'Variance that length explains', axis: 'Share' },
  ckaWithPrevious: { name: 'cka-previous', title: 'Likeness to the layer before', axis: 'Linear CKA' },
  divergenceFromPrevious: {
    name: 'divergence',
    title: 'Divergence from the layer before',
    axis: 'RTD, in mean distances',
  },
} satisfies Partial<Record<Measure, Heading>>;
export type DrawnMeasure = keyof typeof HEADINGS;

export function measureSeries({ layers }: Analysis, measure: Measure, name: string, colour = NEUTRAL): Series {
  const test = (HEADINGS as Partial<Record<Measure, Heading>>)[measure]?.test;
  const points = layers.map(({ layer, measures, tests, probeInterval }) => ({
    layer,
    value: measures[measure],
    interval: measure === 'probeAccuracy' ? probeInterval : undefined,
    significant: test && tests[test]?.significant,
  }));
  return { name, colour, points };
}

function reference(
  { layers }: Analysis,
  name: string,
  colour: string,
  valueAt: (position: number) => number | null | undefined,
): Series {
  return {
    name,
    colour,
    isReference: true,
    points: layers.map(({ layer }, position) => ({ layer, value: valueAt(position) })),
  };
}

function alone(analysis: Analysis, measure: DrawnMeasure): Trend {
  return { ...HEADINGS[measure], series: [measureSeries(analysis, measure, HEADINGS[measure].title)] };
}

export function nullTrends(analysis: Analysis): Trend[] {
  const against = (measure: DrawnMeasure, test: NullTest, colour: string): Trend => ({
    ...HEADINGS[measure],
    series: [
      measureSeries(analysis, measure, 'Observed', colour),
      reference(analysis, 'Limit of the null', '#000000', (layer) => analysis.layers[layer].tests[test]?.limit),
      reference(analysis, 'Mean of the null', '#999999', (layer) => analysis.layers[layer].tests[test]?.nullMean),
    ],
  });
  return [
    against('ripsLongest', 'ripsLoop', COMPLEX_COLOURS.rips),
    against('alphaLongest', 'alphaLoop', COMPLEX_COLOURS.alpha),
    against('clusterGap', 'clusters', NEUTRAL),
  ];
}

export function classTrends(analysis: Analysis, lengthUnit: string): Trend[] {
  const effects = (test: TestName, name: string, colour: string): Series => ({
    name,
    colour,
    points: analysis.layers.map(({ layer, tests }) => ({
      layer,
      value: tests[test]?.effect,
      significant: tests[test]?.significant,
    })),
  });
  return [
    {
      name: 'accuracy',
      title: 'Telling the classes apart',
      axis: 'Accuracy',
      scale: 'free',
      series: [
        measureSeries(analysis, 'probeAccuracy', 'Linear probe', COLOURS[6]),
        measureSeries(analysis, 'neighbourAccuracy', 'Nearest neighbour', COLOURS[2]),
        reference(analysis, `Length in ${lengthUnit}`, '#000000', () => analysis.lengthAccuracy),
        reference(analysis, 'Chance', '#999999', () => analysis.chanceAccuracy),
      ],
    },
    alone(analysis, 'betweenClassShare'),
    alone(analysis, 'spreadRatio'),
    {
      name: 'shape',
      title: 'Difference in total H0 and Betti-1 curves',
      axis: 'Deviations above shuffled labels',
      series: [
        effects('shapeH0', 'Total H0', NEUTRAL),
        effects('shapeRips', 'Rips loops', COMPLEX_COLOURS.rips),
        effects('shapeAlpha', 'Alpha loops', COMPLEX_COLOURS.alpha),
      ],
    },
    { ...alone(analysis, 'lengthCorrelation'), title: `First component and length in ${lengthUnit}` },
    { ...alone(analysis, 'lengthShare'), title: `Variance that length in ${lengthUnit} explains` },
  ];
}

export function geometryTrends(analysis: Analysis): Trend[] {
  const measures = [
    'intrinsicDimension',
    'effectiveRank',
    'topCoordinatesShare',
    'ckaWithPrevious',
    'divergenceFromPrevious',
  ] as const;
  return measures.map((measure) => alone(analysis, measure));
}

export function reductionTrends(analysis: Analysis): Trend[] {
  if (analysis.layers[0]?.measures.h0Bottleneck === undefined) return [];
  const unreduced = { rips: 'unreducedRipsLongest', alpha: 'unreducedAlphaLongest' } as const;
  return [
    {
      name: 'reduction-bottleneck',
      title: 'Reduced against unreduced diagram',
      axis: 'Bottleneck / mean distance',
      series: [
        measureSeries(analysis, 'h0Bottleneck', 'H0'),
        ...COMPLEXES.map((complex) =>
          measureSeries(analysis, `${complex}Bottleneck`, `${COMPLEX_NAMES[complex]} H1`, COMPLEX_COLOURS[complex]),
        ),
      ],
    },
    {
      name: 'reduction-longest',
      title: 'Longest loop, reduced and not',
      axis: OVER_SCALE,
      series: COMPLEXES.flatMap((complex) => {
        const [name, colour] = [COMPLEX_NAMES[complex], COMPLEX_COLOURS[complex]];
        const points = analysis.layers.map(({ layer, measures }) => ({ layer, value: measures[`${complex}Longest`] }));
        return [
          { name, colour, points },
          { ...measureSeries(analysis, unreduced[complex], `${name}, unreduced`, colour), isReference: true },
        ];
      }),
    },
  ];
}

export function ckaChart({ layers, cka }: Analysis): Chart {
  const names = layers.map(({ layer }) => layer);
  const values = cka.flatMap((likenesses, row) =>
    likenesses.map((value, column) => ({ layer: names[row], other: names[column], cka: value })),
  );
  const axis = (field: string) =>
    ({
      field,
      type: 'ordinal',
      title: 'Layer',
      scale: { domain: names },
      axis: { labelAngle: 0, labelFontSize: 9.5, labelOverlap: names.length > 14 },
    }) as const;
  return chart('cka', 'Linear CKA of every pair of layers', {
    width: 250,
    height: 190,
    title: 'Layer against layer',
    data: { values },
    mark: 'rect',
    encoding: {
      x: axis('other'),
      y: axis('layer'),
      color: {
        field: 'cka',
        type: 'quantitative',
        title: 'CKA',
        scale: { scheme: 'viridis', domain: [0, 1] },
        legend: { orient: 'right', gradientThickness: 10 },
      },
    },
  });
}
