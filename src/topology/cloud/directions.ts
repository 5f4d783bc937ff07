/** Points as directions from the origin. Their distance is the angle between them, or the chord of that angle. */
import { largestMagnitude, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { dot, type Matrix, matrixFromRows, requireFinite, rowOf } from '../../core/matrix.js';

export function unitRows(points: Matrix): Matrix {
  requireFinite(points);
  return matrixFromRows(
    range(points.rows).map((row) => {
      const largest = largestMagnitude(rowOf(points, row));
      if (largest === 0)
        throw new UserError(
          `Point ${row + 1} is all zeros, so it has no direction. Delete it, or use --metric euclidean.`,
        );
      const scaled = rowOf(points, row).map((value) => value / largest);
      const length = Math.sqrt(dot(scaled, scaled));
      return scaled.map((value) => value / length);
    }),
  );
}

/** The angle is in radians. It rises with the chord, so Rips on angles has the pairs of Rips on chords. */
export function angleOfChord(chord: number): number {
  return chord === Infinity ? chord : 2 * Math.asin(Math.min(1, chord / 2));
}

/** Returns the longest chord that is reported as at most this angle, to within rounding. */
export function chordOfAngle(angle: number): number {
  return angle >= Math.PI ? Infinity : 2 * Math.sin(angle / 2) * (1 + 4 * Number.EPSILON);
}
