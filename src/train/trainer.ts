/** Optimiser steps. A step is one graph, unless its texts are too many to pass through the network at once. */

import { maximum, sum } from '../core/arrays.js';
import { type FloatTensor, zerosLike } from '../core/tensor.js';
import { requireShrinkable, shareToRetry } from '../engine/batching.js';
import type { Device, DeviceTensors, Program, Tensors } from '../engine/computation.js';
import { tf } from '../engine/tfjs.js';
import { type Weight, weightName, weightsOf } from '../model/parts.js';
import type { Spec } from '../model/spec.js';
import { ADAMW_INPUTS, adamWInputs, adamWUpdate, type Bundle, bundlesOf, initialMoments } from './adamw.js';
import { DropoutMasks } from './dropout.js';
import { lossAndGradients, lossBatch, lossInputs } from './gradients.js';
import { classWeightsOf, type Example, type Recipe } from './recipe.js';

export interface StepPlan {
  step: number;
  examples: readonly Example[];
  learningRate: number;
  usesDropout: boolean;
}

export interface StepResult {
  loss: number;
  gradientNorm: number;
}

/** Joining weights copies them, which costs the CPU more than it saves. */
const MOST_JOINED = 2 ** 23;

function isTrained({ part, kind, depth }: Weight, { bilstm, positions }: Spec, freeze: number): boolean {
  if (bilstm && part === 'pooler') return false;
  // Softmax ignores a key's bias unless that is rotated. Its gradient is then rounding noise, which Adam would blow up into steps.
  if (part === 'key' && kind === 'bias' && !positions.rotary) return false;
  return freeze === 0 || depth >= freeze;
}

/** Splits a step's texts into passes that fit in memory, keeping similar lengths together. */
function passesOf(examples: readonly Example[], batchSize: number, passTokens: number): Example[][] {
  const passes: Example[][] = [];
  for (const example of examples.toSorted((a, b) => b.ids.length - a.ids.length)) {
    const pass = passes.at(-1);
    if (pass && pass.length < batchSize && (pass.length + 1) * pass[0].ids.length <= passTokens) pass.push(example);
    else passes.push([example]);
  }
  return passes;
}

export class Trainer {
  /** The trained weights and their moments: all that changes, and so all that a checkpoint needs. */
  readonly state: Record<string, FloatTensor>;
  readonly trained: Record<string, FloatTensor>;
  readonly classWeights: number[];
  private readonly bundles: Bundle[];
  /** This is `state` as the device has it. */
  private readonly variables: Record<string, FloatTensor>;
  private readonly longest: number;
  /** The gradients added up so far, if a step takes several passes. */
  private sums: Record<string, FloatTensor> | undefined;
  private pass: { program: Program; masks: DropoutMasks | undefined } | undefined;
  private update: Program | undefined;
  /** These texts are in the pass that is running, if there is one. */
  private running: Example[] = [];

  /** Changes `weights` in place. */
  constructor(
    private readonly device: Device,
    private readonly spec: Spec,
    private readonly weights: Record<string, FloatTensor>,
    examples: readonly Example[],
    private readonly recipe: Recipe,
  ) {
    const roles = weightsOf(spec, { hasPooler: true, classes: [] }).filter((weight) =>
      isTrained(weight, spec, recipe.freeze),
    );
    this.trained = Object.fromEntries(roles.map(({ name }) => [name, weights[name]]));
    this.bundles = bundlesOf(roles, weights, device.name === 'cpu' ? 0 : MOST_JOINED);
    const { byWeight, byBundle } = initialMoments(this.bundles, weights);
    this.state = { ...this.trained, ...byWeight };
    this.variables = { ...this.trained, ...byBundle };
    this.classWeights = classWeightsOf(examples, weights[weightName('classifier', 'bias')].shape[0], recipe);
    this.longest = maximum(examples.map(({ ids }) => ids.length));
  }

  /** Where a pass is too large for a GPU, the step starts again in smaller ones. No weight there has changed by then. */
  async step(plan: StepPlan): Promise<StepResult> {
    const { device, recipe } = this;
    for (;;) {
      try {
        return await this.stepIn(passesOf(plan.examples, recipe.batchSize, device.passTokens), plan);
      } catch (error) {
        // The CPU updates in place, so it may have stopped halfway.
        requireShrinkable(error, device.name === 'cpu' ? 1 : this.running.length, device);
        device.passTokens = this.running.length * this.running[0].ids.length * shareToRetry(error);
        await this.disposePrograms();
      }
    }
  }

