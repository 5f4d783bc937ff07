/** `reduce` brings each layer of `states.h5` to fewer dimensions, in `reduced.h5`. */

import type * as z from 'zod';
import { reduceLayer } from '../../analysis/layer-worker.js';
import { parseOptions, settle } from '../../core/options.js';
import { chooseAccelerator, requireDevice, type Work } from '../../devices/choose.js';
import { writeHdf5, writeTensor } from '../../io/hdf5.js';
import type { Distortion } from '../../reduce/distortion.js';
import { statesToReduce } from '../../reduce/reduce.js';
import { REDUCERS } from '../../reduce/reducers.js';
import { type ReduceSettings, reduceSettings, reduceSettingsSchema } from '../../reduce/settings.js';
import { FILES, type RunFolder } from '../../store/run/folder.js';
import { readStates } from '../../store/run/states-file.js';
import { runLayerJob } from '../layer-job.js';
import { openOrImport } from './import-states.js';
import { type ReduceOptions, reduceSchema } from './options.js';

type Options = Omit<z.output<typeof reduceSchema>, 'run' | 'texts'>;

export interface ReduceResult extends ReduceSettings {
  run: string;
  /** The path of `reduced.h5`. */
  file: string;
  device: string;
  /** A layer that is one point has no distortion. */
  layers: { layer: string; distortion: Distortion | null }[];
}

/** Both threads hold the states in float64, with centred and transposed copies. */
const BYTES_PER_VALUE = 40;
/** One JavaScript thread does products at this rate, and takes this long for each value of a pass over a layer. */
const OPERATIONS_PER_SECOND = 3.75e9;
const SECONDS_PER_VALUE = 7.5e-9;

/** Each factor of a product is converted and sent to a GPU, on one thread. */
function reductionWork(settings: ReduceSettings, values: number, width: number): Work | undefined {
  const products = REDUCERS[settings.method].products?.(settings, width);
  if (!products) return undefined;
  const operations = 2 * values * products.columns;
  return {
    threadSeconds: operations / OPERATIONS_PER_SECOND,
    gpuSeconds: ({ network }) => operations / network + (products.count + 4) * values * SECONDS_PER_VALUE,
  };
}

export function reduceInto(run: RunFolder, settings: ReduceSettings, options: Options): Promise<void> {
  const { threads, onProgress } = options;
  const { layers, texts, width } = run.finished('extract').facts;
  return run.perform('reduce', settings, async (workspace) => {
    const work = reductionWork(settings, layers.length * texts * width, width);
    const device = REDUCERS[settings.method].usesArithmetic ? await chooseAccelerator(options, work) : undefined;
    const arithmetic = device && (await import('../../devices/arithmetic.js')).arithmeticOn(device);
    const read = await runLayerJob(
      {
        name: 'reduce',
        layers,
        threads,
        bytesPerLayer: BYTES_PER_VALUE * texts * width,
        device,
        async compute(layer, call) {
          const task = { states: statesToReduce(await readStates(run.file('states'), layer), settings), settings };
          return arithmetic ? reduceLayer(task, arithmetic) : call('reduceLayer', task);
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
      const earlier = run.remembered('reduce') ?? { seed };
      const settings = reduceSettings(options, width, earlier);
      run.ask({ reduce: settle(reduceSettingsSchema, options, earlier) });
      if (run.needs('reduce', settings, options.onProgress)) await reduceInto(run, settings, options);
      return reduceResult(run);
    },
  );
}
