/** A classifier as one program from each layer to the next, so that many passes can share the layers below their start. */
import { blocksBefore, HEAD } from '../core/layers.js';
import type { FloatTensor } from '../core/tensor.js';
import { CARRIED, type Device, type DeviceTensors, type Program, runChain } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { batchInputs } from './batch.js';
import { answerShares, someWeights } from './classifier.js';
import { type EditedCopy, editInputs, editing } from './editing.js';
import type { HeldWeights } from './memory.js';
import { weightsOf } from './parts.js';
import { classifierWidth, isOneVector, type Spec } from './spec.js';
import { Transformer } from './transformer.js';

/** `batch` is from `padBatch`. States are [texts, tokens, width], or [texts, width] where only one vector is read. */
export interface LayeredNetwork {
  device: Device;
  spec: Spec;
  layers: readonly string[];
  embed(batch: DeviceTensors): Promise<FloatTensor>;
  /** Takes the states of the layer at one position to those at a later one. Past the last layer are the logits. */
  advance(from: number, to: number, states: FloatTensor, batch: DeviceTensors): Promise<FloatTensor>;
  /** Gives the logits of edited copies of a layer's `rows`, [rows, width]. */
  editedLogits(
    from: number,
    rows: FloatTensor,
    copies: readonly EditedCopy[],
    batch: DeviceTensors,
  ): Promise<FloatTensor>;
  /** For a language model, gives the share of all probability that its answers hold, from the states of the last of `layers`. */
  sharesOf?(states: FloatTensor): Promise<number[]>;
  dispose(): Promise<void>;
}

function weightsAt(held: HeldWeights, spec: Spec, depth: number): ReturnType<typeof someWeights> {
  const names = weightsOf(spec, { hasPooler: true, classes: [] })
    .filter((weight) => weight.depth === depth || weight.part === 'bucketBias' || weight.part === 'finalNorm')
    .map(({ name }) => name);
  return someWeights(held, (name) => names.includes(name));
}

/** `layers` are those of a run: the embeddings, every block, and the head if there is one. */
export async function layeredNetwork(
  device: Device,
  spec: Spec,
  held: HeldWeights,
  layers: readonly string[],
): Promise<LayeredNetwork> {
  const shapeOf = <Axis>(layer: string, [texts, length]: Axis[]): (Axis | number)[] => {
    const width = layer === HEAD ? classifierWidth(spec) : spec.width;
    return isOneVector(layer, spec) ? [texts, width] : [texts, length, width];
  };
  const compile = (
    from: string | undefined,
    to: string | undefined,
    work: (network: Transformer, rows: tf.Tensor) => tf.Tensor,
  ) =>
    device.compile({
      ...weightsAt(held, spec, from === undefined ? -1 : blocksBefore(from, spec.blocks)),
      inputs: {
        ...(from && { [CARRIED]: { dtype: 'float32', shape: shapeOf(from, ['batch', 'length']) } }),
        ...batchInputs(spec),
      },
      apply({ [CARRIED]: states, ...batch }, weights) {
        const rows = work(
          new Transformer(spec, weights, batch),
          states && tf.reshape(states, [-1, states.shape.at(-1) as number]),
        );
        return { [CARRIED]: to ? tf.reshape(rows, shapeOf(to, batch.padding.shape)) : rows };
      },
      takesTurns: true,
    });

  const embedding = await compile(undefined, layers[0], (network) => network.embed());
  const steps: Program[] = [];
  for (const [position, layer] of layers.entries()) {
    const next = layers[position + 1];
    steps.push(
      await compile(layer, next, (network, rows) => {
        if (layer === HEAD) return network.logits(rows);
        if (position < spec.blocks) return network.through(rows, position, position + 1, isOneVector(next, spec));
        const head = network.head(rows, isOneVector(layer, spec));
        return next ? head : network.logits(head);
      }),
    );
  }
  const editors = new Map<string, Promise<Program>>();
  const shares = spec.head.words && (await answerShares(device, spec, held));
  return {
    device,
    spec,
    layers,
    sharesOf: shares?.run,
    embed: (batch) => runChain(device, [embedding], batch) as Promise<FloatTensor>,
    advance: async (from, to, states, batch) =>
      from === to
        ? states
        : (runChain(device, steps.slice(from, to), { ...batch, [CARRIED]: states }) as Promise<FloatTensor>),
    async editedLogits(from, rows, copies, batch) {
      const [width, isOne] = [rows.shape[1], isOneVector(layers[from], spec)];
      const editor = editors.get(`${width} ${isOne}`) ?? device.compile(editing(width, isOne));
      editors.set(`${width} ${isOne}`, editor);
      const inputs = { ...batch, ...editInputs(copies, isOne ? 1 : batch.padding.shape[1]), [CARRIED]: rows };
      return runChain(device, [await editor, ...steps.slice(from)], inputs) as Promise<FloatTensor>;
    },
    async dispose() {
      const programs = [embedding, ...steps, shares, ...(await Promise.all(editors.values()))];
      await Promise.all(programs.map((program) => program?.dispose()));
    },
  };
}
