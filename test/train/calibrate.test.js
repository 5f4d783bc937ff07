import test from 'ava';
import { seededRandom } from '../../dist/core/random.js';
import { matrixFromRows } from '../../dist/index.js';
import { denseRows, logitsOf } from '../../dist/stats/logistic.js';
import { calibrate, calibrationWeights } from '../../dist/train/calibrate.js';
import { assertClose, gaussianCloud } from '../support/numbers.js';

/** A layer whose log odds are `slope` times the one feature, plus `shift`. */
function calibratedOdds(method, features, labels, slope, shift, weights = [1, 1]) {
  const head = matrixFromRows(features);
  const layer = { weight: matrixFromRows([[0], [slope]]), bias: Float64Array.of(0, shift) };
  const { weight, bias } = calibrate(
    method,
    layer,
    { head, logits: logitsOf(layer, denseRows(head)) },
    labels,
    weights,
  );
  return [weight.data[1] - weight.data[0], bias[1] - bias[0]];
}

for (const method of ['scale', 'refit']) {
  test(`${method} recovers the true odds from an overconfident, shifted layer`, (t) => {
    const random = seededRandom(0, 'labels');
    const features = gaussianCloud(5000, 1);
    const labels = features.map(([x]) => Number(random() < 1 / (1 + Math.exp(-2 * x))));
    assertClose(t, calibratedOdds(method, features, labels, 7, 3), [2, 0], 0.15);
  });

  test(`${method} stays moderate on texts that are all classed right`, (t) => {
    const [slope, shift] = calibratedOdds(method, [[-1], [-1], [1], [1]], [0, 0, 1, 1], 3, 0);
    t.true(slope > 3 && slope < 6);
    assertClose(t, [shift], [0], 1e-6);
  });
}

for (const method of ['scale', 'refit']) {
  test(`${method}: neither a missing class nor a lopsided validation part moves the threshold`, (t) => {
    t.is(calibratedOdds(method, [[-1], [-0.5], [-0.1]], [0, 0, 0], 1, 0)[1], 0);
    const features = [[1], ...new Array(30).fill([-1])];
    const labels = features.map(([x]) => Number(x > 0));
    assertClose(
      t,
      [calibratedOdds(method, features, labels, 1, 0, calibrationWeights([50, 50], [30, 1], [1, 1]))[1]],
      [0],
      1e-5,
    );
  });
}
