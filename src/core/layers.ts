/** The vector that a classifier reads: BERT's pooler, or the layer in its place. */
export const HEAD = 'head';

/** A layer's states are the residual stream, or what a block's attention or MLP adds to it. */
export const SITES = ['residual', 'attention', 'mlp'] as const;
export type Site = (typeof SITES)[number];

export function layerName(number: number): string {
  return String(number).padStart(2, '0');
}

/** The layers are `00` (embeddings), one for each block, and the head if there is one. */
export function layerNames(stateCount: number, hasHead: boolean): string[] {
  const states = Array.from({ length: stateCount }, (_, index) => layerName(index));
  return hasHead ? [...states, HEAD] : states;
}

export function blocksBefore(layer: string, blocks: number): number {
  return layer === HEAD ? blocks : Number(layer);
}

/** States from another program do not say how they were read. */
export function isImported({ maxTokens }: { maxTokens: number | null }): boolean {
  return maxTokens === null;
}
