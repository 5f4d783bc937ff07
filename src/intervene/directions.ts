/** Fits a column's directions on some texts, and turns them into edits of the others' states. */
import { maximum, positionsByKey, range, sum } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { addMultiple, dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose, zeros } from '../core/matrix.js';
import { gaussian, type Random } from '../core/random.js';

/** A token's state loses its coordinates along the rows of `basis`, and then moves by `shift`. */
export interface Edit {
  shift: Float64Array;
  basis?: Matrix;
}

/** The texts that a direction is fitted on. `labels` and `strata` have an entry for every text. */
export interface Fitting {
  rows: readonly number[];
  classes: number;
  labels: readonly number[];
  strata?: readonly number[];
}

/** The strata's ridge is the larger, so whatever they cannot be told from goes to the classes. */
const RIDGES = { classes: 1e-10, strata: 1e-6 };

function weightedSum(states: Matrix, rows: readonly number[], weightAt: (place: number) => number): Float64Array {
  const total = new Float64Array(states.columns);
  for (const [place, row] of rows.entries()) addMultiple(total, weightAt(place), rowOf(states, row));
  return total;
}

/** Differences between the classes' means. With strata, they are those of a regression on class and stratum together. */
export class MeanDifferences {
  private readonly equations: Cholesky;
  private readonly size: number;

  constructor(private readonly fitting: Fitting) {
    const { rows, classes, strata } = fitting;
    this.size = classes + (strata ? maximum(strata) + 1 : 0);
    const counts = zeros(this.size, this.size);
    for (const row of rows)
      for (const one of this.termsOf(row)) for (const other of this.termsOf(row)) rowOf(counts, one)[other]++;
    for (const term of range(this.size)) rowOf(counts, term)[term] += term < classes ? RIDGES.classes : RIDGES.strata;
    this.equations = Cholesky.of(counts) as Cholesky;
  }

  between(states: Matrix, from: number, to: number): Float64Array {
    const { rows } = this.fitting;
    const contrast = new Float64Array(this.size).map((_, term) => Number(term === to) - Number(term === from));
    const solved = this.equations.solve(contrast);
    const weights = rows.map((row) => sum(this.termsOf(row).map((term) => solved[term])));
    // The weights must sum to zero, or some of the states' large common part would come along.
    const excess = sum(weights) / rows.length;
    return weightedSum(states, rows, (place) => weights[place] - excess);
  }

  private termsOf(row: number): number[] {
    const { classes, labels, strata } = this.fitting;
    return strata ? [labels[row], classes + strata[row]] : [labels[row]];
  }
}

/** One layer's class means, as fitted on one fold. */
export class ClassMeans {
  private readonly erasures = new Map<number | undefined, Edit>();
  /** Each class's mean minus the first's, [classes, width]. */
  private readonly offsets: Matrix;
  private readonly first: Float64Array;

  constructor(states: Matrix, fitting: Fitting) {
    const { rows, classes, labels, strata } = fitting;
    const differences = new MeanDifferences(fitting);
    this.offsets = matrixFromRows(range(classes).map((label) => differences.between(states, 0, label)));
    const centre = weightedSum(states, rows, () => 1 / rows.length);
    this.first = centre.slice();
    for (const row of rows) addMultiple(this.first, -1 / rows.length, rowOf(this.offsets, labels[row]));

    // The ridge lets means that span fewer directions than there are classes be factored.
    const ridge = 1e-10 * dot(this.offsets.data, this.offsets.data) || 1;
    const factor = Cholesky.of(rowProducts(this.offsets, this.offsets), ridge) as Cholesky;
    const basis = transpose(factor.whitenRows(transpose(this.offsets)));
    const erasureTo = (mean: Float64Array): Edit => ({
      basis,
      shift: weightedSum(basis, range(classes), (row) => dot(rowOf(basis, row), mean)),
    });
    this.erasures.set(undefined, erasureTo(centre));
    for (const [stratum, places] of strata ? positionsByKey(rows.map((row) => strata[row])) : []) {
      const members = places.map((place) => rows[place]);
      this.erasures.set(stratum, erasureTo(weightedSum(states, members, () => 1 / members.length)));
    }
  }

  /** A text goes to its own stratum's mean, or a direction that leans a little towards the label's would erase some of that. */
  erasure(stratum: number | undefined): Edit {
    return (this.erasures.get(stratum) ?? this.erasures.get(undefined)) as Edit;
  }

  steering(from: number, to: number): Edit {
    const start = rowOf(this.offsets, from);
    return { shift: rowOf(this.offsets, to).map((value, at) => value - start[at]) };
  }

  /** Gives each class minus the squared distance from a state to its mean. */
  nearness(state: Float64Array): number[] {
    return range(this.offsets.rows).map((label) => {
      const gap = rowOf(this.offsets, label).map((value, at) => value + this.first[at] - state[at]);
      return -dot(gap, gap);
    });
  }
}

export function randomLike({ shift }: Edit, random: Random): Edit {
  const direction = shift.map(() => gaussian(random));
  const factor = Math.sqrt(dot(shift, shift) / dot(direction, direction));
  return { shift: direction.map((value) => factor * value) };
}

/** Changes one token's state in place. */
export function applyEdit({ shift, basis }: Edit, token: Float32Array | Float64Array): void {
  const state = Float64Array.from(token);
  for (let row = 0; basis && row < basis.rows; row++)
    addMultiple(state, -dot(state, rowOf(basis, row)), rowOf(basis, row));
  addMultiple(state, 1, shift);
  token.set(state);
}
