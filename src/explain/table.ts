/** A function of a feature table as a game: an absent feature takes its value from each background row in turn. */
import { inBatches, range } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { type Coalition, type Game, keyOf } from './game.js';

export const LINKS = ['identity', 'logit'] as const;
export type Link = (typeof LINKS)[number];

/** Gives each row of a batch one number, or a list of them. */
export type TableFunction<Cell> = (
  rows: Cell[][],
) => ArrayLike<number | ArrayLike<number>> | Promise<ArrayLike<number | ArrayLike<number>>>;

export interface TableModel<Cell> {
  predict: TableFunction<Cell>;
  background: readonly ArrayLike<Cell>[];
  link: Link;
}

/** Bounds the memory of a batch, unless the background alone is larger. */
const CELLS_PER_CALL = 2 ** 20;

function logit(probability: number): number {
  if (probability > 0 && probability < 1) return Math.log(probability / (1 - probability));
  throw new UserError(`The logit link needs outputs between 0 and 1, not ${probability}. Explain a margin instead.`);
}

async function outputsOf<Cell>(predict: TableFunction<Cell>, rows: Cell[][]): Promise<number[][]> {
  const { length } = rows;
  const results = await predict(rows);
  if (results?.length !== length)
    throw new UserError(`The function was given ${length} rows. It must return as many results.`);
  const outputs = Array.from(results, (result) =>
    typeof result === 'object' && result ? Array.from(result) : [result],
  );
  if (outputs.some((own) => own.length === 0 || own.length !== outputs[0].length || !own.every(Number.isFinite)))
    throw new UserError('The function must give every row a finite number, or equally many of them.');
  return outputs;
}

/** The games of one row, one for each output, which share their evaluations. */
export class RowGames<Cell> {
  /** The players. A feature that every background row has too can change nothing, so its value is exactly 0. */
  readonly varying: number[];
  private readonly known = new Map<string, number[]>();

  constructor(
    private readonly model: TableModel<Cell>,
    private readonly row: ArrayLike<Cell>,
  ) {
    this.varying = range(row.length).filter((feature) =>
      model.background.some((other) => !Object.is(other[feature], row[feature])),
    );
  }

  /** For each coalition, each output's mean over the background, through the link. */
  async outputs(coalitions: readonly Coalition[]): Promise<number[][]> {
    const { predict, background, link } = this.model;
    const unknown = coalitions.filter((coalition) => !this.known.has(keyOf(coalition)));
    const batchSize = Math.ceil(CELLS_PER_CALL / (background.length * this.row.length));
    for (const batch of inBatches(unknown, batchSize)) {
      const outputs = await outputsOf(
        predict,
        batch.flatMap((coalition) => this.mixedRows(coalition)),
      );
      for (const [index, coalition] of batch.entries()) {
        const own = outputs.slice(index * background.length, (index + 1) * background.length);
        const means = own[0].map((_, output) => own.reduce((total, each) => total + each[output], 0) / own.length);
        this.known.set(keyOf(coalition), link === 'logit' ? means.map(logit) : means);
      }
    }
    return coalitions.map((coalition) => this.known.get(keyOf(coalition)) as number[]);
  }

  game(output: number): Game {
    return {
      players: this.varying.length,
      values: async (coalitions) => (await this.outputs(coalitions)).map((outputs) => outputs[output]),
    };
  }

  private mixedRows(coalition: Coalition): Cell[][] {
    const present = this.varying.filter((_, player) => coalition[player]);
    return this.model.background.map((other) => {
      const mixed = Array.from(other);
      for (const feature of present) mixed[feature] = this.row[feature];
      return mixed;
    });
  }
}
