/** Checks one device against the CPU, and times it. This is a process of its own: see `probe.ts`. */

import { maximum, range } from '../core/arrays.js';
import { errorMessage } from '../core/errors.js';
import type { Device } from '../engine/computation.js';
import { openDevice } from '../engine/device.js';
import type { DeviceName } from '../engine/device-names.js';
import { MOST_WORKGROUPS } from '../engine/dispatch.js';
import { createClassifier } from '../model/classifier.js';
import { bert } from '../model/families/bert.js';
import { llama } from '../model/families/llama.js';
import { randomWeights } from '../model/random-weights.js';
import { operationsPerToken } from '../model/spec.js';
import type { Tokens } from '../model/tokens.js';
import { DEFAULT_RECIPE } from '../train/recipe.js';
import { Trainer } from '../train/trainer.js';
import { adapterOf } from './adapter.js';
import type { DeviceReport, Speeds } from './report.js';
import { hasRoomFor } from './room.js';

export interface CheckRequest {
  name: DeviceName;
  threads: number;
  withSpeeds: boolean;
  /** The device must be able to hold this much. */
  bytes?: number;
}

export type CheckResult =
  Pick<DeviceReport, 'adapter' | 'isHardware' | 'difference' | 'speeds' | 'hasRoom'> | { error: string };

const HEADS = { hasPooler: true, classes: ['first', 'second'] };
const VOCABULARY = 256;
/** Work grows until one run of it takes this long. */
const TIMED_SECONDS = 0.1;

function textsOf(count: number, lengthOf: (text: number) => number): Tokens[] {
  return range(count).map((text) => ({
    ids: Int32Array.from(range(lengthOf(text)), (place) => (text * (place + 1) + place) % VOCABULARY),
  }));
}

/**
 * Runs a narrow model with many heads, on more rows of attention than WebGPU dispatches at once. Each batch but the
 * last is then as large as a real model's may be, for a small part of the work.
 */
async function fullSizeOutputsOn(device: Device): Promise<number[]> {
  const heads = 12;
  const shape = { hidden_size: 2 * heads, num_attention_heads: heads, intermediate_size: 8, num_hidden_layers: 2 };
  const spec = bert.config.parse({ ...shape, vocab_size: VOCABULARY, initializer_range: 0.1 });
  const texts = textsOf(VOCABULARY, () => Math.ceil(MOST_WORKGROUPS / heads / VOCABULARY));
  const classifier = await createClassifier(device, spec, { constants: randomWeights(spec, HEADS, 0) });
  return [...(await classifier.run(texts).finally(classifier.dispose)).head.data];
}

/** Gathers the outputs of a small BERT and Llama, two steps of training, and full-size batches. */
async function outputsOn(device: Device): Promise<number[]> {
  const shape = { hidden_size: 64, num_attention_heads: 4, intermediate_size: 128, num_hidden_layers: 2 };
  const spec = bert.config.parse({ ...shape, vocab_size: VOCABULARY, initializer_range: 0.1 });
  const texts = textsOf(4, (text) => 20 + text);
  const outputs: number[] = [];
  for (const own of [spec, llama.config.parse({ ...shape, vocab_size: VOCABULARY, num_key_value_heads: 2 })]) {
    const classifier = await createClassifier(device, own, { constants: randomWeights(own, HEADS, 0) });
    const { logits, head } = await classifier.run(texts).finally(classifier.dispose);
    outputs.push(...logits.data, ...head.data);
  }

  const examples = texts.map(({ ids }, text) => ({ ids, label: text % 2 }));
  const trainer = new Trainer(device, spec, randomWeights(spec, HEADS, 0), examples, DEFAULT_RECIPE);
  for (const step of range(2))
    outputs.push(...Object.values(await trainer.step({ step, examples, learningRate: 1e-4, usesDropout: false })));
  await trainer.dispose();

  return [...outputs, ...(await fullSizeOutputsOn(device))];
}

/** Measures units a second. Each size runs twice, since the first run may compile shaders. */
async function rateOf(least: number, most: number, work: (units: number) => Promise<unknown>): Promise<number> {
  for (let units = least; ; units *= 4) {
    await work(units);
    const started = performance.now();
    await work(units);
    const seconds = (performance.now() - started) / 1000;
    if (seconds >= TIMED_SECONDS || 4 * units > most) return units / seconds;
  }
}

async function speedsOf(device: Device): Promise<Speeds> {
  const length = 64;
  const spec = bert.config.parse({ num_hidden_layers: 2, vocab_size: VOCABULARY });
  const classifier = await createClassifier(device, spec, { constants: randomWeights(spec, HEADS, 0) });
  const texts = await rateOf(1, VOCABULARY, (count) => classifier.run(textsOf(count, () => length))).finally(
    classifier.dispose,
  );
  return { network: texts * length * operationsPerToken(spec) };
}

async function check({ name, threads, withSpeeds, bytes }: CheckRequest): Promise<CheckResult> {
  const found = await outputsOn(await openDevice(name, threads));
  const expected = await outputsOn(await openDevice('cpu', threads));
  const difference = maximum(
    found.map((value, at) =>
      Number.isFinite(value) ? Math.abs(value - expected[at]) / Math.max(1, Math.abs(value)) : Number.MAX_VALUE,
    ),
  );
  const { adapter, isHardware } = await adapterOf(name);
  return {
    adapter,
    isHardware,
    difference,
    speeds: withSpeeds ? await speedsOf(await openDevice(name, threads, isHardware)) : undefined,
    hasRoom: bytes && isHardware ? await hasRoomFor(await openDevice(name, threads), bytes) : undefined,
  };
}

const result = await check(JSON.parse(process.argv[2])).catch((error) => ({ error: errorMessage(error) }));
process.send?.(result, () => process.exit());
