/** The settings that decide what training computes. */

export const CALIBRATIONS = ['none', 'scale', 'refit'] as const;
export type Calibration = (typeof CALIBRATIONS)[number];

export const CLASS_WEIGHTS = ['none', 'balanced'] as const;

export interface Recipe {
  epochs: number;
  batchSize: number;
  /** How many batches make one optimiser step. */
  accumulate: number;
  learningRate: number;
  /** The share of all steps over which the learning rate rises. */
  warmup: number;
  weightDecay: number;
  /** The largest norm of the whole gradient; 0 for no clipping. */
  clip: number;
  /** One rate for every site; null for those of the model's config. */
  dropout: number | null;
  /** The share of all steps, from the first, that use dropout. */
  dropoutUntil: number;
  /** The embeddings and this many blocks stay as they are; 0 trains everything. */
  freeze: number;
  classWeights: (typeof CLASS_WEIGHTS)[number];
  evaluationsPerEpoch: number;
  /** Stop after this many evaluations without a lower validation loss; 0 never stops early. */
  patience: number;
  calibration: Calibration;
  seed: number;
}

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

/** Each class's weight in the loss. Balanced weights give every class the same total. */
export function classWeightsOf(examples: readonly Example[], classCount: number, { classWeights }: Recipe): number[] {
  const counts = new Array<number>(classCount).fill(0);
  for (const { label } of examples) counts[label]++;
  return counts.map((count) => (classWeights === 'balanced' ? examples.length / (classCount * count) : 1));
}
