/** Opens a model for work that needs its answers to mean something. */

import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { allFinite, type FloatTensor, type HostTensor } from '../core/tensor.js';
import type { Checkpoint } from './checkpoint.js';
import { isUntouched } from './files/weights.js';
import { requireMemory } from './memory.js';
import { weightName } from './parts.js';
import { isDecoder } from './spec.js';

export interface TrainedClassifier {
  checkpoint: Checkpoint;
  classes: string[];
  loadWeights(): Promise<Record<string, FloatTensor>>;
}

export async function openClassifier(checkpoint: Checkpoint, listener: ProgressListener): Promise<TrainedClassifier> {
  const { name, isClassifier, picksOneClass } = checkpoint;
  const remedy = isDecoder(checkpoint.spec) ? 'use a classifier' : 'train one with "bettiscope finetune"';
  const untrained = new UserError(
    `${name} has no trained head for labelling texts. ${/checkpoint-0\W?$/.test(name) ? 'Use a later step' : `Give --answers for it to choose among, or ${remedy}`}.`,
  );
  // Where config.json settles it, nothing more is downloaded.
  if (isClassifier === false) throw untrained;
  requireMemory(checkpoint, 1);
  const { classes, load } = await checkpoint.openWeights();
  if (!classes) throw untrained;
  if (classes.length < 2 || !picksOneClass) {
    throw new UserError(`${name} is for regression or for several labels a text. Choose a model that picks one class.`);
  }
  if (new Set(classes).size < classes.length)
    throw new UserError(`${name} gives two classes one name. Mend id2label in its config.json.`);
  return {
    checkpoint,
    classes,
    async loadWeights() {
      const weights = await load();
      const bias = weights[weightName('classifier', 'bias')];
      if (bias && !checkpoint.spec.head.words && isUntouched(bias))
        note(listener, `${name} has random weights throughout. Its labels mean nothing.`);
      return weights;
    },
  };
}

export function requireFiniteLogits(logits: Pick<HostTensor, 'data'>, { name }: Checkpoint): void {
  if (!allFinite(logits)) throw new UserError(`${name} gives non-finite logits. Use a sound checkpoint.`);
}
