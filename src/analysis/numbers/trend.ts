/** Asks whether a number's centroids follow a line or a logarithm more closely. */
import { deviation, mean, range } from '../../core/arrays.js';
import { dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose } from '../../core/matrix.js';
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

/** Gives the share of the variance that a curve explains, and that share without each value in turn. */
function explainedBy(curve: Float64Array, centroids: Matrix): { share: number; without: number[] } {
  const direction = rowProducts(matrixFromRows([curve]), transpose(centroids)).data;
  const [explained, total] = [dot(direction, direction), dot(centroids.data, centroids.data)];
  // Leaving a value out also moves the mean.
  const pull = curve.length / (curve.length - 1);
  const without = range(curve.length).map((value) => {
    const [own, weight] = [rowOf(centroids, value), pull * curve[value]];
    const left = explained - 2 * weight * dot(own, direction) + weight ** 2 * dot(own, own);
    return left / (1 - weight * curve[value]) / (total - pull * dot(own, own));
  });
  return { share: explained / total, without };
}

/** The interval is a jackknife over the values. */
export const trendTest: TestMethod<'logarithmGain' | 'lineShare'> = {
  over: 'numbers',
  opens: true,
  plan: NO_DRAWS_NEEDED,
  measures: ['logarithmGain', 'lineShare'],
  isSigned: true,
  controls: { finds: ['trend'], mayFind: ['curve'] },
  observe(layer) {
    const [centroids, values] = [numberCentroids(layer), layer.numbers?.values];
    if (!centroids || !values) return undefined;
    const curves = [values, logarithmsOf(values)].map(unitOffsets);
    const [line, logarithm] = curves.map((curve) => explainedBy(curve, centroids));
    if (dot(curves[0], curves[1]) > ONE_SHAPE)
      return { statistics: [], measures: { lineShare: line.share }, details: { trend: { line: line.share } } };
    const [value, freedom] = [logarithm.share - line.share, values.length - 1];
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
