/** Charts the analysis's measures and tests against layer depth. */

import { LAYER_MEASURES, type Measure, OVER_SCALE } from '../../analysis/measures/layer-measures.js';
import type { Analysis, LayerAnalysis } from '../../analysis/results.js';
import { LEADING_RATIO, type TestName } from '../../analysis/test-names.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../topology/diagram.js';
import { type Chart, chart, layerAxis } from '../kit/chart.js';
import { DRAWN_MEASURES, measureSeries, measureTrend } from '../kit/measure-trends.js';
import { ALPHA_BLUE, COMPLEX_COLOURS, NEUTRAL } from '../kit/style.js';
import type { Series, Trend } from '../kit/trend-chart.js';

const WORDS_GREEN = '#009e73';

export function referenceLine(
  { layers }: Analysis,
  name: string,
  colour: string,
  valueAt: (layer: LayerAnalysis) => number | null | undefined,
): Series {
  return { name, colour, isReference: true, points: layers.map((own) => ({ layer: own.layer, value: valueAt(own) })) };
}

function singleTrend(analysis: Analysis, measure: Measure): Trend {
  return measureTrend(measure, [measureSeries(analysis, measure, LAYER_MEASURES[measure].figure?.title ?? measure)]);
}

export function nullTrends(analysis: Analysis): Trend[] {
  const againstNull = (measure: Measure, colour: string): Trend => {
    const test = LAYER_MEASURES[measure].test as TestName;
    return measureTrend(measure, [
      measureSeries(analysis, measure, 'Observed', colour),
      referenceLine(analysis, 'Limit of the null', '#000000', ({ tests }) => tests[test]?.limit),
      referenceLine(analysis, 'Mean of the null', '#999999', ({ tests }) => tests[test]?.nullMean),
    ]);
  };
  const ofLoops = COMPLEXES.map((complex) => againstNull(`${complex}Longest`, COMPLEX_COLOURS[complex]));
  const ofLeads = COMPLEXES.map((complex) =>
    measureTrend(`${complex}LeadRatio`, [
      measureSeries(analysis, `${complex}LeadRatio`, 'Observed', COMPLEX_COLOURS[complex]),
      referenceLine(analysis, 'Least to stand out', '#000000', () => LEADING_RATIO),
    ]),
  );
  return [...ofLeads, ...ofLoops, againstNull('clusterGap', NEUTRAL)];
}

export function ringTrends(analysis: Analysis): Trend[] {
  return (['orderliness', 'windingLifetime', 'closure'] as const).map((measure) => singleTrend(analysis, measure));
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
        measureSeries(analysis, 'probeAccuracy', 'Linear probe', ALPHA_BLUE),
        measureSeries(analysis, 'neighbourAccuracy', 'Nearest neighbour', NEUTRAL),
        referenceLine(analysis, `Length in ${lengthUnit}`, '#000000', () => analysis.lengthAccuracy),
        referenceLine(analysis, 'Bag of words', WORDS_GREEN, () => analysis.wordsAccuracy),
        referenceLine(analysis, 'Chance', '#999999', () => analysis.chanceAccuracy),
      ],
    },
    measureTrend('probeR2', [
      measureSeries(analysis, 'probeR2', 'Linear probe', ALPHA_BLUE),
      referenceLine(analysis, `Length in ${lengthUnit}`, '#000000', () => analysis.lengthR2),
      referenceLine(analysis, 'Bag of words', WORDS_GREEN, () => analysis.wordsR2),
      referenceLine(analysis, 'The mean', '#999999', () => 0),
    ]),
    singleTrend(analysis, 'betweenClassShare'),
    singleTrend(analysis, 'spreadRatio'),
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
    { ...singleTrend(analysis, 'lengthCorrelation'), title: `First component and length in ${lengthUnit}` },
    { ...singleTrend(analysis, 'lengthShare'), title: `Variance that length in ${lengthUnit} explains` },
  ];
}

export function geometryTrends(analysis: Analysis): Trend[] {
  const isGeometry = (name: Measure): boolean => !LAYER_MEASURES[name].test && !LAYER_MEASURES[name].isClassMeasure;
  return DRAWN_MEASURES.filter(isGeometry).map((measure) => singleTrend(analysis, measure));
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
  return chart('cka', 'Linear CKA of every pair of layers', {
    width: 250,
    height: 190,
    title: 'Layer against layer',
    data: { values },
    mark: 'rect',
    encoding: {
      x: layerAxis('other', names),
      y: layerAxis('layer', names),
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
