/** Turns the measures of layers into trends against depth. */
import { LAYER_MEASURES, PLAIN_MEASURES } from '../../analysis/measures/layer-measures.js';
import { measuredValue, whyUnmeasured } from '../../analysis/measures/stand-ins.js';
import { type Analysis, MEASURES, type Measure } from '../../analysis/results.js';
import { TEST_NAMES } from '../../analysis/tests.js';
import { WORDS } from './findings/test-words.js';
import type { TestFigure } from './findings/wording.js';
import { effectMeasure } from './layer-words.js';
import { NEUTRAL } from './style.js';
import type { Series, Trend } from './trend-chart.js';

export const FIGURES: Partial<Record<Measure, TestFigure>> = Object.assign(
  Object.fromEntries(PLAIN_MEASURES.map((name) => [name, LAYER_MEASURES[name].figure])),
  ...TEST_NAMES.map((name) => WORDS[name].figures),
);
export const DRAWN_MEASURES = MEASURES.filter((name) => FIGURES[name]);

/** Measures have no unit, so one this small is a 0 with rounding errors, which an axis would blow up into a trend. */
function withoutNoise(value: number | undefined): number | undefined {
  return value && Math.abs(value) < 1e-12 ? 0 : value;
}

/** A figure's bound may depend on the analysis, so its series brings it. */
type BoundSeries = Series & { bound?: number };

/** If the measure is a test's effect size, the layers that pass are ringed. */
export function measureSeries(analysis: Analysis, measure: Measure, name: string, colour = NEUTRAL): BoundSeries {
  const test = TEST_NAMES.find((own) => effectMeasure(analysis.layers, own) === measure);
  const points = analysis.layers.map(({ layer, measures, tests, probeInterval, centroids, gap, trend }) => ({
    layer,
    value: withoutNoise(measuredValue(measures, measure)),
    note: whyUnmeasured(measures, measure),
    interval:
      test === 'probe'
        ? probeInterval
        : {
            gapSteps: gap?.interval,
            logarithmGain: trend?.difference?.interval,
            windingLifetime: centroids?.windingInterval,
          }[measure as string],
    significant: test && tests[test]?.significant,
  }));
  const isMeasured = points.some(({ value }) => value !== undefined);
  return { name, colour, points, bound: isMeasured ? FIGURES[measure]?.bound?.at(analysis) : undefined };
}

/** The measure must be one of `DRAWN_MEASURES`. */
export function measureTrend(measure: Measure, series: BoundSeries[]): Trend {
  const { colour, bound, ...figure } = FIGURES[measure] as TestFigure;
  const [value, other] = new Set(series.flatMap((own) => own.bound ?? []));
  if (!bound || value === undefined || other !== undefined) return { ...figure, series };
  const layers = new Set(series.flatMap(({ points }) => points.map(({ layer }) => layer)));
  const points = Array.from(layers, (layer) => ({ layer, value }));
  return {
    ...figure,
    series: [...series, { name: bound.name, colour: '#000000', isReference: true, points }],
  };
}
