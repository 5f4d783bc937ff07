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

/** Gives the share of the variance that a curve explains, and that share without each unit's values in turn. */
function explainedBy(curve: Float64Array, centroids: Matrix, units: number[][]): { share: number; without: number[] } {
  const direction = rowProducts(matrixFromRows([curve]), transpose(centroids)).data;
  const total = dot(centroids.data, centroids.data);
  const without = units.map((values) => {
    // Leaving values out also moves the means.
    const [others, weight] = [curve.length - values.length, sum(values.map((value) => curve[value]))];
    const [left, moved] = [direction.slice(), new Float64Array(direction.length)];
    let [length, variance] = [1 - weight ** 2 / others, total];
    for (const value of values) {
      const own = rowOf(centroids, value);
      addMultiple(left, -curve[value] - weight / others, own);
      addMultiple(moved, 1, own);
      length -= curve[value] ** 2;
      variance -= dot(own, own);
    }
    return dot(left, left) / length / (variance - dot(moved, moved) / others);
  });
  return { share: dot(direction, direction) / total, without };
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
    if (!centroids || !values) return undefined;
    const curves = [values, logarithmsOf(values)].map(unitOffsets);
    const units = layer.numbers?.units ?? range(values.length).map((value) => [value]);
    const [line, logarithm] = curves.map((curve) => explainedBy(curve, centroids, units));
    if (dot(curves[0], curves[1]) > ONE_SHAPE || units.length < FEWEST_ITEMS)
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
