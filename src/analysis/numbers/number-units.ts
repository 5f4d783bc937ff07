/** Sets a column of numbers beside the items, groups and strata of its texts. */
import { listNumbers, positionsByKey } from '../../core/arrays.js';
import { intraclass, isBeyondChance } from '../../data/item-columns.js';
import { joinedNumbers } from '../../data/split.js';
import { groupOfRows, type Shuffleable } from '../design.js';
import type { NumbersDesign } from './number-line.js';

const MOST_LIKENESS = 0.02;

/** Taking out the means of strata that follow the numbers would cut a line into a saw, which has a period. */
export function besideStrata(numbers: NumbersDesign, strata: readonly number[] | undefined): NumbersDesign {
  if (!strata) return numbers;
  const ranks = { kind: 'numbers', values: numbers.members.flatMap((rows, rank) => rows.map(() => rank)) } as const;
  const own = numbers.members.flat().map((row) => strata[row]);
  const likeness = intraclass(ranks, own);
  const follows = likeness > MOST_LIKENESS && isBeyondChance(ranks, own, likeness);
  return follows ? { ...numbers, stretch: undefined, followsStrata: true } : numbers;
}

/** Values that share an item or a group are one observation of a trend. Too few items are all one. */
export function withUnits(numbers: NumbersDesign, design: Shuffleable): NumbersDesign {
  const valueOfRow = listNumbers(numbers.members);
  const values = design.rows.map((row) => valueOfRow.get(row) as number);
  const joined = joinedNumbers(values, design.units.tooFew ? values.map(() => 0) : groupOfRows(design));
  const units = Array.from(positionsByKey(joined).values(), (places) => [...new Set(places.map((at) => values[at]))]);
  return units.length < numbers.values.length ? { ...numbers, units } : numbers;
}
