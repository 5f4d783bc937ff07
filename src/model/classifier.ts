/** Runs a classifier on token ids, in batches. */
import { sum } from '../core/arrays.js';
import { type Matrix, zeros } from '../core/matrix.js';
import type { Computation, Device } from '../engine/computation.js';
import { BATCH_INPUTS, padBatch, runFitting } from './batch.js';
import { planBatches, scatterBatch } from './batch-plan.js';
import { Bert } from './bert.js';
import { headWidth, type ModelConfig } from './config.js';

export interface Classified {
  logits: Matrix;
  /** The classifier's last layer reads these vectors, one for each text. */
  head: Matrix;
}

export interface Classifier {
  /** `onTokens` hears how many of the distinct texts' tokens are done, and of how many. */
  run(texts: readonly Int32Array[], onTokens?: (done: number, total: number) => void): Promise<Classified>;
  dispose(): Promise<void>;
}

/** The weights are constants for a finished model, and variables for one in training. */
export async function createClassifier(
  device: Device,
  config: ModelConfig,
  weights: Pick<Computation, 'constants' | 'variables'>,
): Promise<Classifier> {
  const [classCount] = { ...weights.constants, ...weights.variables }['classifier.bias'].shape;
  const program = await device.compile({
    ...weights,
    inputs: BATCH_INPUTS,
    apply: (batch, held) => new Bert(config, held).classify(batch),
  });
  return {
    async run(texts, onTokens): Promise<Classified> {
      const result = { logits: zeros(texts.length, classCount), head: zeros(texts.length, headWidth(config)) };
      const batches = planBatches(texts, device.batchTokens);
      const total = batches.flat().reduce((tokens, { ids }) => tokens + ids.length, 0);
      let done = 0;
      onTokens?.(done, total);
      for (const batch of batches) {
        const outputs = await runFitting(
          device,
          batch.map(({ ids }) => ids),
          (part) => program.run(padBatch(part)),
        );
        for (const [name, matrix] of Object.entries(result)) scatterBatch(batch, outputs[name].data, matrix);
        done += sum(batch.map(({ ids }) => ids.length));
        onTokens?.(done, total);
      }
      return result;
    },
    dispose: program.dispose,
  };
}
