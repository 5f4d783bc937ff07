/** A classifier as one program from each layer to the next, so that many passes can share the layers below their start. */
import { blocksBefore, HEAD } from '../core/layers.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Device, DeviceTensors, Program } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { batchInputs } from '../model/batch.js';
import type { HeldWeights } from '../model/memory.js';
import { weightsOf } from '../model/parts.js';
import { classifierWidth, isOneVector, type Spec } from '../model/spec.js';
import { Transformer } from '../model/transformer.js';

/** `batch` is from `padBatch`. States are [texts, tokens, width], or [texts, width] where only one vector is read. */
export interface LayeredNetwork {
  layers: readonly string[];
  embed(batch: DeviceTensors): Promise<FloatTensor>;
  /** Takes the states of the layer at this position to those of the next, or from the last to the logits. */
  step(position: number, states: FloatTensor, batch: DeviceTensors): Promise<FloatTensor>;
  dispose(): Promise<void>;
}

/** Some devices copy all the weights that a program is given, so each gets only those of its depth. */
function weightsAt(held: HeldWeights, spec: Spec, depth: number): HeldWeights {
  const names = weightsOf(spec, { hasPooler: true, classes: [] })
    .filter((weight) => weight.depth === depth || weight.part === 'bucketBias' || weight.part === 'finalNorm')
    .map(({ name }) => name);
  const own = <Tensor>(all: Record<string, Tensor>): Record<string, Tensor> =>
    Object.fromEntries(Object.entries(all).filter(([name]) => names.includes(name)));
  return { constants: own(held.constants), variables: own(held.variables) };
}

/** `layers` are those of a run: the embeddings, every block, and the head if there is one. */
export async function layeredNetwork(
  device: Device,
  spec: Spec,
  held: HeldWeights,
  layers: readonly string[],
): Promise<LayeredNetwork> {
  const programs: Program[] = [];
  const compile = async (from: string | undefined, work: (network: Transformer, rows: tf.Tensor) => tf.Tensor) => {
    const width = from === HEAD ? classifierWidth(spec) : spec.width;
    const shape = from && isOneVector(from, spec) ? ['batch', width] : ['batch', 'length', width];
    const program = await device.compile({
      ...weightsAt(held, spec, from === undefined ? -1 : blocksBefore(from, spec.blocks)),
      inputs: { ...(from && { states: { dtype: 'float32', shape } }), ...batchInputs(spec) },
      apply: ({ states, ...batch }, weights) => ({
        next: work(new Transformer(spec, weights, batch), states && tf.reshape(states, [-1, width])),
      }),
      takesTurns: true,
    });
    programs.push(program);
    return async (batch: DeviceTensors, states?: FloatTensor): Promise<FloatTensor> => {
      const {
        shape: [rows, columns],
        data,
      } = (await program.run({ ...batch, ...(states && { states }) })).next;
      return { shape: [rows, columns], data: data as Float32Array };
    };
  };
  const byText = ({ shape: [, width], data }: FloatTensor, { padding }: DeviceTensors): FloatTensor => ({
    shape: [...padding.shape, width],
    data,
  });

  const embed = await compile(undefined, (network) => network.embed());
  const steps: Awaited<ReturnType<typeof compile>>[] = [];
  for (const [position, layer] of layers.entries()) {
    const next = layers[position + 1];
    steps.push(
      await compile(layer, (network, rows) => {
        if (layer === HEAD) return network.logits(rows);
        if (position < spec.blocks) return network.through(rows, position, position + 1, isOneVector(next, spec));
        const head = network.head(rows, isOneVector(layer, spec));
        return next ? head : network.logits(head);
      }),
    );
  }
  return {
    layers,
    embed: async (batch) => byText(await embed(batch), batch),
    async step(position, states, batch) {
      const [rows, next] = [await steps[position](batch, states), layers[position + 1]];
      return next && !isOneVector(next, spec) ? byText(rows, batch) : rows;
    },
    async dispose() {
      await Promise.all(programs.map((program) => program.dispose()));
    },
  };
}
