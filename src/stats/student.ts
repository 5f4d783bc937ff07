/** Student's t distribution, by its finite series for whole degrees of freedom. */

import { bisect } from '../core/arrays.js';

/** Returns the probability that |t| is under √freedom × tan(angle). */
function centralMass(angle: number, freedom: number): number {
  const isOdd = freedom % 2 === 1;
  const cosine = Math.cos(angle);
  let series = 0;
  let term = isOdd ? cosine : 1;
  for (let power = freedom % 2; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

/** Returns the probability that |t| exceeds this value. */
export function tailOfT(freedom: number, value: number): number {
  return Math.max(0, 1 - centralMass(Math.atan(value / Math.sqrt(freedom)), freedom));
}

/** Returns the value that |t| exceeds with the probability `level`. */
export function criticalT(freedom: number, level: number): number {
  return Math.sqrt(freedom) * Math.tan(bisect((angle) => centralMass(angle, freedom) >= 1 - level, Math.PI / 2));
}
