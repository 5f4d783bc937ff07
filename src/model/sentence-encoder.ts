/** SBERT through Transformers.js: the mean of a sentence's token states, at unit length. */
import '../engine/privacy.js';
import { dirname, resolve } from 'node:path';
import { AutoModel, Tensor } from '@huggingface/transformers';
import { UserError } from '../core/errors.js';
import { addMultiple, dot, type Matrix, rowOf, zeros } from '../core/matrix.js';
import { planBatches, scatterBatch } from './batch-plan.js';
import type { Checkpoint } from './checkpoint.js';
import { mostTokens } from './spec.js';

export interface SentenceEncoder {
  encode(sentences: readonly string[]): Promise<Matrix>;
  dispose(): Promise<unknown>;
}

/** sentence-transformers has this limit for MiniLM. */
const MAX_TOKENS = 256;
const BATCH_TOKENS = 1024;

function inputsOf(batch: readonly Int32Array[]): Record<string, Tensor> {
  const [{ length }] = batch;
  const padded = (entryOf: (id: number) => number): Tensor => {
    const data = new BigInt64Array(batch.length * length);
    for (const [row, ids] of batch.entries())
      data.set(
        Array.from(ids, (id) => BigInt(entryOf(id))),
        row * length,
      );
    return new Tensor('int64', data, [batch.length, length]);
  };
  return { input_ids: padded((id) => id), attention_mask: padded(() => 1), token_type_ids: padded(() => 0) };
}

export async function openSentenceEncoder(checkpoint: Checkpoint, threads: number): Promise<SentenceEncoder> {
  const { name, spec, tokenizer } = checkpoint;
  const maxTokens = Math.min(MAX_TOKENS, mostTokens(spec), tokenizer.maxLength);
  const graph = await checkpoint.findOnnx();
  const model = await AutoModel.from_pretrained(resolve(dirname(graph), '..'), {
    local_files_only: true,
    dtype: 'fp32',
    session_options: { intraOpNumThreads: threads },
  }).catch(() =>
    Promise.reject(new UserError(`${graph} is damaged, or no encoder. Delete it and fetch ${name} again.`)),
  );
  const width = spec.width;
  return {
    async encode(sentences): Promise<Matrix> {
      const vectors = zeros(sentences.length, width);
      const tokenized = sentences.map((sentence) => tokenizer.tokenize(sentence, maxTokens));
      for (const batch of planBatches(tokenized, BATCH_TOKENS)) {
        const { last_hidden_state: states } = await model(inputsOf(batch.map(({ ids }) => ids)));
        const tokens = { rows: batch.length * states.dims[1], columns: width, data: new Float64Array(states.data) };
        const means = batch.flatMap(({ ids }, position) => {
          const total = new Float64Array(width);
          for (let token = 0; token < ids.length; token++)
            addMultiple(total, 1, rowOf(tokens, position * states.dims[1] + token));
          const factor = 1 / Math.sqrt(dot(total, total));
          return Array.from(total, (value) => factor * value);
        });
        scatterBatch(batch, means, vectors);
      }
      return vectors;
    },
    dispose: () => model.dispose(),
  };
}
