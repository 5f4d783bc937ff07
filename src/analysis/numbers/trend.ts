/** Asks whether a number's centroids follow a line or a logarithm more closely. */
import { deviation, mean, range, sum } from '../../core/arrays.js';
import { addMultiple, dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose } from '../../core/matrix.js';
import { FEWEST_ITEMS } from '../../data/item-columns.js';
import { LEVEL } from '../../stats/significance.js';
import { criticalT, tailOfT } from '../../stats/student.js';
import { numberCentroids } from '../layer.js';
import { NO_DRAWS_NEEDED, type TestMethod } from '../test-method.js';
import { logarithmsOf } from './number-line.js';

/** Over numbers far from zero, a logarithm correlates with a line by more than this. */
const ONE_SHAPE = 0.995;

function unitOffsets(values: readonly number[]): Float64Array {
  const [centre, length] = [mean(values), deviation(values) * Math.sqrt(values.length)];
  return Float64Array.from(values, (value) => (value - centre) / length);
}

/**
 * Gives the share of the variance that a curve explains, and that share without each unit in turn. It sums products of
 * different units alone: a unit's own noise would favour the curve that weighs the noisy values most.
 */
function explainedBy(curve: Float64Array, centroids: Matrix, units: number[][]): { share: number; without: number[] } {
  const direction = rowProducts(matrixFromRows([curve]), transpose(centroids)).data;
  const parts = units.map((values) => {
    const own = new Float64Array(direction.length);
    for (const value of values) addMultiple(own, curve[value], rowOf(centroids, value));
    return {
      product: dot(own, direction) - dot(own, own),
      weight: sum(values.map((value) => curve[value] ** 2)),
      variance: sum(values.map((value) => dot(rowOf(centroids, value), rowOf(centroids, value)))),
    };
  });
  const [products, squares] = [sum(parts.map(({ product }) => product)), sum(parts.map(({ weight }) => weight ** 2))];
  const total = dot(centroids.data, centroids.data);
  const shareWithout = ({ product = 0, weight = 0, variance = 0 }): number =>
    ((products - 2 * product) * (1 - weight)) / (1 - 2 * weight + 2 * weight ** 2 - squares) / (total - variance);
  return { share: shareWithout({}), without: parts.map(shareWithout) };
}

/** The interval is a jackknife over the values, or over the items or groups that they belong to. */
export const trendTest: TestMethod<'logarithmGain' | 'lineShare'> = {
  over: 'numbers',
  opens: true,
  plan: NO_DRAWS_NEEDED,
  measures: ['logarithmGain', 'lineShare'],
  isSigned: true,
  controls: { finds: ['trend'], mayFind: ['curve', 'label'] },
  observe(layer) {
    const [centroids, values] = [numberCentroids(layer), layer.numbers?.values];
    if (!centroids || !values || layer.numbers?.followsStrata) return undefined;
    const curves = [values, logarithmsOf(values)].map(unitOffsets);
    const units = layer.numbers?.units ?? range(values.length).map((value) => [value]);
    if (units.length < FEWEST_ITEMS) return undefined;
    const [line, logarithm] = curves.map((curve) => explainedBy(curve, centroids, units));
    if (dot(curves[0], curves[1]) > ONE_SHAPE)
      return { statistics: [], measures: { lineShare: line.share }, details: { trend: { line: line.share } } };
    const [value, freedom] = [logarithm.share - line.share, units.length - 1];
    const error = Math.sqrt(freedom) * deviation(logarithm.without.map((own, place) => own - line.without[place]));
    const reach = criticalT(freedom, LEVEL) * error;
    const difference = { value, interval: [value - reach, value + reach] as [number, number] };
    return {
      statistics: [{ observed: Math.abs(value), drawn: [], p: tailOfT(freedom, Math.abs(value) / error || 0) }],
      measures: { logarithmGain: value, lineShare: line.share },
      details: { trend: { line: line.share, logarithm: logarithm.share, difference } },
    };
  },
};
