/** What the engine runs: a TensorFlow.js function, with a description of what goes into it. */
import type { Tensor } from '@tensorflow/tfjs-core';
import type { FloatTensor, HostTensor } from '../core/tensor.js';

export type Tensors = Record<string, Tensor>;
export type DeviceTensors = Record<string, HostTensor<Float32Array | Int32Array>>;

/** A program with an output of this name is run by `runChain`, and hands that to the next one's input of this name. */
export const CARRIED = 'carried';

export interface InputSpec {
  dtype: 'float32' | 'int32';
  /** A name instead of a length marks a free axis, whose length may change from run to run. */
  shape: (number | string)[];
}

export interface Computation {
  inputs: Record<string, InputSpec>;
  /** Constants never change, as with a frozen model's weights. A device takes its own copy of them. */
  constants: DeviceTensors;
  /**
   * Values that programs share and change, such as weights in training. An output with a variable's name replaces
   * it, on the CPU in place, and so must come after everything that reads it.
   */
  variables?: Record<string, FloatTensor>;
  /**
   * `held` has the constants and the variables. The function may take gradients. It must not read a tensor's values,
   * nor use a free axis's length except in shapes.
   */
  apply(inputs: Tensors, held: Tensors): Tensors;
  /** Says that other programs run between this one's runs, so its idle threads must not keep the processor. */
  takesTurns?: boolean;
}

export interface Program {
  run(inputs: DeviceTensors): Promise<DeviceTensors>;
  dispose(): Promise<void>;
}

export interface Runner {
  compile(computation: Computation): Promise<Program>;
  chain?(programs: readonly Program[], inputs: DeviceTensors): Promise<DeviceTensors[string]>;
  /** A device may keep its own copies of variables. This brings the caller's up to date. */
  fetch(variables: Record<string, FloatTensor>): Promise<void>;
  /** Frees those copies, with any changes. The next run takes the caller's values. */
  forget(variables: Record<string, FloatTensor>): void;
}

export interface Device extends Runner {
  name: string;
  /** How many tokens to run at a time, and to train on at a time. They fall when memory runs out. */
  batchTokens: number;
  passTokens: number;
}

/** To a traced graph, variables are inputs like any other. */
export function graphInputs({ inputs, variables = {} }: Computation): Record<string, InputSpec> {
  const specs = Object.entries(variables).map(([name, { shape }]) => [name, { dtype: 'float32', shape }]);
  return { ...inputs, ...Object.fromEntries(specs) };
}

/** Runs programs in turn, each on what the last has carried over. A device that can, keeps that to itself meanwhile. */
export async function runChain(
  { chain }: Runner,
  programs: readonly Program[],
  inputs: DeviceTensors,
): Promise<DeviceTensors[string]> {
  if (chain) return chain(programs, inputs);
  let given = inputs;
  for (const program of programs) given = { ...inputs, [CARRIED]: (await program.run(given))[CARRIED] };
  return given[CARRIED];
}
