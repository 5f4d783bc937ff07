/** Finds states that are one state but for rounding. They would pass for structure, and for a low dimension. */
import { range } from '../core/arrays.js';
import { centred, dot, type Matrix, rowOf } from '../core/matrix.js';
import { isOnePoint } from '../reduce/reduce.js';

/** How far float32 sums in another order move a state, as a share of its length. */
const FLOAT32_NOISE = 2e-5;
/** States that differ by this share of their cloud's radius are distinct, however coarse their numbers are. */
const MOST_OF_RADIUS = 0.02;

/** Half precision leaves the last bits of a float32 empty, and its rounding is larger by as much. */
function noiseOf({ data }: Matrix): number {
  const usedBits = new Int32Array(Float32Array.from(data).buffer).reduce((used, bits) => used | bits, 1 << 16);
  const lastBit = usedBits & -usedBits;
  return Math.max(FLOAT32_NOISE, 2 * lastBit * 2 ** -23);
}

/** Tells whether two rows of a layer differ only by rounding. */
function copyTest(states: Matrix): (first: number, second: number) => boolean {
  const { rows, columns, data } = states;
  const offsets = centred(states).data;
  const squaredLength = dot(data, data) / rows;
  const squaredRadius = dot(offsets, offsets) / rows;
  const noise = noiseOf(states) ** 2 * squaredLength;
  // A layer that is one point has only rounding for a radius.
  const tolerance = isOnePoint(states) ? noise : Math.min(noise, MOST_OF_RADIUS ** 2 * squaredRadius);
  return (first, second) => {
    const [own, other] = [rowOf(states, first), rowOf(states, second)];
    let squared = 0;
    for (let column = 0; column < columns && squared <= tolerance; column++)
      squared += (own[column] - other[column]) ** 2;
    return squared <= tolerance;
  };
}

/** Maps each row to the first row that equals it in all of these layers, which may be itself. */
export function originalsOf(layers: readonly Matrix[]): number[] {
  // The last layers tell texts apart soonest.
  const tests = layers.map(copyTest).reverse();
  const distinct: number[] = [];
  return range(layers[0].rows).map((row) => {
    const original = distinct.find((earlier) => tests.every((isCopy) => isCopy(earlier, row)));
    if (original === undefined) distinct.push(row);
    return original ?? row;
  });
}

export function distinctRows(layers: readonly Matrix[]): number[] {
  return [...new Set(originalsOf(layers))];
}
