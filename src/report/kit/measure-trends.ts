/** Turns the measures of layers into trends against depth. */
import { LAYER_MEASURES, PLAIN_MEASURES } from '../../analysis/measures/layer-measures.js';
import { measuredValue, whyUnmeasured } from '../../analysis/measures/stand-ins.js';
import { type Analysis, MEASURES, type Measure } from '../../analysis/results.js';
import { TEST_NAMES, TESTS } from '../../analysis/tests.js';
import { WORDS } from './findings/test-words.js';
import type { TestFigure } from './findings/wording.js';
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

/** The layers that pass the measure's test are ringed. */
export function measureSeries({ layers }: Analysis, measure: Measure, name: string, colour = NEUTRAL): Series {
  const test = TEST_NAMES.find((own) => TESTS[own].measures.some((each) => each === measure));
  const points = layers.map(({ layer, measures, tests, probeInterval, centroids }) => ({
    layer,
    value: withoutNoise(measuredValue(measures, measure)),
    note: whyUnmeasured(measures, measure),
    interval: test === 'probe' ? probeInterval : measure === 'windingLifetime' ? centroids?.windingInterval : undefined,
    significant: test && tests[test]?.significant,
  }));
  return { name, colour, points };
}

/** The measure must be one of `DRAWN_MEASURES`. */
export function measureTrend(measure: Measure, series: Series[]): Trend {
  const { colour, least, ...figure } = FIGURES[measure] as TestFigure;
  if (least === undefined) return { ...figure, series };
  const layers = new Set(series.flatMap(({ points }) => points.map(({ layer }) => layer)));
  const points = Array.from(layers, (layer) => ({ layer, value: least }));
  return {
    ...figure,
    series: [...series, { name: 'Least to stand out', colour: '#000000', isReference: true, points }],
  };
}
