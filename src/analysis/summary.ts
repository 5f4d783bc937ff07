/** A row for each layer and complex, which sums up its diagrams. */
import { range } from '../core/arrays.js';
import type { Distortion } from '../reduce/distortion.js';
import { barCount, COMPLEXES, type Complex, type LayerDiagrams, lastDeath } from '../topology/diagram.js';
import { bettiCounts, diagramMeasures } from '../topology/measures/summary.js';

type Measure = 'Bars' | 'Total' | 'Longest' | 'Entropy' | 'TotalOverScale' | 'LongestOverScale';

/** A measure is null where it is undefined, as ratios are for a layer that is one point. */
export type SummaryRow = {
  layer: string;
  complex: Complex;
  /** Texts with equal states count as one point. */
  points: number;
  /** The mean distance between two texts. */
  scale: number;
  /** Betti numbers by dimension, at each of the diameters. Only in the JSON file. */
  bettiCurves: { diameters: number[]; counts: number[][] };
} & Partial<Record<`h${number}${Measure}` | keyof Distortion, number | null>>;

const CURVE_STEPS = 100;

export function summariseLayer(layer: string, diagrams: LayerDiagrams, distortion: Distortion | null): SummaryRow[] {
  const { scale } = diagrams;
  const overScale = (length: number): number | null => (scale > 0 ? length / scale : null);
  const end = lastDeath([...diagrams.rips, ...diagrams.alpha]);
  const diameters = end > 0 ? range(CURVE_STEPS + 1).map((step) => end * (step / CURVE_STEPS)) : [0];
  return COMPLEXES.map((complex) => {
    const measures = diagrams[complex].map((diagram, dimension) => {
      const { bars, totalPersistence, longestPersistence, entropy } = diagramMeasures(diagram);
      return {
        [`h${dimension}Bars`]: bars,
        [`h${dimension}Total`]: totalPersistence,
        [`h${dimension}Longest`]: longestPersistence,
        [`h${dimension}Entropy`]: entropy,
        [`h${dimension}TotalOverScale`]: overScale(totalPersistence),
        [`h${dimension}LongestOverScale`]: overScale(longestPersistence),
      };
    });
    return {
      layer,
      complex,
      points: barCount(diagrams[complex][0]),
      scale,
      ...Object.assign({}, ...measures),
      ...(distortion ?? { distanceRatio: null, rescaledError: null, neighboursKept: null }),
      bettiCurves: { diameters, counts: diagrams[complex].map((diagram) => bettiCounts(diagram, diameters)) },
    };
  });
}
