/** The vector that a classifier reads: BERT's pooler, or the layer in its place. */
export const HEAD = 'head';

/** The layers are `00` (embeddings), one for each block, and the head if there is one. */
export function layerNames(stateCount: number, hasHead: boolean): string[] {
  const states = Array.from({ length: stateCount }, (_, index) => String(index).padStart(2, '0'));
  return hasHead ? [...states, HEAD] : states;
}
