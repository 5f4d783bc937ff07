/** `states.h5` to `reduced.h5`. */

import type * as z from 'zod';
import { UserError } from '../core/errors.js';
import { writeHdf5, writeTensor } from '../io/hdf5.js';
import type { Distortion } from '../reduce/distortion.js';
import type { ReduceSettings } from '../reduce/methods.js';
import { statesToReduce } from '../reduce/reduce.js';
import { chooseAccelerator, requireDevice, type Work } from './devices/choose.js';
import { openOrImport } from './import-states.js';
import { runLayerJob } from './layer-job.js';
import { reduceLayer } from './layer-worker.js';
import { DEFAULTS, parseOptions, type ReduceOptions, reduceSchema } from './options.js';
import { FILES, type RunFolder } from './run/folder.js';
import { readStates } from './run/states-file.js';

type Options = Omit<z.output<typeof reduceSchema>, 'run' | 'texts'>;

export interface ReduceResult extends ReduceSettings {
  run: string;
  /** The path of `reduced.h5`. */
  file: string;
  device: string;
  /** A layer that is one point has no distortion. */
  layers: { layer: string; distortion: Distortion | null }[];
}

/** The states in float64, with centred and transposed copies, on both sides of the thread. */
const BYTES_PER_VALUE = 40;
/** Of JavaScript on one thread: for products, and for one pass over a layer. */
const OPERATIONS_PER_SECOND = 2.5e9;
const SECONDS_PER_VALUE = 5e-9;

/** Fills in what the options leave open from the run's earlier reduction, or else from the defaults. */
export function reduceSettings(options: Options, width: number, earlier?: ReduceSettings): ReduceSettings {
  const method = options.method ?? earlier?.method ?? DEFAULTS.method;
  if (options.iterations !== undefined && method !== 'subspace') {
    throw new UserError(`--iterations applies to --method subspace, not ${method}. Leave it out.`);
  }
  if (method !== 'none' && (options.dims ?? 0) > width) {
    throw new UserError(`The states have ${width} dimensions, fewer than --dims ${options.dims}. Lower --dims.`);
  }
  const standardize = options.standardize ?? earlier?.standardize ?? false;
  if (standardize && method === 'top-bottom-columns')
    throw new UserError('top-bottom-columns ranks coordinates by their means, which --standardize removes. Drop one.');
  const dims = options.dims ?? (earlier && earlier.method !== 'none' ? earlier : DEFAULTS).dims;
  const iterations = options.iterations ?? (earlier?.method === 'subspace' ? earlier : DEFAULTS).iterations;
  return {
    method,
    dims: method === 'none' ? width : Math.min(dims, width),
    iterations: method === 'subspace' ? iterations : 0,
    seed: options.seed ?? earlier?.seed ?? DEFAULTS.seed,
    standardize,
  };
}

/** Only products gain from a GPU. Each of their factors is converted and sent there, on one thread. */
function reductionWork({ method, dims, iterations }: ReduceSettings, values: number, width: number): Work | undefined {
  if (method !== 'subspace' && method !== 'pca') return undefined;
  const products = method === 'pca' ? 2 : 2 * iterations + 2;
  const operations = 2 * values * (method === 'pca' ? width + dims : products * dims);
  return {
    threadSeconds: operations / OPERATIONS_PER_SECOND,
    gpuSeconds: ({ network }) => operations / network + (products + 4) * values * SECONDS_PER_VALUE,
  };
}

export function reduceInto(run: RunFolder, settings: ReduceSettings, options: Options): Promise<void> {
  const { threads, onProgress } = options;
  const { layers, texts, width } = run.finished('extract').facts;
  return run.perform('reduce', settings, async (workspace) => {
    const onlyCopies = settings.method === 'none' || settings.method === 'top-bottom-columns';
    const device = onlyCopies
      ? undefined
      : await chooseAccelerator(options, reductionWork(settings, layers.length * texts * width, width));
    const heavy = device && (await import('../offload/arithmetic.js')).arithmeticOn(device);
    const read = await runLayerJob(
      {
        name: 'reduce',
        layers,
        threads,
        bytesPerLayer: BYTES_PER_VALUE * texts * width,
        device,
        async compute(layer, call) {
          const task = { states: statesToReduce(await readStates(run.file('states'), layer), settings), settings };
          return heavy ? reduceLayer(task, heavy) : call('reduceLayer', task);
        },
      },
      workspace,
      onProgress,
    );
    const distortion: Record<string, Distortion | null> = {};
    await writeHdf5(workspace.output(FILES.reduced), async (file) => {
      file.create_attribute('method', settings.method);
      for (const layer of layers) {
        const { points, distanceRatio, rescaledError, neighboursKept } = await read(layer);
        writeTensor(file, layer, points);
        distortion[layer] = distanceRatio
          ? {
              distanceRatio: distanceRatio.data[0],
              rescaledError: rescaledError.data[0],
              neighboursKept: neighboursKept.data[0],
            }
          : null;
      }
    });
    await writeHdf5(workspace.output(FILES.bases), async (file) => {
      for (const layer of layers) {
        const { basis } = await read(layer);
        if (basis) writeTensor(file, layer, basis);
      }
    });
    return { device: device?.name ?? 'cpu', distortion };
  });
}

export function reduceResult(run: RunFolder): ReduceResult {
  const { settings, facts } = run.finished('reduce');
  const layers = run.finished('extract').facts.layers.map((layer) => ({ layer, distortion: facts.distortion[layer] }));
  return { run: run.path, file: run.file('reduced'), device: facts.device, ...settings, layers };
}

/** Reduces each layer of a run, or of a file of states, to fewer dimensions, and measures the distortion. */
export async function reduce(given: ReduceOptions): Promise<ReduceResult> {
  const options = parseOptions(reduceSchema, given);
  await requireDevice(options);
  return openOrImport(
    options,
    [options.method, options.dims, options.iterations, options.standardize, options.seed],
    async (run) => {
      const { width, seed } = run.finished('extract').facts;
      const earlier = run.record.stages.reduce?.settings;
      const settings = reduceSettings({ ...options, seed: options.seed ?? earlier?.seed ?? seed }, width, earlier);
      if (run.needs('reduce', settings, options.onProgress)) await reduceInto(run, settings, options);
      return reduceResult(run);
    },
  );
}
