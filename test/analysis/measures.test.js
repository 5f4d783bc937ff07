import test from 'ava';
import fc from 'fast-check';
import { plateauOf } from '../../dist/analysis/clusters.js';
import { describeLayer } from '../../dist/analysis/describe.js';
import { designOf, equalClasses, permutedLabels } from '../../dist/analysis/design.js';
import { topologyDivergence, unitGram } from '../../dist/analysis/similarity.js';
import { mean, range } from '../../dist/core/arrays.js';
import { dot, matrixFromRows, selectRows } from '../../dist/core/matrix.js';
import { seededRandom } from '../../dist/core/random.js';
import { standardiser } from '../../dist/core/standardise.js';
import { persistence } from '../../dist/index.js';
import { groupedFolds } from '../../dist/stats/folds.js';
import { denseRows, fitLogistic, logitsOf } from '../../dist/stats/logistic.js';
import { probeHits } from '../../dist/stats/probe.js';
import { predictionsOf } from '../../dist/stats/scores.js';
import { bettiCurveDistance } from '../../dist/topology/measures/summary.js';
import { mergesOf } from '../../dist/topology/merges.js';
import { metricOfPoints } from '../../dist/topology/metric.js';
import { prepared, recipeOf } from '../support/analysis.js';
import { fixture } from '../support/files.js';
import { assertClose, gaussianCloud, PROPERTY, rotatedInto } from '../support/numbers.js';

const { labels, groups, lengths, expected, ...reference } = fixture('analysis.json');
const [wide, narrow] = [reference.wide, reference.narrow].map(matrixFromRows);
const rows = range(labels.length);
const folds = range(5).map((fold) => ({
  train: rows.filter((row) => groups[row] % 5 !== fold),
  test: rows.filter((row) => groups[row] % 5 === fold),
}));
const designs = fc.array(fc.record({ label: fc.nat(2), group: fc.nat(25) }), { minLength: 40, maxLength: 70 });

test('a layer’s baselines, confounds and divergence equal scikit-learn’s and GUDHI’s', async (t) => {
  const design = { layers: [reference.wide], labels, groups, lengths, recipe: recipeOf('none', 60), permutations: 0 };
  const { layers, rounds } = await prepared(design);
  const { findings } = await rounds.settle('tests', ['betweenClasses', 'length']);
  const measures = { ...describeLayer(layers[0], narrow).measures, ...findings[0].measures };
  for (const [name, value] of Object.entries(expected)) assertClose(t, [measures[name]], [value], 1e-5, name);
  assertClose(t, [dot(unitGram(wide), unitGram(narrow))], [reference.cka], 1e-12);
});

test('the ridge probe and logistic regression answer as scikit-learn’s do', (t) => {
  for (const [position, states] of [wide, narrow].entries()) {
    t.deepEqual(probeHits(states, [labels], 3, folds), [reference.ridgeHits[position]]);
    const hits = folds.flatMap(({ train, test }) => {
      const standardise = standardiser(selectRows(states, train));
      const [seen, unseen] = [train, test].map((own) => denseRows(standardise(selectRows(states, own))));
      const problem = { rows: seen, width: states.columns, labels: train.map((row) => labels[row]), penalty: 1 };
      const layer = fitLogistic({ ...problem, classWeights: [1, 1, 1] });
      return predictionsOf(logitsOf(layer, unseen)).map((label, place) => Number(label === labels[test[place]]));
    });
    assertClose(t, [mean(hits)], [reference.logistic[position]], 1e-12);
  }
});

test('a cloud does not diverge from itself, turned and scaled', (t) => {
  const points = gaussianCloud(30, 4);
  const [own, other] = [points, rotatedInto(9, points).map((point) => point.map((value) => 1000 * value))].map(
    matrixFromRows,
  );
  assertClose(t, [topologyDivergence(own, other), dot(unitGram(own), unitGram(other))], [0, 1], 1e-9);
});

test('merges are the H0 bars, with the parts that they join', (t) => {
  const line = [0, 1, 1, 10, 12, 13, 30].map((value) => [value]);
  const merges = mergesOf(metricOfPoints(matrixFromRows(line)));
  t.like(merges.at(-1), { death: 17, rows: [6], joins: 6 });
  t.like(merges.at(-2), { death: 9, joins: 3 });
  const twice = [0, 1, 1, 2, 10, 12, 13, 13, 30].map((value) => [value]);
  t.like(plateauOf(mergesOf(metricOfPoints(matrixFromRows(twice)))), { gap: 6, end: 6 });
  const points = gaussianCloud(40, 5);
  const deaths = persistence(points).diagrams[0].filter((value) => value > 0 && value < Infinity);
  assertClose(
    t,
    mergesOf(metricOfPoints(matrixFromRows(points))).map(({ death }) => death),
    deaths,
    1e-12,
  );
});

test('the distance between Betti curves is the area between them', (t) => {
  t.is(bettiCurveDistance(Float64Array.of(0, 4, 1, 2), Float64Array.of(3, 6)), 6);
  t.is(bettiCurveDistance(new Float64Array(), new Float64Array()), 0);
});

test('folds test each text once, and never part a group', (t) => {
  const property = fc.property(designs, (items) => {
    const own = items.map(({ group }) => group);
    const made = groupedFolds(
      items.map(({ label }) => label),
      own,
      seededRandom(0, 'folds'),
    );
    t.deepEqual(
      made.flatMap(({ test }) => test).sort((a, b) => a - b),
      range(items.length),
    );
    for (const { train, test } of made) t.false(test.some((row) => train.some((other) => own[other] === own[row])));
  });
  fc.assert(property, PROPERTY);
});

test('a shuffle keeps the labels of each mixed group, and keeps the other groups of one label', (t) => {
  const property = fc.property(designs, (items) => {
    const design = designOf(
      items.map(({ label }) => String(label)),
      items.map(({ group }) => group),
      0,
    );
    fc.pre(design !== undefined);
    const permuted = permutedLabels(design, seededRandom(0, 'shuffle'));
    for (const members of design.groups) {
      const [before, after] = [design.labels, permuted].map((own) => members.map((member) => own[member]).sort());
      if (new Set(before).size > 1) t.deepEqual(after, before);
      else t.is(new Set(after).size, 1);
    }
    t.is(new Set(equalClasses(design, permuted).map(({ length }) => length)).size, 1);
  });
  fc.assert(property, PROPERTY);
});

test('unlabelled texts, and labels with too few groups, are not compared', (t) => {
  const names = [...'aaaaabbbbbccccc', '', ''];
  t.deepEqual(designOf(names, range(17).with(14, 13), 0).rows, range(10));
  t.is(
    designOf(
      names,
      names.map((name) => name.charCodeAt(0)),
      0,
    ),
    undefined,
  );
});
