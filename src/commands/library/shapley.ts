/** The Kernel SHAP solver for callers' own games and tables. */
import type * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { parseOptions } from '../../core/options.js';
import { seededRandom } from '../../core/random.js';
import { counted } from '../../core/words.js';
import { AMPLE_EVALUATIONS, requireBudget, TOLERANCE_CAP } from '../../explain/budget.js';
import { Evaluator, type Game } from '../../explain/game.js';
import { type ShapleyValues, type SolverSettings, solve } from '../../explain/solver.js';
import { RowGames, type TableFunction } from '../../explain/table.js';
import { type ShapleyOptions, shapleySchema, type TableOptions, tableSchema } from './options.js';

export interface FeatureTable<Cell> {
  /** The rows to explain. */
  rows: readonly ArrayLike<Cell>[];
  /** The rows from which an absent feature takes its value. */
  background: readonly ArrayLike<Cell>[];
}

export interface RowExplanation extends ShapleyValues {
  /** These count from 0, among the rows and among the function's outputs. */
  row: number;
  output: number;
}

function settingsFor(players: number, options: z.output<typeof shapleySchema>, subject: string): SolverSettings {
  const { estimator, tolerance, interactions } = options;
  const evaluations =
    options.evaluations ?? (tolerance === undefined ? AMPLE_EVALUATIONS + 2 * players : TOLERANCE_CAP);
  requireBudget(players, evaluations, subject, interactions);
  return { evaluations, estimator, tolerance, interactions };
}

/** The Shapley values of a game, with their standard errors. */
export async function kernelShap(game: Game, given: ShapleyOptions = {}): Promise<ShapleyValues> {
  const options = parseOptions(shapleySchema, given);
  if (!Number.isInteger(game?.players) || game.players < 1 || typeof game.values !== 'function')
    throw new UserError('A game needs "players", a whole number of at least 1, and "values", a function.');
  const settings = settingsFor(game.players, options, `A game of ${counted(game.players, 'player')}`);
  return solve(new Evaluator(game), settings, seededRandom(options.seed, 'coalitions'));
}

function requireTable<Cell>(table: FeatureTable<Cell>): void {
  for (const part of ['rows', 'background'] as const) {
    const rows = table?.[part];
    if (!Array.isArray(rows) || rows.length === 0 || rows.some((row) => typeof row !== 'object' || !row?.length))
      throw new UserError(`"${part}" must be a list of at least one row, and each row a list of features.`);
    const width = table.rows[0].length;
    const odd = rows.findIndex((row) => row.length !== width);
    if (odd >= 0)
      throw new UserError(
        `Row ${odd + 1} of "${part}" has ${rows[odd].length} features, not ${width}. Make them equal.`,
      );
  }
}

/** The Shapley values of each row's features, for each output of a function, as shap's `KernelExplainer` defines them. */
export async function explainTable<Cell = number>(
  predict: TableFunction<Cell>,
  table: FeatureTable<Cell>,
  given: TableOptions = {},
): Promise<RowExplanation[]> {
  const { link, ...options } = parseOptions(tableSchema, given);
  if (typeof predict !== 'function') throw new UserError('The first argument must be a function of a list of rows.');
  requireTable(table);
  const model = { predict, background: table.background, link };
  const settings = table.rows.map((cells, row) => {
    const { length } = new RowGames(model, cells).varying;
    return settingsFor(length, options, `Row ${row + 1}, with ${counted(length, 'feature')} unlike the background,`);
  });

  const explanations: RowExplanation[] = [];
  for (const [row, cells] of table.rows.entries()) {
    const games = new RowGames(model, cells);
    const byFeature = (values: number[]): number[] =>
      Array.from(cells, (_, feature) => values[games.varying.indexOf(feature)] ?? 0);
    const [outputs] = await games.outputs([new Uint8Array(games.varying.length)]);
    for (const output of outputs.keys()) {
      // Every output draws the same coalitions, so the function sees each only once.
      const random = seededRandom(options.seed, `coalitions of row ${row}`);
      const found = await solve(new Evaluator(games.game(output)), settings[row], random);
      explanations.push({
        row,
        output,
        ...found,
        shap: byFeature(found.shap),
        standardErrors: byFeature(found.standardErrors),
        ...(found.interactions && {
          interactions: found.interactions.map(({ players: [first, second], ...rest }) => ({
            players: [games.varying[first], games.varying[second]],
            ...rest,
          })),
        }),
      });
    }
  }
  return explanations;
}
