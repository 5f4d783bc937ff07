// The solver's error beside those of shap and shapiq, and how often its 95% intervals hold the exact value: shapley.js [shapiq]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean, range } from '../dist/core/arrays.js';
import { kernelShap } from '../dist/index.js';
import { bruteForcePairs, interactionGame, judge, judgePairs, tabulatedGame } from '../test/support/games.js';
import { dataFile, here, measure, PYTHON, scratch, target } from './support.js';

const SEEDS = 12;
const WEIGHT_SCALES = ['0.02', '0.2', '0.5', '1'];

const wordGames = readFileSync(dataFile('reference/word-games.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => tabulatedGame(JSON.parse(line).values));
const interactions = (players) => [3, 5, 8].map((largest) => interactionGame(players, largest, { largest }));

const casesWith = (tinyBerts) => [
  { name: 'Real BERT games', games: wordGames, evaluations: 256, most: 0.35 },
  { name: 'Real BERT games', games: wordGames, evaluations: 1024, most: 0.2 },
  ...[256, 1024].map((evaluations) => ({ name: '30 players', games: interactions(30), evaluations, most: 0.5 })),
  ...[512, 1024].map((evaluations) => ({ name: '100 players', games: interactions(100), evaluations, most: 0.5 })),
  { name: '30 players', games: interactions(30), evaluations: 8192, most: 0.5 },
  ...WEIGHT_SCALES.map((scale, index) => ({
    name: `Tiny BERT, weights of ${scale}`,
    games: tinyBerts[index].map(tabulatedGame),
    evaluations: 512,
    most: 0.6,
  })),
];

function peerErrors({ games, evaluations }) {
  const file = join(scratch, 'games.json');
  const described = games.map(({ table, terms, shapley }) => ({ values: table, terms, shapley, evaluations }));
  writeFileSync(file, JSON.stringify(described));
  return JSON.parse(measure(PYTHON, [here('peers/shap_errors.py'), file, String(SEEDS)]).stdout);
}

async function against(errors, { games, evaluations }, estimator) {
  const judged = [];
  for (const game of games) {
    const results = [];
    for (const seed of range(SEEDS)) results.push(await kernelShap(game, { evaluations, estimator, seed }));
    judged.push(judge(results, game.shapley));
  }
  return {
    ratio: geometricMean(judged.map(({ squaredError }, game) => squaredError / errors[game])),
    coverage: 100 * mean(judged.map(({ coverage }) => coverage)),
  };
}

const geometricMean = (values) => Math.exp(mean(values.map(Math.log)));

/** For each game, the peer is whichever of shapiq's estimators and settings does best on it. */
async function againstShapiq(order, evaluations) {
  const peerArguments = [dataFile('reference/word-games.jsonl'), order, evaluations, SEEDS].map(String);
  const { stdout } = measure(PYTHON, [here('peers/shapiq_errors.py'), ...peerArguments]);
  const { version, errors } = JSON.parse(stdout.trim().split('\n').at(-1));
  const judged = [];
  for (const game of wordGames) {
    const results = [];
    for (const seed of range(SEEDS))
      results.push(await kernelShap(game, { evaluations, seed, interactions: order === 2 }));
    judged.push(order === 2 ? judgePairs(results, bruteForcePairs(game.table)) : judge(results, game.shapley));
  }
  const ratiosTo = (peers) =>
    judged.map(({ squaredError }, game) => squaredError / Math.min(...peers.map((own) => own[game])));
  console.log(`\n${order === 2 ? 'Interactions' : 'Shapley values'} of the real games, ${evaluations} evaluations`);
  for (const [name, own] of Object.entries(errors))
    console.log(`  Over ${name}: ${geometricMean(ratiosTo([own])).toPrecision(2)}`);
  const ratios = ratiosTo(Object.values(errors));
  console.log(`  By game: ${ratios.map((ratio) => ratio.toFixed(2)).join(', ')}`);
  target(`  Squared error over the best of shapiq ${version}`, geometricMean(ratios), 0.5);
  target('  Coverage, %', 100 * mean(judged.map(({ coverage }) => coverage)), 99, 90);
}

async function againstShap(each) {
  const { version, errors } = peerErrors(each);
  const [auto, linear] = [await against(errors, each, 'auto'), await against(errors, each, 'linear')];
  console.log(`\n${each.name}, ${each.evaluations} evaluations`);
  target(`  Squared error over shap ${version}’s`, auto.ratio, each.most);
  target('  Coverage, %', auto.coverage, 99, 90);
  console.log(`  The linear estimator’s squared error over shap’s: ${linear.ratio.toPrecision(2)}`);
  target('  Its coverage, %', linear.coverage, 99, 90);
}

if (process.argv[2] === 'shapiq') {
  for (const order of [2, 1]) for (const evaluations of [256, 1024]) await againstShapiq(order, evaluations);
} else {
  const tinyBerts = JSON.parse(measure(PYTHON, [here('peers/tiny_bert_games.py'), ...WEIGHT_SCALES]).stdout);
  for (const each of casesWith(tinyBerts)) await againstShap(each);
}
