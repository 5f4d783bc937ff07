import test from 'ava';
import fc from 'fast-check';
import { EigenvalueDecomposition } from 'ml-matrix';
import { range } from '../../dist/core/arrays.js';
import { eigenpairsOf, orthonormalise } from '../../dist/core/factors.js';
import { identity, matrixFromRows, rowProducts, scaled, selectRows } from '../../dist/core/matrix.js';
import { seededRandom } from '../../dist/core/random.js';
import { gaussianMatrix } from '../../dist/reduce/linear-algebra.js';
import { assertClose, PROPERTY, rowsOf } from '../support/numbers.js';

const sizes = fc.integer({ min: 1, max: 23 });

test('eigenpairs equal ml-matrix’s, at any rank and scale', (t) => {
  const agrees = (size, rank, unit) => {
    const factor = gaussianMatrix(size, rank, seededRandom(size, 'eigen'));
    const gram = rowProducts(factor, factor);
    const { values, vectors } = eigenpairsOf(scaled(gram, unit));
    const expected = new EigenvalueDecomposition(rowsOf(gram), { assumeSymmetric: true }).realEigenvalues.toReversed();
    const inUnits = (own) => own.map((value) => value / unit);
    assertClose(t, inUnits(values), expected, 1e-9);
    assertClose(t, inUnits(eigenpairsOf(scaled(gram, unit), 0).values), expected, 1e-9);
    assertClose(t, eigenpairsOf(scaled(gram, unit), 1).vectors.data, vectors.data.subarray(0, size), 1e-12);
    assertClose(t, rowProducts(vectors, vectors).data, identity(size).data, 1e-10);
    const stretched = vectors.data.map((value, at) => value * expected[Math.floor(at / size)]);
    assertClose(t, rowProducts(vectors, gram).data, stretched, 1e-9);
  };
  fc.assert(fc.property(sizes, sizes, fc.constantFrom(1, 1e-300, 1e300), agrees), PROPERTY);
});

test('a matrix that is already diagonal, or zero, keeps its values', (t) => {
  for (const diagonal of [
    [0, 0, 0],
    [2, 2, -1],
  ]) {
    const matrix = matrixFromRows(diagonal.map((value, row) => range(3).map((column) => (row === column ? value : 0))));
    assertClose(t, eigenpairsOf(matrix).values, diagonal, 1e-15);
  }
});

test('an orthonormal basis spans its rows, and leaves out those that repeat', (t) => {
  const spans = (rows, columns) => {
    const distinct = gaussianMatrix(rows, columns, seededRandom(rows, 'basis'));
    const basis = orthonormalise(selectRows(distinct, [0, ...range(rows)]));
    const inBasis = rowProducts(distinct, basis);
    assertClose(t, rowProducts(basis, basis).data, identity(Math.min(rows, columns)).data, 1e-10);
    assertClose(t, rowProducts(inBasis, inBasis).data, rowProducts(distinct, distinct).data, 1e-9);
  };
  fc.assert(fc.property(sizes, sizes, spans), PROPERTY);
});
