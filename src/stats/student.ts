/** Student's t distribution, by its finite series for whole degrees of freedom. */

const BISECTIONS = 60;

/** The probability that |t| is under √freedom × tan(angle). */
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

/** The value that |t| exceeds with the probability `level`. */
export function criticalT(freedom: number, level: number): number {
  let [low, high] = [0, Math.PI / 2];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (centralMass(middle, freedom) < 1 - level) low = middle;
    else high = middle;
  }
  return Math.sqrt(freedom) * Math.tan(low);
}
