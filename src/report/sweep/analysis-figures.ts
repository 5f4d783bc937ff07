/** Charts the analysis's measures and tests against layer depth. */

import { LAYER_MEASURES, OVER_SCALE, PLAIN_MEASURES } from '../../analysis/measures/layer-measures.js';
import type { Analysis, LayerAnalysis, Measure } from '../../analysis/results.js';
import { TEST_NAMES, TESTS, type TestName } from '../../analysis/tests.js';
import { shortened } from '../../core/words.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../topology/diagram.js';
import { type Chart, chart, layerAxis } from '../kit/chart.js';
import { FIGURES, measureSeries, measureTrend } from '../kit/measure-trends.js';
import { ALPHA_BLUE, COMPLEX_COLOURS, NEUTRAL, OTHER_COLOURS } from '../kit/style.js';
import type { Series, Trend } from '../kit/trend-chart.js';

const WORDS_GREEN = '#009e73';

function referenceLine(
  { layers }: Analysis,
  name: string,
  colour: string,
  valueAt: (layer: LayerAnalysis) => number | null | undefined,
): Series {
  return { name, colour, isReference: true, points: layers.map((own) => ({ layer: own.layer, value: valueAt(own) })) };
}

function singleTrend(analysis: Analysis, measure: Measure): Trend {
  return measureTrend(measure, [measureSeries(analysis, measure, FIGURES[measure]?.title ?? measure)]);
}

/** Gives a trend for each measure of the tests over these units. A measure that is itself set against the null is drawn with it. */
export function testTrends(analysis: Analysis, ...units: (typeof TESTS)[TestName]['over'][]): Trend[] {
  const trendOf = (test: TestName, measure: Measure): Trend => {
    if (!TESTS[test].draw) return singleTrend(analysis, measure);
    const isStatistic = analysis.layers.every(
      ({ tests, measures }) => tests[test]?.observed === measures[measure] && !FIGURES[measure]?.bound,
    );
    const ofNull = [
      referenceLine(analysis, 'Limit of the null', '#000000', ({ tests }) => tests[test]?.limit),
      referenceLine(analysis, 'Mean of the null', '#999999', ({ tests }) => tests[test]?.nullMean),
    ];
    const observed = measureSeries(analysis, measure, 'Observed', FIGURES[measure]?.colour);
    return measureTrend(measure, [observed, ...(isStatistic ? ofNull : [])]);
  };
  return TEST_NAMES.filter(
    (name) => name !== 'probe' && TESTS[name].needs !== 'transferColumn' && units.includes(TESTS[name].over),
  ).flatMap((name) => TESTS[name].measures.map((measure) => trendOf(name, measure)));
}

export function classTrends(analysis: Analysis): Trend[] {
  const { lengthUnit } = analysis;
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
    ...testTrends(analysis, 'label'),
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
    ...testTrends(analysis, 'length'),
    { ...singleTrend(analysis, 'lengthShare'), title: `Variance that length in ${lengthUnit} explains` },
  ];
}

/** Gives a trend for each value that a probe was fitted on. */
export function transferTrends({ layers }: Analysis): Trend[] {
  const values = Object.keys(layers[0]?.transfer ?? {});
  return values.map((from, number) => {
    const series = values.map((to, place) => ({
      name: to === from ? `On ${to}, held out` : `On ${to}`,
      colour: OTHER_COLOURS[place],
      points: layers.map(({ layer, transfer, tests }) => {
        const own = transfer?.[from][to];
        // The layer's test may be corrected further than its scores.
        const stands = to === from || tests[own?.side === 'worse' ? 'inversion' : 'transfer']?.significant === true;
        const significant = own?.significant && stands;
        return { layer, value: own?.accuracy ?? own?.r2, interval: own?.interval, significant };
      }),
    }));
    const chance = layers.map(({ layer, transfer }) => ({ layer, value: transfer?.[from][from].chance ?? 0 }));
    return {
      name: `transfer-${number + 1}`,
      title: `Fitted on ${shortened(from, 24)}`,
      axis: layers[0].transfer?.[from][from].r2 === undefined ? 'Accuracy' : 'R²',
      series: [...series, { name: 'Chance', colour: '#999999', isReference: true, points: chance }],
    };
  });
}

export function geometryTrends(analysis: Analysis): Trend[] {
  const drawn = PLAIN_MEASURES.filter((name) => LAYER_MEASURES[name].figure && !LAYER_MEASURES[name].isClassMeasure);
  return drawn.map((measure) => singleTrend(analysis, measure));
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
