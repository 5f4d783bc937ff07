/** Tokens from the first up to but without the second. */
export type TokenRange = [from: number, to: number];

/** A text or a pair, as the network reads it. */
export interface Tokens {
  ids: Int32Array;
  /** Without these, every token is in segment 0. */
  segments?: Int32Array;
  /** The tokens that `span` pooling averages. */
  spanTokens?: TokenRange;
  /** An encoder answers at this token, which is its text's own mask. */
  maskAt?: number;
}

/** Texts with equal keys get equal results. */
export function keyOfTokens({ ids, segments, spanTokens, maskAt }: Tokens): string {
  return [ids, segments, spanTokens, maskAt].join(' ').trimEnd();
}
