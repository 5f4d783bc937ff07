import test from 'ava';
import fc from 'fast-check';
import { mean, range, sum } from '../../dist/core/arrays.js';
import { gaussian, seededRandom } from '../../dist/core/random.js';
import { explainTable, kernelShap } from '../../dist/index.js';
import { fixture } from '../support/files.js';
import { everyCoalition, interactionGame, judge, noiseGame, tabulatedGame } from '../support/games.js';
import { assertClose, PROPERTY } from '../support/numbers.js';

function recorded(game) {
  const asked = [];
  const values = (coalitions) => {
    asked.push(...coalitions.map((coalition) => coalition.join('')));
    return game.values(coalitions);
  };
  return { asked, players: game.players, values };
}

async function overSeeds(game, seeds, options) {
  return judge(await Promise.all(range(seeds).map((seed) => kernelShap(game, { ...options, seed }))), game.shapley);
}

test('a budget that covers every coalition gives brute force’s values', async (t) => {
  for (let players = 1; players <= 12; players++) {
    const game = noiseGame(players, players);
    const { shap, ...rest } = await kernelShap(game, { evaluations: 2 ** players });
    assertClose(t, shap, game.shapley, 1e-12);
    t.deepEqual(rest, {
      standardErrors: shap.map(() => 0),
      estimator: 'exact',
      baseValue: game.table[0],
      value: game.table.at(-1),
      evaluations: 2 ** players,
    });
  }
});

test('any sample is of distinct complementary pairs, within budget, and sums to the total', async (t) => {
  const estimator = fc.constantFrom('auto', 'linear');
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 5, max: 24 }),
      fc.nat(40),
      fc.nat(),
      estimator,
      async (players, spare, seed, estimator) => {
        const game = recorded(interactionGame(players, seed));
        const evaluations = 2 * players + 16 + spare;
        const found = await kernelShap(game, { evaluations, seed, estimator });
        const asked = new Set(game.asked);
        t.deepEqual([asked.size, found.evaluations], [game.asked.length, game.asked.length]);
        t.true(asked.size <= evaluations);
        t.true(game.asked.every((bits) => asked.has(bits.replace(/./g, (bit) => 1 - bit))));
        assertClose(t, [sum(found.shap)], [found.value - found.baseValue], 1e-10);
        t.true(found.standardErrors.every(Number.isFinite));
      },
    ),
    PROPERTY,
  );
});

test('no feature is dropped: twelve additive players are all recovered, at any budget', async (t) => {
  const weights = range(12).map((player) => player + 1);
  const game = { players: 12, values: (all) => all.map((one) => sum(weights.filter((_, player) => one[player]))) };
  for (const evaluations of [40, 100, undefined])
    assertClose(t, (await kernelShap(game, { evaluations })).shap, weights, 1e-9);
});

test('pairs make interactions of two players exact, and a constant game is all zeros', async (t) => {
  const game = interactionGame(40, 0, { largest: 2 });
  assertClose(t, (await kernelShap(game, { evaluations: 96 })).shap, game.shapley, 1e-9);
  const { shap, standardErrors } = await kernelShap({ players: 20, values: (all) => all.map(() => 7) });
  assertClose(t, [...shap, ...standardErrors], new Array(40).fill(0), 0);
});

test('both estimators close in on the exact values as the last pairs are drawn', async (t) => {
  const game = noiseGame(8, 0);
  for (const estimator of ['auto', 'linear'])
    assertClose(t, (await kernelShap(game, { evaluations: 254, estimator })).shap, game.shapley, 0.01);
});

for (const [name, game, evaluations, seeds] of [
  ['12 players', interactionGame(12, 1), 128, 40],
  ['30 players', interactionGame(30, 2), 256, 15],
  ['100 players', interactionGame(100, 3), 512, 4],
  ['more pairs than the process takes', interactionGame(30, 4), 3000, 4],
]) {
  test(`intervals cover 90 to 99%, and the process beats the regression: ${name}`, async (t) => {
    const auto = await overSeeds(game, seeds, { evaluations });
    const linear = await overSeeds(game, seeds, { evaluations, estimator: 'linear' });
    for (const { coverage } of [auto, linear]) t.true(coverage >= 0.9 && coverage <= 0.995, String(coverage));
    t.true(auto.squaredError < 0.85 * linear.squaredError);
  });
}

test('on pure noise the default is no worse than the regression', async (t) => {
  const game = noiseGame(11, 5);
  const [auto, linear] = await Promise.all(
    ['auto', 'linear'].map((estimator) => overSeeds(game, 20, { evaluations: 200, estimator })),
  );
  t.true(auto.squaredError < 1.1 * linear.squaredError && auto.coverage > 0.88);
});

