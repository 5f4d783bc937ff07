import fc from 'fast-check';
import { gaussianCloud } from './numbers.js';

/** Small whole coordinates give many ties, duplicates, and flat and right-angled simplices. */
export const tiedClouds = fc.integer({ min: 1, max: 6 }).chain((width) =>
  fc.array(fc.array(fc.integer({ min: 0, max: 2 }), { minLength: width, maxLength: width }), {
    minLength: 1,
    maxLength: 13,
    size: 'max',
  }),
);

export const gaussianClouds = fc
  .tuple(fc.integer({ min: 3, max: 13 }), fc.constantFrom(2, 3, 8, 50), fc.nat())
  .map((shape) => gaussianCloud(...shape));

/** Near the unit sphere of the first `width` coordinates, with noise in two more. */
export function noisySphere(count, width, noise, seed = 0) {
  const offsets = gaussianCloud(count, width + 2, seed + 1000);
  return gaussianCloud(count, width, seed).map((point, row) =>
    offsets[row].map((offset, axis) => noise * offset + (point[axis] ?? 0) / Math.hypot(...point)),
  );
}
