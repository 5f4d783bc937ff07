import test from 'ava';
import { range, sum } from '../../dist/core/arrays.js';
import { matrixFromRows, rowOf, transpose } from '../../dist/core/matrix.js';
import { InteractionKernel, subjectsOf } from '../../dist/explain/process/kernel.js';
import { likelihoodOf } from '../../dist/explain/process/prior.js';
import { explainTable, kernelShap } from '../../dist/index.js';
import { pairVerdicts } from '../../dist/report/explanation/pairs.js';
import {
  bruteForce,
  bruteForcePairs,
  everyCoalition,
  interactionGame,
  judgePairs,
  noiseGame,
  tabulatedGame,
} from '../support/games.js';
import { assertClose } from '../support/numbers.js';

const valuesOf = ({ interactions }) => interactions.map(({ value }) => value);
const tabulated = (game) => tabulatedGame(game.values(everyCoalition(game.players)));
const signs = matrixFromRows(everyCoalition(5).map((coalition) => Array.from(coalition, (present) => 2 * present - 1)));
const decays = Float64Array.of(0.2, 1.5, 0.7, 0.05, 1);

test('a full budget gives brute force’s interactions', async (t) => {
  for (let players = 1; players <= 10; players++) {
    const game = noiseGame(players, players);
    const found = await kernelShap(game, { evaluations: 2 ** players, interactions: true });
    assertClose(t, valuesOf(found), bruteForcePairs(game.table), 1e-12);
    t.true(found.interactions.every(({ standardError }) => standardError === 0));
  }
});

for (const [half, pairwise, indicesOf] of [
  ['differences', 0, bruteForce],
  ['sums', 0.8, bruteForcePairs],
]) {
  const prior = { half, decays, pairwise };

  test(`${half}: the kernel’s integrals equal its brute-force values`, (t) => {
    const [kernel, subjects] = [new InteractionKernel(prior), subjectsOf(half, 5)];
    // A game's own half is half of what a pair observes.
    const halfOf = (row) => indicesOf(Array.from(row, (value) => value / 2));
    const covariances = kernel.covariances(kernel.agreements(signs));
    const expected = transpose(matrixFromRows(range(32).map((row) => halfOf(rowOf(covariances, row)))));
    assertClose(t, kernel.withValues(subjects, signs).data, expected.data, 1e-12);
    const variances = subjects.map((_, subject) => halfOf(rowOf(expected, subject))[subject]);
    assertClose(t, kernel.priorVariances(subjects), variances, 1e-12);
  });

  test(`${half}: the likelihood’s slopes equal its finite differences`, (t) => {
    const observations = {
      signs: { ...signs, rows: 12, data: signs.data.subarray(0, 60) },
      values: Float64Array.from(range(12), (row) => Math.sin(row * row)),
    };
    const at = (change) => likelihoodOf(observations, { prior: { ...prior, ...change }, noiseRatio: 0.5 });
    const slope = (changed) => (at(changed(Math.exp(1e-5))).value - at(changed(Math.exp(-1e-5))).value) / 2e-5;
    const expected = [
      ...decays.map((decay, player) => slope((factor) => ({ decays: decays.with(player, decay * factor) }))),
      slope((factor) => ({ pairwise: pairwise * factor })),
    ];
    assertClose(t, [...at({}).byDecays, at({}).byPairwise], expected, 1e-5);
  });
}

test('sampled interactions take no further evaluation, and their intervals cover', async (t) => {
  const game = tabulated(interactionGame(11, 1));
  const results = await Promise.all(
    range(8).map((seed) => kernelShap(game, { evaluations: 256, seed, interactions: true })),
  );
  const { interactions, ...rest } = results[0];
  t.deepEqual(rest, await kernelShap(game, { evaluations: 256 }));
  const exact = bruteForcePairs(game.table);
  const { coverage, squaredError } = judgePairs(results, exact);
  t.true(coverage >= 0.9 && coverage <= 0.995, String(coverage));
  t.true(squaredError < (0.05 * sum(exact.map((value) => value * value))) / exact.length);
});

test('a pair is named where there is one, and none in an additive game', async (t) => {
  const verdictOf = async (bonus) => {
    const worth = (one) => sum(one.map((present, player) => present * player)) / 3 + bonus * one[2] * one[9];
    const found = await kernelShap(
      { players: 14, values: (all) => all.map(worth) },
      { evaluations: 256, interactions: true },
    );
    const players = range(14).map((player) => ({ text: `w${player}` }));
    return pairVerdicts({ by: 'word', explanations: [{ ...found, players, target: 'yes' }] })[0];
  };
  t.regex(await verdictOf(2), /is “w2” with “w9”\. .* add \+2\.00 /);
  t.regex(await verdictOf(0), /^None of the 91 pairs/);
});

test('a table’s pairs are numbered by its features, and too many players are refused', async (t) => {
  const table = { rows: [[2, 5, 3]], background: [[0, 5, 0]] };
  const [found] = await explainTable((rows) => rows.map(([a, , c]) => a * c), table, { interactions: true });
  t.deepEqual(found.interactions, [{ players: [0, 2], value: 6, standardError: 0 }]);
  await t.throwsAsync(kernelShap(interactionGame(129, 0), { interactions: true }), { message: /limit of 128 players/ });
});
