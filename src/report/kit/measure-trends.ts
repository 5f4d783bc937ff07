/** Turns the entries of the table of layer measures into trends against depth. */
import { LAYER_MEASURES, MEASURES, type Measure } from '../../analysis/measures/layer-measures.js';
import { measuredValue, whyUnmeasured } from '../../analysis/measures/stand-ins.js';
import type { Analysis } from '../../analysis/results.js';
import { NEUTRAL } from './style.js';
import type { Series, Trend } from './trend-chart.js';

export const DRAWN_MEASURES = MEASURES.filter((name) => LAYER_MEASURES[name].figure);

/** Measures have no unit, so one this small is a 0 with rounding errors, which an axis would blow up into a trend. */
function withoutNoise(value: number | undefined): number | undefined {
  return value && Math.abs(value) < 1e-12 ? 0 : value;
}

export function measureSeries({ layers }: Analysis, measure: Measure, name: string, colour = NEUTRAL): Series {
  const { test } = LAYER_MEASURES[measure];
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
  return { ...(LAYER_MEASURES[measure].figure as Omit<Trend, 'series'>), series };
}
