/** Reads a column of numbers as places on a line, and lists the periods that its values can show. */
import { firstAtLeast, median, positionsByKey, range } from '../../core/arrays.js';
import { isMissingNumber, numberIn } from '../../data/labels.js';
import { FEWEST_CYCLES, FEWEST_NUMBERS } from '../limits.js';

/** Where values lie evenly enough for a spectrum. */
export interface DenseStretch {
  /** These are the positions of its first value and of the one after its last. */
  from: number;
  to: number;
  /** The step of the values' lattice or else their usual gap, and the length of the whole. */
  step: number;
  length: number;
  /** The periods that are tried, longest first. */
  periods: number[];
}

export interface NumbersDesign {
  column: string;
  /** The distinct numbers, rising, and the rows of each. */
  values: number[];
  members: number[][];
  /** Where items or groups have several values each, these are the positions of each one's values. */
  units?: number[][];
  stretch?: DenseStretch;
  /** The strata hold different ranges of the numbers, so no shape is tested. */
  followsStrata?: true;
  /** The column is a cycle that runs through many of this period. */
  cyclePeriod?: number;
}

/** A stretch has a value at no fewer than this share of its usual gaps. */
const LEAST_FILLED = 0.4;
const LEAST_ADJACENT = 0.2;
/** Periods that are tried differ by this many cycles over the whole stretch. */
const RESOLUTION = 1 / 4;
const SIMPLE = { longest: 400, harmonics: 6, factors: [10, 12, 5, 1] };

/** Simple periods have their turn first, so that one of 10 is not reported as 9.8. */
function periodsFor(step: number, length: number, asked?: number): number[] {
  const wholes = SIMPLE.factors.flatMap((factor) =>
    range(SIMPLE.longest / factor).map((times) => factor * (times + 1)),
  );
  const simple = range(SIMPLE.harmonics).flatMap((below) =>
    [2, 3, 4, ...wholes].map((whole) => (whole * step) / (below + 1)),
  );
  const fine = range(Math.ceil((2 * length) / step / RESOLUTION)).map(
    (place) => (4 * length) / (RESOLUTION * (place + 1)),
  );
  const inReach = [...simple, ...fine].filter(
    (period) => period >= 2 * step && length / period >= FEWEST_CYCLES - 1e-9,
  );
  const cycles: number[] = [];
  for (const period of asked ? [asked, ...inReach] : inReach) {
    const own = length / period;
    const place = firstAtLeast(cycles.length, (at) => cycles[at], own);
    if (![cycles[place - 1], cycles[place]].some((other) => Math.abs(other - own) < RESOLUTION))
      cycles.splice(place, 0, own);
  }
  return cycles.map((own) => Number((length / own).toPrecision(12)));
}

/** Values on a lattice can show periods down to two of its steps, if enough of them are next to each other. */
function stepOf(gaps: readonly number[]): number {
  const least = Math.min(...gaps);
  const steps = gaps.map((gap) => Number((gap / least).toFixed(6)));
  const isLattice =
    steps.every(Number.isInteger) && steps.filter((own) => own === 1).length >= LEAST_ADJACENT * gaps.length;
  return Number((isLattice ? least : median(gaps)).toPrecision(10));
}

/** Far-flung values would make neighbouring periods differ only at those, so the ends are cut back to where values are dense. */
function stretchOf(values: readonly number[], asked?: number): DenseStretch | undefined {
  const gaps = values.slice(1).map((value, place) => value - values[place]);
  for (let [from, to] = [0, values.length]; to - from >= FEWEST_NUMBERS; ) {
    const own = gaps.slice(from, to - 1);
    const step = stepOf(own);
    const length = values[to - 1] - values[from] + step;
    if ((to - from) * median(own) >= LEAST_FILLED * length)
      return {
        from,
        to,
        step,
        length,
        periods: periodsFor(step, length, asked && length >= FEWEST_CYCLES * asked ? asked : undefined),
      };
    const middle = values[(from + to) >> 1];
    if (middle - values[from] > values[to - 1] - middle) from++;
    else to--;
  }
  return undefined;
}

/** Gives nothing for a column of words, or of few numbers. `period` is that of a cycle. */
export function numbersDesign(column: string, cells: readonly string[], period?: number): NumbersDesign | undefined {
  const byValue = positionsByKey(cells.map((cell) => (isMissingNumber(cell) ? undefined : numberIn(cell))));
  byValue.delete(undefined);
  if (byValue.size < FEWEST_NUMBERS || byValue.has(Number.NaN)) return undefined;
  const values = ([...byValue.keys()] as number[]).sort((a, b) => a - b);
  const stretch = stretchOf(values, period);
  const cyclePeriod = period && stretch && stretch.length >= FEWEST_CYCLES * period ? period : undefined;
  return { column, values, members: values.map((value) => byValue.get(value) as number[]), stretch, cyclePeriod };
}

/** Whether the stretch is too short to tell two periods apart. */
export function areOnePeriod({ length }: DenseStretch, first: number, second: number): boolean {
  return Math.abs(length / first - length / second) < RESOLUTION;
}

/** Whether a period is a whole number of steps, or a harmonic of one, that can be told from the next. */
export function isSharp(stretch: DenseStretch, period: number): boolean {
  const isWhole = (times: number): boolean =>
    Number.isInteger(Number((((times + 1) * period) / stretch.step).toFixed(6)));
  return range(SIMPLE.harmonics).some(isWhole) && !areOnePeriod(stretch, period, period + stretch.step);
}

/** Zero and negative numbers have no logarithm, so one that runs through zero stands in. */
export function logarithmsOf(values: readonly number[]): number[] {
  if (values[0] > 0) return values.map(Math.log);
  const least = Math.min(...values.map((value) => Math.abs(value) || Infinity));
  return values.map((value) => Math.sign(value) * Math.log1p(Math.abs(value) / least));
}
