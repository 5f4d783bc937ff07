// Games whose Shapley values are known without the solver.
import { gaussian, seededRandom, shuffled } from '../../dist/core/random.js';

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const factorial = (count) => (count < 2 ? 1 : count * factorial(count - 1));

/** The textbook formula, on a table indexed by the members' bits. */
export function bruteForce(table) {
  const players = Math.log2(table.length);
  return upTo(players).map((player) =>
    table.reduce((total, value, members) => {
      if ((members >> player) & 1) return total;
      const size = members.toString(2).replaceAll('0', '').length;
      const weight = (factorial(size) * factorial(players - size - 1)) / factorial(players);
      return total + weight * (table[members | (1 << player)] - value);
    }, 0),
  );
}

/** The textbook formula of the Shapley interaction index, for every two players in order. */
export function bruteForcePairs(table) {
  const players = Math.log2(table.length);
  const ofPair = (a, b) =>
    table.reduce((total, value, members) => {
      if (members & (a | b)) return total;
      const size = members.toString(2).replaceAll('0', '').length;
      const weight = (factorial(size) * factorial(players - size - 2)) / factorial(players - 1);
      return total + weight * (table[members | a | b] - table[members | a] - table[members | b] + value);
    }, 0);
  return upTo(players).flatMap((first) =>
    upTo(players)
      .slice(first + 1)
      .map((second) => ofPair(1 << first, 1 << second)),
  );
}

export function everyCoalition(players) {
  return upTo(2 ** players).map((members) => Uint8Array.from(upTo(players), (player) => (members >> player) & 1));
}

export function tabulatedGame(table) {
  const indexOf = (coalition) => coalition.reduce((members, present, player) => members | (present << player), 0);
  return {
    players: Math.log2(table.length),
    values: (coalitions) => coalitions.map((coalition) => table[indexOf(coalition)]),
    table,
    shapley: bruteForce(table),
  };
}

export function noiseGame(players, seed) {
  const random = seededRandom(seed, 'noise');
  return tabulatedGame(upTo(2 ** players).map(() => gaussian(random)));
}

/** An effect for each player, and random terms that pay if all their members are present. Members share a term equally. */
export function interactionGame(players, seed, { interactions = 2 * players, largest = 5 } = {}) {
  const random = seededRandom(seed, 'test game');
  const someMembers = () => shuffled(upTo(players), random).slice(0, 2 + Math.floor(random() * (largest - 1)));
  const terms = [...upTo(players).map((player) => [player]), ...upTo(interactions).map(someMembers)].map((members) => ({
    members,
    payment: gaussian(random),
  }));
  const shapley = new Array(players).fill(0);
  for (const { members, payment } of terms) for (const player of members) shapley[player] += payment / members.length;
  const worth = (coalition) =>
    terms.reduce((total, { members, payment }) => total + (members.every((one) => coalition[one]) ? payment : 0), 0);
  return { players, values: (coalitions) => coalitions.map(worth), terms, shapley };
}

/** Mean squared error, and the share of 95% intervals that hold the exact value. */
export function judge(results, shapley) {
  const errors = results.flatMap(({ shap, standardErrors }) =>
    shap.map((value, player) => [Math.abs(value - shapley[player]), standardErrors[player]]),
  );
  return {
    squaredError: errors.reduce((total, [error]) => total + error ** 2, 0) / errors.length,
    coverage: errors.filter(([error, standardError]) => error <= 1.96 * standardError).length / errors.length,
  };
}

export function judgePairs(results, exact) {
  const asValues = ({ interactions }) => ({
    shap: interactions.map(({ value }) => value),
    standardErrors: interactions.map(({ standardError }) => standardError),
  });
  return judge(results.map(asValues), exact);
}
