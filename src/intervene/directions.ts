/** Fits a column's directions on some texts, and turns them into edits of the others' states. */
import { maximum, positionsByKey, range, sum } from '../core/arrays.js';
import { Cholesky } from '../core/cholesky.js';
import { addMultiple, dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose, zeros } from '../core/matrix.js';
import { gaussian, type Random } from '../core/random.js';
import type { Edit } from '../model/editing.js';

/** The texts that a direction is fitted on. `labels` and `strata` have an entry for every text. */
export interface Fitting {
  rows: readonly number[];
  classes: number;
  labels: readonly number[];
  strata?: readonly number[];
}

/** The strata's ridge is the larger, so whatever they cannot be told from goes to the classes. */
const RIDGES = { classes: 1e-10, strata: 1e-6 };

export function weightedSum(
  states: Matrix,
  rows: readonly number[],
  weightAt: (place: number) => number,
): Float64Array {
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

/** Gives each class's mean minus the first's, [classes, width]. */
export function classOffsets(states: Matrix, fitting: Fitting): Matrix {
  const differences = new MeanDifferences(fitting);
  return matrixFromRows(range(fitting.classes).map((label) => differences.between(states, 0, label)));
}

/** Sets a state's coordinates along some directions to their mean. */
export class Erasure {
  private readonly edits = new Map<number | undefined, Edit>();

  constructor(directions: Matrix, states: Matrix, { rows, strata }: Fitting) {
    // The ridge lets directions that are not independent be factored.
    const ridge = 1e-10 * dot(directions.data, directions.data) || 1;
    const factor = Cholesky.of(rowProducts(directions, directions), ridge) as Cholesky;
    const basis = transpose(factor.whitenRows(transpose(directions)));
    const toMeanOf = (members: readonly number[]): Edit => {
      const mean = weightedSum(states, members, () => 1 / members.length);
      return { basis, shift: weightedSum(basis, range(basis.rows), (row) => dot(rowOf(basis, row), mean)) };
    };
    this.edits.set(undefined, toMeanOf(rows));
    for (const [stratum, places] of strata ? positionsByKey(rows.map((row) => strata[row])) : [])
      this.edits.set(stratum, toMeanOf(places.map((place) => rows[place])));
  }

  /** A text goes to its own stratum's mean, or a direction that leans a little towards the label's would erase some of that. */
  of(stratum: number | undefined): Edit {
    return (this.edits.get(stratum) ?? this.edits.get(undefined)) as Edit;
  }
}

/** One layer's class means, as fitted on one fold. */
export class ClassMeans {
  readonly erasure: Erasure;
  /** This erases as many directions in which the texts vary apart from the column. */
  readonly otherErasure: Erasure;
  private readonly offsets: Matrix;
  private readonly first: Float64Array;

  constructor(states: Matrix, fitting: Fitting, shuffledLabels: readonly number[]) {
    const { rows, labels } = fitting;
    this.offsets = classOffsets(states, fitting);
    this.first = weightedSum(states, rows, () => 1 / rows.length);
    for (const row of rows) addMultiple(this.first, -1 / rows.length, rowOf(this.offsets, labels[row]));
    this.erasure = new Erasure(this.offsets, states, fitting);
    const residuals = { ...states, data: states.data.slice() };
    for (const row of rows) addMultiple(rowOf(residuals, row), -1, rowOf(this.offsets, labels[row]));
    this.otherErasure = new Erasure(classOffsets(residuals, { ...fitting, labels: shuffledLabels }), states, fitting);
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

export function asLongAs({ shift }: Edit, direction: Float64Array): Edit {
  const factor = Math.sqrt(dot(shift, shift) / dot(direction, direction) || 0);
  return { shift: direction.map((value) => (Number.isFinite(factor) ? factor * value : 0)) };
}

export function randomLike(edit: Edit, random: Random): Edit {
  return asLongAs(
    edit,
    edit.shift.map(() => gaussian(random)),
  );
}
