import test from 'ava';
import { mean, range } from '../../dist/core/arrays.js';
import { seededRandom } from '../../dist/core/random.js';
import { deletionVerdicts } from '../../dist/report/explanation/verdicts.js';
import { classifierVerdicts } from '../../dist/report/kit/classifier-verdicts.js';
import { confidenceVerdicts } from '../../dist/report/training/summary.js';
import { beatsChance, compareBest, compareClassifier, sideOf } from '../../dist/stats/comparisons.js';
import { balancedAccuracy, groupedShare, groupedSignedMean, pairedDifference } from '../../dist/stats/intervals.js';
import { criticalT } from '../../dist/stats/student.js';
import { CLAIMS, claimRate, LAYOUTS, predictionsWith } from '../support/claims.js';
import { assertClose } from '../support/numbers.js';

const TRIALS = 400;
/** The level of 5%, and three standard errors of that many trials. */
const MOST_FALSE = 0.083;

const firstOnes = (ones, length) => range(length).map((row) => Number(row < ones));

test('Student’s t and its interval equal SciPy’s', (t) => {
  assertClose(
    t,
    [...[1, 2, 5, 30, 1999].map((freedom) => criticalT(freedom, 0.05)), criticalT(19, 0.05 / 130)],
    [12.706204736, 4.30265273, 2.570581836, 2.042272456, 1.96115142, 4.302006774],
    1e-8,
  );
  const values = [-0.9, -0.2, 0.3, -1.4, -0.6, -0.1, -0.8, 0.2];
  const expected = [-0.928932209, 0.053932209];
  assertClose(t, groupedSignedMean(values, range(8)).interval, expected, 1e-8);
  assertClose(t, groupedSignedMean([...values, ...values], [...range(8), ...range(8)]).interval, expected, 1e-8);
});

test('for independent texts, the intervals are Bonett and Price’s, and Agresti and Coull’s, with Student’s t', (t) => {
  const around = (centre, variance) => [-1, 1].map((side) => centre + side * criticalT(99, 0.05) * Math.sqrt(variance));
  // Only the first is right for 12 texts, and only the second for 4.
  const [first, second] = [firstOnes(80, 100), range(100).map((row) => Number(row >= 12 && row < 84))];
  const difference = pairedDifference(first, second, range(100));
  const expected = [0.08, ...around(8 / 102, (18 / 102 - (8 / 102) ** 2) / 101)];
  assertClose(t, [difference.value, ...difference.interval], expected, 1e-12);
  const labels = range(100).map((row) => row % 2);
  assertClose(
    t,
    balancedAccuracy(first, labels, range(100)).interval,
    around(82 / 104, (82 * 22) / 104 ** 2 / 103),
    1e-12,
  );
});

test('like McNemar’s exact test, a difference needs six texts to none', (t) => {
  const sides = [0, 5, 6].map((wins) =>
    sideOf(pairedDifference(firstOnes(50 + wins, 100), firstOnes(50, 100), range(100))),
  );
  t.deepEqual(sides, [0, 0, 1]);
});

for (const claim of Object.keys(CLAIMS)) {
  test(`“${claim}” is said where it is true, and at its level where it is false`, (t) => {
    for (const layout of ['40 texts', '60 pairs', '12 groups of 10'])
      t.true(claimRate(claim, layout, 0, TRIALS) <= MOST_FALSE, layout);
    t.true(claimRate(claim, '60 pairs', 0.3, 50) >= 0.9);
  });
}

test('the best of many guesses does not beat chance, as it would without the correction', (t) => {
  const texts = LAYOUTS['60 pairs'];
  const random = seededRandom(0, 'guesses');
  const guesses = () => range(26).map(() => predictionsWith(0.5, texts, random));
  const rivals = { strong: predictionsWith(0.9, texts, random), weak: predictionsWith(0.5, texts, random) };
  const claims = range(200).map(() => {
    const settings = guesses();
    const { position, comparisons } = compareBest(settings, rivals, texts);
    return [comparisons, compareClassifier(settings[position], {}, texts)].map(beatsChance);
  });
  const [corrected, plain] = [0, 1].map((column) => mean(claims.map((row) => Number(row[column]))));
  t.true(corrected <= 0.05 && plain > 0.3);
  const { position, comparisons } = compareBest([...guesses(), rivals.strong], rivals, texts);
  t.deepEqual([position, beatsChance(comparisons)], [26, true]);
  t.like(comparisons.baselines, [{ name: 'strong', difference: { value: 0 } }]);
});

test('what speaks against a classifier is said first', (t) => {
  const texts = LAYOUTS['200 texts, a tenth of one class'];
  const right = texts.labels;
  const commonest = right.map(() => 0);
  const fair = predictionsWith(0.8, texts, seededRandom(0, 'fair'));
  const starts = (own, baselines) =>
    classifierVerdicts('It', 'these', compareClassifier(own, baselines, texts)).map((said) => said.split(/[:,]/)[0]);
  t.deepEqual(starts(commonest, { fair, right }), [
    'It is not shown to beat chance',
    'It is worse than right',
    'It is better than fair',
  ]);
  t.deepEqual(starts(fair, { fair, right }), [
    'It is worse than right',
    'It is not shown to be better than fair',
    'It beats chance',
  ]);
  t.deepEqual(starts(right, { commonest }), ['It beats chance', 'It is better than commonest']);
  const said = (...interval) => confidenceVerdicts({ overconfidence: { value: mean(interval), interval } })[0];
  t.regex(said(0.1, 0.2), /is too sure:/);
  t.regex(said(-0.2, -0.1), /is too unsure:/);
  t.regex(said(-0.1, 0.3), /is not shown to be/);
});

test('a few groups prove nothing, however many texts they have', (t) => {
  const labels = range(200).map((row) => row % 2);
  const comparisons = compareClassifier(labels, {}, { labels, groups: range(200).map((row) => row % 5) });
  t.false(beatsChance(comparisons));
  t.regex(classifierVerdicts('It', 'these', comparisons).join(), /^It is not shown.*needs 6 separate/);
  const [low, high] = groupedShare(labels.map(Boolean), new Array(200).fill(0)).interval;
  t.true(high - low > 0.85);
});

test('a deletion curve is judged by its paired difference, over groups', (t) => {
  const verdict = (gaps, groups) => {
    const explanations = gaps.map((gap) => ({
      players: range(10).map((shap) => ({ shap })),
      deletion: { ranked: new Array(11).fill(gap), random: new Array(11).fill(0) },
    }));
    return deletionVerdicts({ by: 'word', explanations, groups }).join();
  };
  const gaps = [-1, -2, -1, -3, -2, -1];
  t.regex(
    verdict(gaps),
    /^The ranking of the words beats .* is -1\.67 \(95% interval -2\.52 to -0\.810, over 6 texts\)/,
  );
  t.regex(verdict([...gaps, 6]), /is not shown to beat/);
  t.regex(verdict(gaps.map(Math.abs)), /is worse than/);
  t.regex(verdict(gaps, [0, 0, 1, 1, 2, 2]), /^Removing .* needs 6 separate/);
});