  /** Brings `state` up to date with the device. */
  fetch(): Promise<void> {
    return this.device.fetch(this.variables);
  }

  /** Frees the device of all that training held there. Whatever was not fetched is lost. */
  async dispose(): Promise<void> {
    await this.disposePrograms();
    this.device.forget({ ...this.weights, ...this.variables, ...this.sums });
  }

  private async stepIn(
    passes: Example[][],
    { step, examples, learningRate, usesDropout }: StepPlan,
  ): Promise<StepResult> {
    const { classWeights, recipe } = this;
    const { program, masks } = await this.passProgram(usesDropout);
    const optimiser = adamWInputs(step, learningRate, recipe);
    const totalWeight = sum(examples.map(({ label }) => classWeights[label]));
    let loss = 0;
    let outputs: DeviceTensors = {};
    for (const [index, pass] of passes.entries()) {
      const batch = lossBatch(this.spec, pass, classWeights.length, (label) => classWeights[label] / totalWeight);
      const kept = { shape: [], data: Float32Array.of(index === 0 ? 0 : 1) };
      this.running = pass;
      outputs = await program.run({ ...batch, ...optimiser, ...masks?.startsAt(step, index), kept });
      this.running = [];
      loss += outputs.loss.data[0];
    }
    if (this.sums) outputs = await (await this.updateProgram()).run(optimiser);
    return { loss, gradientNorm: outputs.gradientNorm.data[0] };
  }

  private async disposePrograms(): Promise<void> {
    this.device.forget(this.pass?.masks?.sequences ?? {});
    await this.pass?.program.dispose();
    await this.update?.dispose();
    this.pass = this.update = undefined;
  }

  /** The forward and backward pass, followed by the update or by adding to the sums. */
  private async passProgram(usesDropout: boolean): Promise<NonNullable<Trainer['pass']>> {
    if (this.pass && Boolean(this.pass.masks) === usesDropout) return this.pass;
    await this.disposePrograms();
    const { spec, recipe, longest: length } = this;
    const { passTokens } = this.device;
    if (recipe.accumulate > 1 || recipe.batchSize * length > passTokens)
      this.sums ??= Object.fromEntries(
        Object.entries(this.trained).map(([name, weight]) => [`sum/${name}`, zerosLike(weight)]),
      );
    const { sums } = this;
    const limits = { length, tokens: Math.max(length, Math.min(recipe.batchSize * length, passTokens)) };
    const masks = usesDropout ? new DropoutMasks(spec, recipe, limits) : undefined;
    const program = await this.device.compile({
      inputs: {
        ...lossInputs(spec, this.classWeights.length),
        ...ADAMW_INPUTS,
        ...masks?.inputs,
        kept: { dtype: 'float32', shape: [] },
      },
      constants: {},
      variables: { ...this.weights, ...this.variables, ...sums, ...masks?.sequences },
      apply: (inputs, variables): Tensors => {
        const { loss, gradients } = lossAndGradients(
          spec,
          Object.keys(this.trained),
          inputs,
          variables,
          masks?.forPass(inputs, variables),
        );
        if (!sums) return { loss, ...adamWUpdate(this.bundles, gradients, variables, inputs, recipe) };
        const added = Object.entries(gradients).map(([name, gradient]) => [
          `sum/${name}`,
          tf.add(tf.mul(variables[`sum/${name}`], inputs.kept), gradient),
        ]);
        return { loss, ...Object.fromEntries(added) };
      },
    });
    this.pass = { program, masks };
    return this.pass;
  }

  private async updateProgram(): Promise<Program> {
    this.update ??= await this.device.compile({
      inputs: ADAMW_INPUTS,
      constants: {},
      variables: { ...this.variables, ...this.sums },
      apply: (inputs, variables): Tensors => {
        const gradients = Object.keys(this.trained).map((name) => [name, variables[`sum/${name}`]]);
        return adamWUpdate(this.bundles, Object.fromEntries(gradients), variables, inputs, this.recipe);
      },
    });
    return this.update;
  }
}
