import type { Recipe } from '../core/training.js';

/** docs/measurements.md has the runs that chose these. */
export const DEFAULT_RECIPE: Recipe = {
  epochs: 3,
  batchSize: 8,
  accumulate: 1,
  learningRate: 5e-5,
  warmup: 0.1,
  weightDecay: 0.01,
  clip: 1,
  dropout: null,
  dropoutUntil: 0,
  freeze: 0,
  classWeights: 'none',
  evaluationsPerEpoch: 2,
  patience: 4,
  calibration: 'scale',
  seed: 0,
};

export interface Example {
  ids: Int32Array;
  /** The class's position among the labels. */
  label: number;
}

export function classCounts(examples: readonly Example[], classCount: number): number[] {
  const counts = new Array<number>(classCount).fill(0);
  for (const { label } of examples) counts[label]++;
  return counts;
}

/** Each class's weight in the loss. Balanced weights give every class the same total. */
export function classWeightsOf(examples: readonly Example[], classCount: number, { classWeights }: Recipe): number[] {
  return classCounts(examples, classCount).map((count) =>
    classWeights === 'balanced' ? examples.length / (classCount * count) : 1,
  );
}
