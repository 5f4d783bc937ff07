/** How a text's token states become one vector: its [CLS], the mean of all its tokens, its last token, or the mean of a span. */
import type { TokenRange, Tokens } from '../model/tokens.js';

export const POOLINGS = ['cls', 'mean', 'last', 'span'] as const;
export type Pooling = (typeof POOLINGS)[number];

/**
 * The tokens whose mean is the text's vector. A decoder's first token has huge coordinates whatever it is, so a mean that
 * included it would mostly measure how many others there are.
 */
export function pooledTokens(
  pooling: Pooling,
  { ids: { length }, spanTokens }: Tokens,
  isDecoder: boolean,
): TokenRange {
  const ranges: Record<Pooling, TokenRange | undefined> = {
    cls: [0, 1],
    mean: [0, length],
    last: [length - 1, length],
    span: spanTokens,
  };
  const [from, to] = ranges[pooling] as TokenRange;
  return [isDecoder && from === 0 && to > 1 ? 1 : from, to];
}