test('a tolerance samples until it is met, and no further than the budget', async (t) => {
  const game = interactionGame(20, 6);
  const results = await Promise.all([0.1, 0.03].map((tolerance) => kernelShap(game, { tolerance })));
  t.true(Math.max(...results[0].standardErrors) <= 0.1 && Math.max(...results[1].standardErrors) <= 0.03);
  t.true(results[0].evaluations < results[1].evaluations);
  t.true(Math.sqrt(judge([results[1]], game.shapley).squaredError) < 0.05);
  t.is((await kernelShap(game, { tolerance: 1e-9, evaluations: 300 })).evaluations, 300);
  t.like(await kernelShap(noiseGame(8, 0), { tolerance: 1e-9 }), { estimator: 'exact', evaluations: 256 });
});

test('the seed alone decides the sample, and the game’s scale does not matter', async (t) => {
  const game = interactionGame(15, 7);
  const scaled = (factor, seed) =>
    kernelShap(
      { players: 15, values: (all) => game.values(all).map((value) => value * factor) },
      { evaluations: 100, seed },
    );
  const { shap } = await scaled(1, 1);
  t.notDeepEqual((await scaled(1, 2)).shap, shap);
  for (const factor of [1e-200, 1e200])
    assertClose(
      t,
      (await scaled(factor, 1)).shap.map((value) => value / factor),
      shap,
      1e-6,
    );
});

test('bad games and budgets are refused by cause', async (t) => {
  const game = interactionGame(30, 0);
  for (const [given, options, message] of [
    [game, { evaluations: 10 }, /30 players needs at least 76 evaluations, not 10/],
    [{ ...game, players: 0 }, {}, /at least 1/],
    [{ ...game, players: 5000 }, {}, /limit of 1,024 players/],
    [{ ...game, players: 1000 }, { evaluations: 1e6 }, /at most 67108 evaluations/],
    [{ players: 3, values: () => [1] }, {}, /given 8 coalitions/],
    [{ players: 3, values: (all) => all.map(() => Number.NaN) }, {}, /returned NaN/],
    [game, { tolerance: 0 }, /--tolerance must be/],
  ])
    await t.throwsAsync(kernelShap(given, options), { name: 'UserError', message });
});

const { table } = fixture('explanations.json');
const tableFunction = (rows) =>
  rows.map(([a, b, c, d, e, f]) =>
    [a * b * c + Math.sin(d) * e + f, Math.max(a, e) - c * d].map((logit) => 1 / (1 + Math.exp(-logit))),
  );

test('a table’s values equal shap’s, for each row, output and link', async (t) => {
  for (const link of ['identity', 'logit']) {
    const found = await explainTable(tableFunction, table, { link });
    t.is(found.length, 4);
    for (const { row, output, shap, baseValue } of found)
      assertClose(t, [...shap, baseValue], [...table[link].shap[row][output], table[link].baseValues[output]], 1e-6);
    t.like(found[0], { evaluations: 32, shap: { 5: 0 } });
  }
});

test('a table may hold categories, and a row may equal the whole background', async (t) => {
  const price = async (rows) => rows.map(([colour, size]) => (colour === 'red' ? 10 : 4) + size);
  const found = await explainTable(price, {
    rows: [
      ['red', 3],
      ['blue', 1],
    ],
    background: [['blue', 1]],
  });
  t.deepEqual(
    found.map(({ shap, value }) => [shap, value]),
    [
      [[6, 2], 13],
      [[0, 0], 5],
    ],
  );
});

test('a wide linear table gets its closed form from a sample, with outputs sharing their rows', async (t) => {
  const random = seededRandom(0, 'table');
  const [weights, row, ...background] = range(7).map(() => range(40).map(() => gaussian(random)));
  let calls = 0;
  const predict = (rows) => {
    calls += rows.length;
    return rows.map((cells) => [sum(cells.map((cell, feature) => cell * weights[feature])), cells[0]]);
  };
  const [{ shap }] = await explainTable(predict, { rows: [row], background }, { evaluations: 200 });
  const expected = weights.map((weight, at) => weight * (row[at] - mean(background.map((cells) => cells[at]))));
  assertClose(t, shap, expected, 1e-9);
  t.is(calls, 200 * background.length);
});

test('bad tables are refused by cause', async (t) => {
  const first = (rows) => rows.map(([cell]) => cell);
  for (const [predict, given, options, message] of [
    [first, { rows: [[1]], background: [] }, {}, /"background" must be/],
    [first, { rows: [1, 2], background: [[1, 2]] }, {}, /"rows" must be/],
    [first, { rows: [[1, 2]], background: [[1]] }, {}, /Row 1 of "background" has 1 features, not 2/],
    [first, { rows: [['a']], background: [['b']] }, {}, /finite number/],
    [first, { rows: [[1]], background: [[0.5]] }, { link: 'logit' }, /between 0 and 1, not 1/],
  ])
    await t.throwsAsync(explainTable(predict, given, options), { name: 'UserError', message });
});

test('a tolerance does not trust a perfect fit that has missed a rare rule', async (t) => {
  const worth = ([a, b, c, d, e, f]) => 10 * a * b * c * (1 - d) * (1 - e) * (1 - f);
  const game = tabulatedGame(everyCoalition(12).map((coalition) => sum(coalition) + worth(coalition)));
  for (const seed of range(8))
    assertClose(t, (await kernelShap(game, { tolerance: 0.02, seed })).shap, game.shapley, 0.1);
});
