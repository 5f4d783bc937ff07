/** Checks one device against the CPU, and times it. This is a process of its own: see `probe.ts`. */
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { maximum, range } from '../../core/arrays.js';
import { errorMessage } from '../../core/errors.js';
import type { Device } from '../../engine/computation.js';
import { type DeviceName, openDevice } from '../../engine/device.js';
import { createClassifier } from '../../model/classifier.js';
import { configWith, operationsPerToken } from '../../model/config.js';
import { randomWeights } from '../../model/random-weights.js';
import { openSearcher } from '../../offload/cofacet-search.js';
import type { DeviceReport, Speeds } from './report.js';

export interface CheckRequest {
  name: DeviceName;
  threads: number;
  withSpeeds: boolean;
}

export type CheckResult = Pick<DeviceReport, 'adapter' | 'isHardware' | 'difference' | 'speeds'> | { error: string };

const CLASSES = ['first', 'second'];
const VOCABULARY = 256;
/** Work grows until one run of it takes this long. */
const TIMED_SECONDS = 0.1;
/** Libraries of Vulkan's drivers and of Direct3D's software renderer. */
const DRIVERS = [
  { library: /nvidia/i, adapter: 'NVIDIA', isHardware: true },
  { library: /vulkan_radeon|amdvlk/i, adapter: 'AMD', isHardware: true },
  { library: /vulkan_intel/i, adapter: 'Intel', isHardware: true },
  { library: /vulkan_(?!lvp)/i, adapter: 'Mesa', isHardware: true },
  { library: /vulkan_lvp/i, adapter: 'lavapipe, a software adapter', isHardware: false },
  { library: /swiftshader/i, adapter: 'SwiftShader, a software adapter', isHardware: false },
  { library: /d3d10warp/i, adapter: 'WARP, a software adapter', isHardware: false },
];

function textsOf(count: number, lengthOf: (text: number) => number): Int32Array[] {
  return range(count).map((text) =>
    Int32Array.from(range(lengthOf(text)), (place) => (text * (place + 1) + place) % VOCABULARY),
  );
}

async function outputsOn(device: Device): Promise<number[]> {
  const shape = { hidden_size: 64, num_attention_heads: 4, intermediate_size: 128, num_hidden_layers: 2 };
  const config = configWith({ ...shape, vocab_size: VOCABULARY, initializer_range: 0.1 });
  const classifier = await createClassifier(device, config, { constants: randomWeights(config, CLASSES, 0) });
  const { logits, head } = await classifier.run(textsOf(4, (text) => 20 + text)).finally(classifier.dispose);
  return [...logits.data, ...head.data];
}

/** Units a second. Each size runs twice, since the first run may compile shaders. */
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
  const config = configWith({ num_hidden_layers: 2, vocab_size: VOCABULARY });
  const classifier = await createClassifier(device, config, { constants: randomWeights(config, CLASSES, 0) });
  const texts = await rateOf(1, VOCABULARY, (count) => classifier.run(textsOf(count, () => length))).finally(
    classifier.dispose,
  );

  const size = 2048;
  const searcher = openSearcher(device, {
    rows: size,
    columns: size,
    data: new Float32Array(size * size).map((_, at) => at % 1009),
    combine: 'sum',
  });
  const heads = await rateOf(1, 256, (count) =>
    searcher.ofEdges(Int32Array.from(range(count)), size, new Float32Array(size * count)),
  ).finally(searcher.dispose);
  return { network: texts * length * operationsPerToken(config), search: heads * size * size };
}

/** ONNX Runtime does not name its adapter, but the drivers that stay loaded do. It prefers any hardware to software. */
async function adapterOf(name: DeviceName): Promise<Pick<DeviceReport, 'adapter' | 'isHardware'>> {
  if (name === 'cpu') return { adapter: cpus()[0]?.model.trim(), isHardware: false };
  if (name === 'cuda') return { adapter: 'NVIDIA', isHardware: true };
  if (name === 'tensorflow') {
    const isHardware = (await import('../../engine/tensorflow.js')).tensorflowHasGpu();
    return { adapter: isHardware ? 'NVIDIA' : 'its CPU kernels, as it finds no GPU', isHardware };
  }
  const loaded = (process.report.getReport() as { sharedObjects: string[] }).sharedObjects.map((path) =>
    basename(path),
  );
  const { adapter, isHardware = true } = DRIVERS.find(({ library }) => loaded.some((file) => library.test(file))) ?? {};
  return { adapter, isHardware };
}

async function check({ name, threads, withSpeeds }: CheckRequest): Promise<CheckResult> {
  const found = await outputsOn(await openDevice(name, threads));
  const expected = await outputsOn(await openDevice('cpu', threads));
  const difference = maximum(
    found.map((value, at) => (Number.isFinite(value) ? Math.abs(value - expected[at]) : Number.MAX_VALUE)),
  );
  const { adapter, isHardware } = await adapterOf(name);
  return {
    adapter,
    isHardware,
    difference,
    speeds: withSpeeds ? await speedsOf(await openDevice(name, threads, isHardware)) : undefined,
  };
}

const result = await check(JSON.parse(process.argv[2])).catch((error) => ({ error: errorMessage(error) }));
process.send?.(result, () => process.exit());
