/** Texts as the commands read them, and a model that stays in memory and gives their states with no run folder. */

import * as z from 'zod';
import { sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { layerNames } from '../../core/layers.js';
import type { Matrix } from '../../core/matrix.js';
import { onProgress, parseOptions } from '../../core/options.js';
import { ignoreProgress, type ProgressListener } from '../../core/progress.js';
import { isBlank, NO_COLUMN } from '../../data/table.js';
import {
  type ColumnChoices,
  type LabelledText,
  type ReadingRules,
  readTextTable,
  type TextSource,
} from '../../data/texts.js';
import { chooseDevice, requireDevice, residentWork } from '../../devices/choose.js';
import { planBatches, scatterOutputs } from '../../model/batch-plan.js';
import { requirePairsIfLearnt } from '../../model/checkpoint.js';
import { requireMemory } from '../../model/memory.js';
import { hasHeadLayer } from '../../model/parts.js';
import { tokenLimit } from '../../model/tokenize.js';
import { askedPooling, openModel, poolingOf, requireFiniteStates, tokensToPool } from '../extract/reading.js';
import { columns, texts } from '../options.js';
import { type ModelOptions, modelSchema, type StatesOptions, statesSchema } from './options.js';

type Texts = readonly (string | object)[];

/** A model that could not read even this much is refused before its weights are downloaded. */
const SHORT_TEXT_TOKENS = 16;

export interface LoadedModel {
  /** The layers in order. JavaScript lists an object's key `10` before `00`, so go through states by these. */
  layers: string[];
  /** Gives a [texts, width] matrix for each layer. A text is a string, or an object with columns such as `text` and `textPair`. */
  states(texts: Texts, options?: StatesOptions): Promise<Record<string, Matrix>>;
  /** Frees the weights, once the calls made so far are done. */
  dispose(): Promise<void>;
}

const readTextsSchema = z.strictObject({ ...columns, texts, onProgress });

/** `onProgress` receives the notes on what was skipped, and on an encoding that was detected. */
export async function readTexts(
  source: TextSource,
  choices: ColumnChoices & { onProgress?: ProgressListener } = {},
): Promise<LabelledText[]> {
  const given = { ...choices, classColumns: choices.classColumns as string[] | undefined, texts: source };
  const options = parseOptions(readTextsSchema, given);
  return (await readTextTable(options.texts, options, options.onProgress)).texts;
}

/** The commands skip an empty text. Here that would shift the rows against the caller's labels. */
async function readEveryText(given: Texts, rules: ReadingRules): Promise<LabelledText[]> {
  if (!Array.isArray(given) || given.length === 0)
    throw new UserError(
      "The texts must be a list of one or more, such as ['A text.']. For a file, call readTexts first.",
    );
  const unused = { idColumn: NO_COLUMN, labelColumn: NO_COLUMN, groupColumn: NO_COLUMN };
  const { texts } = await readTextTable(given, { ...rules, ...unused, keepsEmptyTexts: true }, ignoreProgress);
  const empty = texts.find(({ text }) => isBlank(text));
  if (empty) throw new UserError(`${placeInList(empty)}, is empty. Give it at least one word, or leave it out.`);
  return texts;
}

function placeInList({ id }: LabelledText): string {
  return `The list of texts, item ${id}`;
}

/** Loads a model from a folder or the hub. Nothing is written but the hub's cache. */
export async function loadModel(model: string, given: ModelOptions = {}): Promise<LoadedModel> {
  if (typeof model !== 'string' || model === '')
    throw new UserError("The model must be a folder or a hub id, such as 'openai-community/gpt2'.");
  const loading = parseOptions(modelSchema, given);
  await requireDevice(loading);
  const checkpoint = await openModel({ ...loading, model });
  requireMemory(checkpoint, SHORT_TEXT_TOKENS);
  const weights = await checkpoint.openWeights();
  const device = await chooseDevice(loading, residentWork(checkpoint));
  const { createExtractor } = await import('../../extract/extractor.js');
  const extractor = await createExtractor(device, checkpoint.spec, weights);

  async function statesOf(list: Texts, own?: StatesOptions): Promise<Record<string, Matrix>> {
    const options = parseOptions(statesSchema, own ?? {});
    const onProgress = own?.onProgress ?? loading.onProgress;
    const pooling = poolingOf(checkpoint, { pooling: askedPooling(options), onProgress });
    const maxTokens = tokenLimit(checkpoint, options.maxTokens);
    const texts = await readEveryText(list, options);
    requirePairsIfLearnt(checkpoint, texts, options.pairColumn);
    const tokenized = tokensToPool(checkpoint, texts, { maxTokens, pooling }, placeInList, onProgress);
    const batches = planBatches(tokenized, device.batchTokens);
    const sizes = batches.map((batch) => sum(batch.map(({ ids }) => ids.length)));
    const [states, total]: [Record<string, Matrix>, number] = [{}, sum(sizes)];
    let done = 0;
    for (const [index, batch] of batches.entries()) {
      const { logits: _, ...vectors } = await extractor.run(batch, pooling);
      requireFiniteStates(vectors, checkpoint);
      scatterOutputs(batch, vectors, states, texts.length);
      done += sizes[index];
      onProgress({ kind: 'progress', task: 'extract', unit: 'tokens', done, total });
    }
    return states;
  }

  // Calls take turns, since a batch is sized to have the device's memory to itself.
  let lastCall: Promise<unknown> = Promise.resolve();
  let disposed: Promise<void> | undefined;
  return {
    layers: layerNames(checkpoint.spec.blocks + 1, hasHeadLayer(checkpoint.spec, weights)),
    async states(texts, options) {
      if (disposed) throw new UserError(`${model} has been disposed of. Load it again with loadModel.`);
      const call = lastCall.then(() => statesOf(texts, options));
      // A failure is its own caller's to hear.
      lastCall = call.catch(() => {});
      return call;
    },
    dispose() {
      disposed ??= lastCall.then(extractor.dispose);
      return disposed;
    },
  };
}
