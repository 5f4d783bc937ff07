import test from 'ava';
import { UMAP } from 'umap-js';
import { mapLayer } from '../../dist/analysis/maps.js';
import { seededRandom } from '../../dist/core/random.js';
import { matrixFromRows } from '../../dist/index.js';
import { measureDistortion } from '../../dist/reduce/distortion.js';
import { umapLayout } from '../../dist/reduce/umap.js';
import { distance, gaussianCloud, rowsOf } from '../support/numbers.js';

async function mapsOf(points, seed = 0) {
  const { positions } = await mapLayer({ states: matrixFromRows(points), tsne: false, seed });
  const asMatrix = (values) => ({ rows: points.length, columns: 2, data: Float64Array.from(values) });
  return { pca: asMatrix(positions.pca), umap: asMatrix(positions.umap) };
}

test('the short schedule keeps as many neighbours as the library’s defaults, and more than its start', async (t) => {
  const centres = gaussianCloud(10, 20, 1);
  const points = gaussianCloud(150, 20, 2).map((point, row) =>
    point.map((value, axis) => value + centres[row % 10][axis]),
  );
  const kept = (map) => measureDistortion(matrixFromRows(points), map, 0).neighboursKept;
  const { pca, umap } = await mapsOf(points);
  const usual = kept(matrixFromRows(new UMAP({ random: seededRandom(0, 'reference') }).fit(points)));
  t.true(kept(umap) > usual - 0.03, `${kept(umap)} against ${usual}`);
  t.true(kept(umap) > kept(pca) + 0.1, `${kept(umap)} against ${kept(pca)}`);
});

test('the map begins at the start that it is given', (t) => {
  const points = gaussianCloud(60, 2);
  const mirrored = points.map(([x, y]) => [-x, y]);
  for (const start of [points, mirrored]) {
    const map = rowsOf(umapLayout(matrixFromRows(points), matrixFromRows(start), 0));
    const sameSide = map.filter(([x], row) => Math.sign(x) === Math.sign(start[row][0]));
    t.true(sameSide.length > 45, String(sameSide.length));
  }
});

test('a seed gives one map, whatever was drawn before', async (t) => {
  const points = gaussianCloud(30, 5);
  const [first, other, again] = [await mapsOf(points, 1), await mapsOf(points, 2), await mapsOf(points, 1)];
  t.deepEqual(again.umap, first.umap);
  t.notDeepEqual(other.umap, first.umap);
});

test('copies stay together, and a cloud of one point stays a point', async (t) => {
  const pair = gaussianCloud(2, 5);
  const map = rowsOf((await mapsOf(Array.from({ length: 40 }, (_, row) => pair[row % 2]))).umap);
  for (const [row, place] of map.entries()) t.true(distance(place, map[row % 2]) < distance(place, map[1 - (row % 2)]));
  t.deepEqual([...(await mapsOf(new Array(5).fill(pair[0]))).umap.data], new Array(10).fill(0));
});
