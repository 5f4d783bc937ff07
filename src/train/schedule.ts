/** A step's texts, learning rate and dropout follow from its number, so a resumed run needs no random state. */
import { range } from '../core/arrays.js';
import { seededRandom, shuffled } from '../core/random.js';
import type { Example, Recipe } from './recipe.js';

export class Schedule {
  readonly stepsPerEpoch: number;
  readonly steps: number;
  private order: { epoch: number; examples: Example[] } | undefined;

  constructor(
    private readonly examples: readonly Example[],
    private readonly recipe: Recipe,
  ) {
    this.stepsPerEpoch = Math.ceil(examples.length / (recipe.batchSize * recipe.accumulate));
    this.steps = this.stepsPerEpoch * recipe.epochs;
  }

  /** Steps count from 0. An epoch's last may have fewer examples. */
  examplesAt(step: number): Example[] {
    const { batchSize, accumulate, seed } = this.recipe;
    const epoch = Math.floor(step / this.stepsPerEpoch);
    if (this.order?.epoch !== epoch)
      this.order = { epoch, examples: shuffled(this.examples, seededRandom(seed, `epoch ${epoch}`)) };
    const start = (step % this.stepsPerEpoch) * batchSize * accumulate;
    return this.order.examples.slice(start, start + batchSize * accumulate);
  }

  /** Hugging Face's linear schedule with warm-up. That starts from 0, so it leaves at least the last step. */
  learningRateAt(step: number): number {
    const warmupSteps = Math.min(Math.ceil(this.recipe.warmup * this.steps), this.steps - 1);
    return (
      this.recipe.learningRate *
      (step < warmupSteps ? step / warmupSteps : (this.steps - step) / (this.steps - warmupSteps))
    );
  }

  /** Spreads `count` marks evenly from the start, which is 0, to the last step. */
  evenSteps(count: number): number[] {
    return range(count).map((mark) => Math.round((mark * this.steps) / (count - 1)));
  }

  usesDropoutAt(step: number): boolean {
    return step < this.recipe.dropoutUntil * this.steps;
  }

  /** Evaluations are spread evenly through each epoch, and one is always at its end. */
  evaluatesAfter(step: number): boolean {
    const due = (steps: number): number => Math.floor((steps * this.recipe.evaluationsPerEpoch) / this.stepsPerEpoch);
    return due(step + 1) > due(step);
  }
}
