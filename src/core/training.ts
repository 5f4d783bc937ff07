/** What decides a fine-tuning run, and what happens in it. */

export const CALIBRATIONS = ['none', 'scale', 'refit'] as const;
export type Calibration = (typeof CALIBRATIONS)[number];

export const HEADS = ['linear', 'bilstm'] as const;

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

export interface Evaluation {
  /** How many steps came before it. */
  step: number;
  loss: number;
  accuracy: number;
}

/** With the weights and moments, this is all that resuming needs. */
export interface History {
  /** The training loss of each finished step. */
  losses: number[];
  /** On the validation texts. */
  evaluations: Evaluation[];
}
