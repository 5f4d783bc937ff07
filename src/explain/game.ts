/** A cooperative game: a value for each coalition of players. */
import { inBatches } from '../core/arrays.js';
import { UserError } from '../core/errors.js';

/** An entry for each player: 1 if it is present, else 0. */
export type Coalition = Uint8Array;

export interface Game {
  players: number;
  /** One value for each coalition of a batch. */
  values(coalitions: Coalition[]): ArrayLike<number> | Promise<ArrayLike<number>>;
}

/** Shapley values with the variances of their errors. */
export interface ShapleyEstimate {
  values: Float64Array;
  variances: Float64Array;
}

const LARGEST_BATCH = 1024;

export function complementOf(coalition: Coalition): Coalition {
  return coalition.map((present) => 1 - present);
}

export function keyOf(coalition: Coalition): string {
  return Buffer.from(coalition).toString('latin1');
}

function requireValues(values: ArrayLike<number>, count: number): void {
  if (values?.length !== count) {
    throw new UserError(`The value function was given ${count} coalitions. It must return as many numbers.`);
  }
  for (const value of Array.from(values)) {
    if (!Number.isFinite(value))
      throw new UserError(`The value function returned ${value}. Every value must be a finite number.`);
  }
}

/** Asks a game for each coalition only once, in batches of bounded size, and checks its answers. */
export class Evaluator {
  private readonly known = new Map<string, number>();

  constructor(private readonly game: Game) {}

  get players(): number {
    return this.game.players;
  }

  get evaluations(): number {
    return this.known.size;
  }

  async values(coalitions: readonly Coalition[]): Promise<Float64Array> {
    const keys = coalitions.map(keyOf);
    const unknown = [...new Set(keys)].filter((key) => !this.known.has(key));
    for (const batch of inBatches(unknown, LARGEST_BATCH)) {
      // The game gets coalitions of its own, which it is free to change.
      const values = await this.game.values(batch.map((key) => new Uint8Array(Buffer.from(key, 'latin1'))));
      requireValues(values, batch.length);
      for (const [index, key] of batch.entries()) this.known.set(key, values[index]);
    }
    return Float64Array.from(keys, (key) => this.known.get(key) as number);
  }
}
