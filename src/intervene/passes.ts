/** The passes through the network: one that reads each layer's mean, and one for each layer and edit. */
import { sum } from '../core/arrays.js';
import { blocksBefore } from '../core/layers.js';
import { addMultiple, type Matrix } from '../core/matrix.js';
import { type FloatTensor, vectorAt } from '../core/tensor.js';
import { headPosition, padBatch, runFitting } from '../model/batch.js';
import type { Edit } from '../model/editing.js';
import type { LayeredNetwork } from '../model/layered-network.js';
import { isDecoder, isOneVector, readsOneToken, type Spec } from '../model/spec.js';
import type { TokenRange, Tokens } from '../model/tokens.js';

/** Gives a text's edits at a layer by their names, or nothing if that layer is left out. All texts have the same names. */
export type EditsAt = (layer: string, text: number) => Record<string, Edit> | undefined;

/** A piece of work: the same edits of some texts at each layer. Pieces with one name give one result. */
export interface Passes {
  name: string;
  texts: readonly number[];
  /** Each text gets this many edits at a layer. */
  edits: number;
  editsOf(text: number): (layer: string) => Record<string, Edit> | undefined;
}

/** Gives each piece's logits, [its texts, classes], by the name of their pass. */
export type RunPasses = (pieces: readonly Passes[]) => Promise<Record<string, Matrix>[]>;

/** A block that computes one token still needs every token's key and value. */
const ONE_TOKEN_SHARE = 1 / 6;

export const UNTOUCHED = 'untouched';
export const SHARES = 'shares';

export function passName(layer: string, edit: string): string {
  return `${layer}/${edit}`;
}

/** A text with `spanTokens` is edited there alone. */
function editedTokens({ ids, spanTokens }: Tokens): TokenRange {
  return spanTokens ?? [0, ids.length];
}

/** Says how many tokens a plain pass would read for the cost of one edit at each of these layers. A decoder's tokens before the edit stay as they are. */
export function costOfEdits(spec: Spec, layers: readonly string[], texts: readonly Tokens[]): number {
  const spared = readsOneToken(spec) ? 1 - ONE_TOKEN_SHARE : 0;
  const above = layers.map((layer) => Math.max(0, spec.blocks - spared - blocksBefore(layer, spec.blocks)));
  const tokens = texts.map((text) => text.ids.length - (isDecoder(spec) ? editedTokens(text)[0] : 0));
  return (sum(tokens) * sum(above)) / (spec.blocks - spared);
}

interface Variant extends Tokens {
  text: number;
  edit: Edit;
}

/** Runs on from one layer, with a copy of a text's states for each of its edits. */
async function logitsFrom(
  network: LayeredNetwork,
  position: number,
  { shape, data }: FloatTensor,
  variants: readonly Variant[],
): Promise<{ logits: FloatTensor }> {
  const batch = padBatch(network.spec, variants, { editedFrom: (text) => editedTokens(text)[0] });
  const [width, isOneToken] = [shape.at(-1) as number, shape.length === 2];
  const [length, first] = [data.length / shape[0] / width, variants[0].text];
  const copies = variants.map((variant) => {
    const [[from, to], read] = [editedTokens(variant), headPosition(network.spec, variant)];
    // Where one token is left, an edit of others reaches no answer.
    const edited = isOneToken ? { from: 0, to: Number(from <= read && read < to) } : { from, to };
    return { first: (variant.text - first) * length, edit: variant.edit, ...edited };
  });
  const own = data.subarray(first * length * width, (variants[variants.length - 1].text + 1) * length * width);
  return {
    logits: await network.editedLogits(position, { shape: [own.length / width, width], data: own }, copies, batch),
  };
}

/** Gives the logits of each pass by its name, and those without any edit as `UNTOUCHED`. */
export async function intervenedLogits(
  network: LayeredNetwork,
  texts: readonly Tokens[],
  editsAt: EditsAt,
): Promise<Record<string, FloatTensor>> {
  const [batch, found] = [padBatch(network.spec, texts), {} as Record<string, FloatTensor>];
  let states = await network.embed(batch);
  for (const [position, layer] of network.layers.entries()) {
    const edits = texts.map((_, text) => editsAt(layer, text) ?? {});
    const names = Object.keys(edits[0]);
    const variants = texts.flatMap((tokens, text) =>
      names.map((name) => ({ ...tokens, text, edit: edits[text][name] })),
    );
    if (variants.length > 0) {
      const { logits } = await runFitting(network.device, variants, (some) =>
        logitsFrom(network, position, states, some),
      );
      for (const [place, name] of names.entries()) {
        const data = Float32Array.from(texts.flatMap((_, text) => [...vectorAt(logits, text * names.length + place)]));
        found[passName(layer, name)] = { shape: [texts.length, logits.shape[1]], data };
      }
    }
    states = await network.advance(position, position + 1, states, batch);
  }
  return { ...found, [UNTOUCHED]: states };
}

function meansOver({ shape: [, length, width], data }: FloatTensor, ranges: readonly TokenRange[]): FloatTensor {
  const [tokens, means] = [{ shape: [ranges.length * length, width], data }, new Float32Array(ranges.length * width)];
  for (const [text, [from, to]] of ranges.entries()) {
    const mean = new Float64Array(width);
    for (let token = from; token < to; token++)
      addMultiple(mean, 1 / (to - from), new Float64Array(vectorAt(tokens, text * length + token)));
    means.set(mean, text * width);
  }
  return { shape: [ranges.length, width], data: means };
}

/**
 * Gives each text's mean over a range of its tokens in every layer, its logits as `UNTOUCHED`, and a language model's `SHARES`.
 * Where the classifier reads only one token of the last layer, that token stands alone. A mean of the others would point
 * where nothing looks, and make the layer seem unused.
 */
export async function plainPass(
  network: LayeredNetwork,
  texts: readonly Tokens[],
  rangeOf: (text: Tokens) => TokenRange,
): Promise<Record<string, FloatTensor>> {
  const { spec, layers, sharesOf } = network;
  const [batch, found] = [padBatch(spec, texts), {} as Record<string, FloatTensor>];
  let states = await network.embed(batch);
  for (const [position, layer] of layers.entries()) {
    found[layer] = isOneVector(layer, spec) ? states : meansOver(states, texts.map(rangeOf));
    if (sharesOf && layer === layers.at(-1))
      found[SHARES] = { shape: [texts.length, 1], data: Float32Array.from(await sharesOf(states)) };
    states = await network.advance(position, position + 1, states, batch);
  }
  return { ...found, [UNTOUCHED]: states };
}
