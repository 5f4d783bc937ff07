/** Maps one layer at each step of a training, so that a text moves only as far as the cloud changes. */
import { centred, type Matrix, radiusOf } from '../../core/matrix.js';
import { principalLayout } from '../../reduce/layout.js';

export interface AlignedMap {
  /** x and y of each text in turn, in units of the full cloud's root mean square radius. */
  positions: number[];
  /** The plane holds this share of the variance. */
  varianceShare: number;
}

/** Turns or mirrors the points of a plane to lie closest to the target's: orthogonal Procrustes, in closed form. */
export function alignedTo(positions: readonly number[], target: readonly number[]): number[] {
  const [best] = [1, -1]
    .map((side) => {
      let [along, across] = [0, 0];
      for (let at = 0; at < positions.length; at += 2) {
        const [x, y] = [positions[at], side * positions[at + 1]];
        along += x * target[at] + y * target[at + 1];
        across += x * target[at + 1] - y * target[at];
      }
      return { side, angle: Math.atan2(across, along), fit: Math.hypot(along, across) };
    })
    .sort((a, b) => b.fit - a.fit);
  const [cosine, sine] = [Math.cos(best.angle), Math.sin(best.angle)];
  return positions.map((_, at) => {
    const [x, y] = [positions[at & ~1], best.side * positions[at | 1]];
    return at % 2 === 0 ? cosine * x - sine * y : sine * x + cosine * y;
  });
}

export async function unitMap(states: Matrix): Promise<AlignedMap> {
  const { positions, varianceShares } = await principalLayout(states);
  const radius = radiusOf(centred(states)) || 1;
  return {
    positions: Array.from(positions.data, (value) => value / radius),
    varianceShare: varianceShares[0] + varianceShares[1],
  };
}

/** The last map keeps its principal axes, and each earlier one is aligned to the next. A step may lack its map. */
export function alignedMaps(maps: readonly (AlignedMap | null)[]): (AlignedMap | null)[] {
  let next: AlignedMap | undefined;
  return maps
    .toReversed()
    .map((map) => {
      if (!map) return null;
      next = next ? { ...map, positions: alignedTo(map.positions, next.positions) } : map;
      return next;
    })
    .reverse();
}
