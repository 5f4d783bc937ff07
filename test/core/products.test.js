import { isDeepStrictEqual } from 'node:util';
import test from 'ava';
import fc from 'fast-check';
import { rowOf, rowProducts, squaredDistances, zeros } from '../../dist/core/matrix.js';
import { PROPERTY } from '../support/numbers.js';

function waves(rows, columns, isTriangle) {
  const { data } = zeros(rows, columns);
  return {
    rows,
    columns,
    data: data.map((_, at) => (isTriangle && at % columns < at / columns ? 0 : Math.sin(at * at + rows))),
  };
}

function plainLoop(left, right, term) {
  const result = zeros(left.rows, right.rows);
  for (let i = 0; i < left.rows; i++) {
    for (let j = 0; j < right.rows; j++) {
      const other = rowOf(right, j);
      result.data[i * right.rows + j] = rowOf(left, i).reduce((total, own, at) => total + term(own, other[at]), 0);
    }
  }
  return result;
}

test('products and distances equal a plain loop’s to the bit, at any shape', (t) => {
  const agrees = ([rows, others, columns], isTriangle) => {
    const left = waves(rows, columns, isTriangle);
    for (const right of [left, waves(others, columns, isTriangle)]) {
      t.true(
        isDeepStrictEqual(
          rowProducts(left, right),
          plainLoop(left, right, (a, b) => a * b),
        ),
      );
      t.true(
        isDeepStrictEqual(
          squaredDistances(left, right),
          plainLoop(left, right, (a, b) => (a - b) * (a - b)),
        ),
      );
    }
  };
  fc.assert(fc.property(fc.tuple(fc.nat(13), fc.nat(13), fc.nat(13)), fc.boolean(), agrees), PROPERTY);
  // These take several blocks.
  for (const shape of [
    [611, 307, 3],
    [11, 6, 70_001],
  ])
    agrees(shape, true);
});
