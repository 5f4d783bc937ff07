/** Draws a number's spectrum by layer, and its values in the plane of each period that stands out. */
import type { Period } from '../../analysis/details.js';
import type { DenseStretch, NumbersDesign } from '../../analysis/numbers/number-line.js';
import type { Analysis, LayerAnalysis } from '../../analysis/results.js';
import { brief } from '../../core/words.js';
import { type Chart, chart, layerAxis, numericAxis } from '../kit/chart.js';
import { bestOf, passing } from '../kit/layer-words.js';
import { ALPHA_BLUE, NEUTRAL } from '../kit/style.js';

/** The spectrum's axis names these periods, in steps. */
const TICKS = [2, 2.5, 3, 4, 5, 7, 10, 20];
const MOST_PLANES = 6;
/** More values than this are drawn as dots, and not as their numbers. */
const MOST_NAMED = 150;
const PLANE = { size: 210, reach: 2, side: 330 };

type Spread = Pick<NumbersDesign, 'column' | 'values'> & { stretch: DenseStretch };

function spectrumChart({ column, stretch: { periods, step } }: Spread, layers: readonly LayerAnalysis[]): Chart {
  const frequencies = periods.map((period) => 1 / period);
  const between = (at: number, side: number): number =>
    (frequencies[at] + (frequencies[at + side] ?? frequencies[at])) / 2;
  const values = layers.flatMap(({ layer, spectrum = [], periods: peaks = [] }) =>
    spectrum.map((ratio, at) => ({
      ...{ layer, period: periods[at], ratio },
      significant: peaks.some((own) => own.significant && own.period === periods[at]),
      ...{ _at: frequencies[at], _from: between(at, -1), _to: between(at, 1) },
    })),
  );
  const ticks = TICKS.map((period) => 1 / (period * step));
  const axis = { values: ticks, labelExpr: "format(1 / datum.value, '.3~r')", grid: false };
  const y = layerAxis('layer', layers.map(({ layer }) => layer).toReversed());
  return chart('spectrum', `The spectrum of ${column}, by layer`, {
    width: 900,
    height: Math.max(120, 14 * layers.length),
    title: { text: 'The spectrum', subtitle: 'Dot: significant after correction' },
    data: { values },
    encoding: { y },
    layer: [
      {
        mark: 'rect',
        encoding: {
          x: numericAxis('_from', 'Period', { zero: false, nice: false, padding: 4 }, axis),
          x2: { field: '_to' },
          color: {
            ...{ field: 'ratio', type: 'quantitative', title: 'Power over that beside it' },
            scale: { type: 'log', domain: [1, 20], range: ['#ffffff', ALPHA_BLUE], interpolate: 'rgb', clamp: true },
            legend: {
              orient: 'right',
              titleOrient: 'right',
              gradientThickness: 10,
              gradientLength: 130,
              values: [1, 2, 5, 20],
            },
          },
        },
      },
      {
        transform: [{ filter: { field: 'significant', equal: true } }],
        mark: { type: 'point', size: 22, fill: 'white', stroke: 'black', strokeWidth: 0.7, opacity: 1 },
        encoding: { x: { field: '_at', type: 'quantitative' } },
      },
    ],
  });
}

/** The helix is seen from its end, and from its side. */
function planeChart(
  { column, values: all, stretch }: Spread,
  layer: string,
  { period, plane = [], harmonicOf }: Period,
): Chart {
  const numbers = all.slice(stretch.from, stretch.to);
  const values = numbers.map((value, place) => ({
    ...{ layer, value, x: plane[2 * place], y: plane[2 * place + 1] },
    _phase: Number(((value - numbers[0]) / period).toFixed(6)) % 1,
    _name: brief(value).replaceAll(',', ''),
  }));
  const color = {
    field: '_phase',
    type: 'quantitative',
    scale: { scheme: 'sinebow', domain: [0, 1] },
    legend: null,
  } as const;
  const wave = (field: string, title: string) =>
    numericAxis(field, title, { domain: [-PLANE.reach, PLANE.reach], clamp: true }, { values: [-1, 0, 1] });
  const title = `Period ${brief(period)} at layer ${layer}${harmonicOf ? `, a harmonic of ${brief(harmonicOf)}` : ''}`;
  const along = numericAxis('value', column, { zero: false, nice: false }, { format: '~r', tickCount: 5 });
  const dots = { type: 'point', filled: true, size: 22, opacity: 1 } as const;
  return chart(`period-${brief(period).replace(/\W/g, '_')}`, title, {
    title: { text: title, subtitle: 'Each value is placed by a plane that was fitted without it' },
    data: { values },
    hconcat: [
      {
        ...{ width: PLANE.size, height: PLANE.size },
        mark: numbers.length > MOST_NAMED ? dots : { type: 'text', fontSize: 8, fontWeight: 'bold' },
        encoding: { x: wave('y', 'Sine'), y: wave('x', 'Cosine'), color, text: { field: '_name' } },
      },
      {
        ...{ width: PLANE.side, height: PLANE.size },
        encoding: { x: along, y: wave('x', 'Cosine') },
        layer: [{ mark: { type: 'line', color: NEUTRAL, strokeWidth: 0.6 } }, { mark: dots, encoding: { color } }],
      },
    ],
  });
}

/** Each period is drawn in the layer where periods hold most, or else where it is highest itself. */
export function periodCharts({ numbers, layers }: Analysis): { spectrum: Chart[]; planes: Chart[] } {
  if (!numbers?.stretch) return { spectrum: [], planes: [] };
  const [spread, best] = [{ ...numbers, stretch: numbers.stretch }, bestOf(layers, 'periods')?.layer];
  const found = passing(layers, 'periods')
    .flatMap(({ layer, periods = [] }) => periods.flatMap((own) => (own.significant ? { ...own, layer } : [])))
    .sort((a, b) => Number(b.layer === best) - Number(a.layer === best) || b.share - a.share);
  const distinct = found.filter((own, place) => found.findIndex(({ period }) => period === own.period) === place);
  return {
    spectrum: [spectrumChart(spread, layers)],
    planes: distinct
      .slice(0, MOST_PLANES)
      .sort((a, b) => b.period - a.period)
      .map((own) => planeChart(spread, own.layer, own)),
  };
}
