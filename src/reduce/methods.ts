export const METHODS = ['subspace', 'top-bottom', 'top-bottom-columns', 'pca', 'none'] as const;
export type Method = (typeof METHODS)[number];

export interface ReduceSettings {
  method: Method;
  /** At most the width of the states. `none` ignores it. */
  dims: number;
  /** For `subspace` alone. */
  iterations: number;
  seed: number;
  /** Whether the states went through `statesToReduce` with it first. */
  standardize: boolean;
}
