/** Diagrams as vectors of a fixed length: Betti curves, landscapes (Bubenik) and images (Adams et al.). */
import { range } from '../../core/arrays.js';
import { addMultiple, type Matrix, rowOf, zeros } from '../../core/matrix.js';
import { barCount, type Diagram } from '../diagram.js';

export type Bounds = readonly [from: number, to: number];

/** Both ends are included. */
export function evenSteps([from, to]: Bounds, count: number): number[] {
  return range(count).map((step) => from + (to - from) * (step / Math.max(1, count - 1)));
}

/** [levels, diameters]: level k is the k-th highest of the finite bars' tents, which rise with slope 1 from both ends. */
export function landscapeOf(diagram: Diagram, diameters: readonly number[], levels: number): Matrix {
  const landscape = zeros(levels, diameters.length);
  const { data, columns } = landscape;
  for (const [step, diameter] of diameters.entries()) {
    for (let at = 0; at < diagram.length; at += 2) {
      const height = Math.min(diameter - diagram[at], diagram[at + 1] - diameter);
      if (height <= data[(levels - 1) * columns + step] || diagram[at + 1] === Infinity) continue;
      let level = levels - 1;
      for (; level > 0 && data[(level - 1) * columns + step] < height; level--)
        data[level * columns + step] = data[(level - 1) * columns + step];
      data[level * columns + step] = height;
    }
  }
  return landscape;
}

/** Past this many deviations, the normal distribution is within 10⁻¹⁵ of 0 or 1. */
const FAR = 8;

/** Uses Marsaglia's series, whose terms all have one sign. */
function normalDistribution(deviations: number): number {
  if (Math.abs(deviations) > FAR) return Number(deviations > 0);
  const square = deviations * deviations;
  let total = 0;
  for (let term = deviations, odd = 3; total + term !== total; term *= square / odd, odd += 2) total += term;
  return Math.min(1, Math.max(0, 0.5 + (total * Math.exp(-square / 2)) / Math.sqrt(2 * Math.PI)));
}

export interface ImageAxis {
  range: Bounds;
  pixels: number;
  /** The standard deviation of each bar's Gaussian. */
  sigma: number;
}

/** Gives a function that tells how much of a Gaussian falls in each pixel. It reuses its array. */
function pixelMasses({ range: interval, pixels, sigma }: ImageAxis): (centre: number) => Float64Array {
  const borders = evenSteps(interval, pixels + 1);
  const masses = new Float64Array(pixels);
  return (centre) => {
    let below = normalDistribution((borders[0] - centre) / sigma);
    for (let pixel = 0; pixel < pixels; pixel++) {
      const upTo = normalDistribution((borders[pixel + 1] - centre) / sigma);
      masses[pixel] = Math.max(0, upTo - below);
      below = upTo;
    }
    return masses;
  };
}

/** [birth pixels, lifetime pixels]. Each finite bar is a Gaussian, weighted by its lifetime and integrated over each pixel. */
export function imageOf(diagram: Diagram, births: ImageAxis, lifetimes: ImageAxis): Matrix {
  const image = zeros(births.pixels, lifetimes.pixels);
  const rows = range(image.rows).map((row) => rowOf(image, row));
  const [byBirth, byLifetime] = [births, lifetimes].map(pixelMasses);
  for (let bar = 0; bar < barCount(diagram); bar++) {
    const lifetime = diagram[2 * bar + 1] - diagram[2 * bar];
    if (lifetime === Infinity) continue;
    const [down, across] = [byBirth(diagram[2 * bar]), byLifetime(lifetime)];
    for (let row = 0; row < rows.length; row++) if (down[row] > 0) addMultiple(rows[row], lifetime * down[row], across);
  }
  return image;
}
