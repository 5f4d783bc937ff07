/** How a text's token states become one vector: its [CLS], the mean of all its tokens, or its last token. */
export const POOLINGS = ['cls', 'mean', 'last'] as const;
export type Pooling = (typeof POOLINGS)[number];

/**
 * Each token's share in its text's vector, [texts, paddedLength]. A decoder's first token has huge coordinates whatever
 * it is, so a mean that included it would mostly measure the text's length.
 */
export function poolingWeights(
  pooling: Pooling,
  texts: readonly Int32Array[],
  paddedLength: number,
  isDecoder: boolean,
): Float32Array {
  const weights = new Float32Array(texts.length * paddedLength);
  texts.forEach(({ length }, row) => {
    const start = row * paddedLength;
    const skipped = isDecoder && length > 1 ? 1 : 0;
    if (pooling === 'mean') weights.fill(1 / (length - skipped), start + skipped, start + length);
    else weights[pooling === 'cls' ? start : start + length - 1] = 1;
  });
  return weights;
}
