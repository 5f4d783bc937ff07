/** Runs a classifier on tokens, in batches. */
import { sum } from '../core/arrays.js';
import { type Matrix, zeros } from '../core/matrix.js';
import type { FloatTensor } from '../core/tensor.js';
import type { Computation, Device } from '../engine/computation.js';
import { batchInputs, padBatch, runFitting } from './batch.js';
import { planBatches, scatterOutputs } from './batch-plan.js';
import { PART_NAMES, VOCABULARY, weightName } from './parts.js';
import type { Spec } from './spec.js';
import type { Tokens } from './tokens.js';
import { Transformer } from './transformer.js';

export interface Classified {
  logits: Matrix;
  /** The classifier's last layer reads these vectors, one for each text. */
  head: Matrix;
}

export interface Classifier {
  /** `onTokens` hears how many of the distinct texts' tokens are done, and of how many. */
  run(texts: readonly Tokens[], onTokens?: (done: number, total: number) => void): Promise<Classified>;
  /** For a language model, gives the share of all probability that its answers hold, for each of those vectors. */
  sharesOf?(head: Matrix): Promise<number[]>;
  dispose(): Promise<void>;
}

type Weights = Pick<Computation, 'constants' | 'variables'>;

/** Some devices copy all the weights that a program is given, so each program takes only its own. */
export function someWeights({ constants, variables = {} }: Weights, isNeeded: (name: string) => boolean): Weights {
  const own = <Tensor>(all: Record<string, Tensor>): Record<string, Tensor> =>
    Object.fromEntries(Object.entries(all).filter(([name]) => isNeeded(name)));
  return { constants: own(constants), variables: own(variables) };
}

/** The whole vocabulary has a program of its own, since only a text as it stands needs it. */
export async function answerShares(
  device: Device,
  spec: Spec,
  weights: Weights,
): Promise<{ run(head: FloatTensor): Promise<number[]>; dispose(): Promise<void> }> {
  const program = await device.compile({
    ...someWeights(weights, (name) => name.startsWith(VOCABULARY) || name.startsWith(PART_NAMES.classifier)),
    inputs: { head: { dtype: 'float32', shape: ['batch', spec.width] } },
    apply: ({ head }, held) => ({ share: new Transformer(spec, held, {}).share(head) }),
    takesTurns: true,
  });
  return { run: async (head) => [...(await program.run({ head })).share.data], dispose: program.dispose };
}

/** The weights of a model in training are all variables. */
export async function createClassifier(device: Device, spec: Spec, weights: Weights): Promise<Classifier> {
  const [classCount, width] = { ...weights.constants, ...weights.variables }[weightName('classifier', 'weight')].shape;
  const program = await device.compile({
    ...someWeights(weights, (name) => !name.startsWith(VOCABULARY)),
    inputs: batchInputs(spec),
    apply: (batch, held) => new Transformer(spec, held, batch).classify(),
  });
  const shares = spec.head.words && (await answerShares(device, spec, weights));
  return {
    async run(texts, onTokens): Promise<Classified> {
      const result = { logits: zeros(texts.length, classCount), head: zeros(texts.length, width) };
      const batches = planBatches(texts, device.batchTokens);
      const total = batches.flat().reduce((tokens, { ids }) => tokens + ids.length, 0);
      let done = 0;
      onTokens?.(done, total);
      for (const batch of batches) {
        const outputs = await runFitting(device, batch, (part) => program.run(padBatch(spec, part)));
        scatterOutputs(batch, outputs, result, texts.length);
        done += sum(batch.map(({ ids }) => ids.length));
        onTokens?.(done, total);
      }
      return result;
    },
    sharesOf: shares && (({ rows, data }) => shares.run({ shape: [rows, width], data: new Float32Array(data) })),
    async dispose() {
      await Promise.all([program.dispose(), shares?.dispose()]);
    },
  };
}
