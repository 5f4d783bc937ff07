/** Runs a classifier on tokens, in batches. */
import { sum } from '../core/arrays.js';
import { type Matrix, zeros } from '../core/matrix.js';
import type { Computation, Device } from '../engine/computation.js';
import { batchInputs, padBatch, runFitting } from './batch.js';
import { planBatches, scatterOutputs } from './batch-plan.js';
import { weightName } from './parts.js';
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
  dispose(): Promise<void>;
}

/** The weights of a model in training are all variables. */
export async function createClassifier(
  device: Device,
  spec: Spec,
  weights: Pick<Computation, 'constants' | 'variables'>,
): Promise<Classifier> {
  const [classCount, width] = { ...weights.constants, ...weights.variables }[weightName('classifier', 'weight')].shape;
  const program = await device.compile({
    ...weights,
    inputs: batchInputs(spec),
    apply: (batch, held) => new Transformer(spec, held, batch).classify(),
  });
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
    dispose: program.dispose,
  };
}
