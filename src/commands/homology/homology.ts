/** `homology RUN` computes `diagrams.h5` and the summary from `reduced.h5`. */

import type * as z from 'zod';
import { layerHomology } from '../../analysis/layer-worker.js';
import { askedHomologySchema } from '../../analysis/settings.js';
import { type SummaryRow, summariseLayer } from '../../analysis/summary.js';
import { range } from '../../core/arrays.js';
import { type Matrix, selectRows } from '../../core/matrix.js';
import { parseOptions, settle } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { counted } from '../../core/words.js';
import { sampleOfRun } from '../../data/sample.js';
import { requireDevice } from '../../devices/choose.js';
import { deviceForDistances, metricOn } from '../../devices/distances.js';
import { workerPoolFor } from '../../devices/thread-pool.js';
import { writeHdf5 } from '../../io/hdf5.js';
import type { PieceResult } from '../../jobs/pieces.js';
import { reduceSettings, reduceSettingsSchema } from '../../reduce/settings.js';
import { type LayerHomology, writeLayerHomology, writeRows } from '../../store/run/diagrams-file.js';
import { FILES, type RunFolder } from '../../store/run/folder.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { Remembered, Settings } from '../../store/run/record.js';
import { readLabelsAndGroups, readReduced } from '../../store/run/states-file.js';
import { readSummary, writeSummary } from '../../store/run/summary-file.js';
import { unitRows } from '../../topology/cloud/directions.js';
import { estimateCost, requireFit } from '../../topology/cost.js';
import { cyclesOfTable } from '../../topology/cycles.js';
import { type Complex, type Diagram, type Homology, renumbered, type Simplices } from '../../topology/diagram.js';
import { runLayerJob } from '../layer-job.js';
import { openOrImport } from '../reduce/import-states.js';
import { reduceInto } from '../reduce/reduce.js';
import { type HomologyOptions, homologySchema } from './options.js';

type Options = Omit<z.output<typeof homologySchema>, 'run' | 'texts'>;

export interface HomologyResult {
  run: string;
  /** The path of `diagrams.h5`. */
  file: string;
  /** How many texts the diagrams are of. */
  texts: number;
  device: string;
  summary: SummaryRow[];
}

type Asked = NonNullable<Remembered['homology']>;

export function noteChords({ metric, onProgress }: Options): void {
  if (metric === 'angular') note(onProgress, 'So that Rips and Alpha compare, both take the chords of the angles.');
}

/** Fills in what the options leave open from the earlier settings, or else from the defaults. */
export function askedHomology(options: Options, earlier: Partial<Asked> = {}): Asked {
  const metric = options.metric === 'angular' ? 'chord' : options.metric;
  return settle(askedHomologySchema, { ...options, metric }, earlier);
}

export function homologySettings(asked: Asked, texts: number): Settings<'homology'> {
  const sample = asked.sample === 'all' ? texts : Math.min(asked.sample, texts);
  requireFit({ points: sample, complex: 'alpha', maxDim: asked.maxDim }, 'Lower --sample.');
  return { ...asked, sample };
}

/** Unpacks one layer's piece, whose points are the run's texts at `rows`. */
function homologyIn(piece: PieceResult, { maxDim, simplices }: Settings<'homology'>, rows: number[]): LayerHomology {
  const dimensions = range(maxDim + 1);
  const of = (complex: Complex): Homology => {
    const integers = (name: string): Int32Array => piece[`${complex}/${name}`].data as Int32Array;
    const ends = (dimension: number): Simplices => ({
      birth: integers(`birth${dimension}`),
      death: integers(`death${dimension}`),
    });
    const homology = {
      diagrams: dimensions.map((dimension) => piece[`${complex}/h${dimension}`].data as Diagram),
      cutOff: dimensions.map(() => []),
      simplices: simplices ? dimensions.map(ends) : undefined,
      cycles: cyclesOfTable(integers('cycles')),
    };
    return renumbered(homology, rows);
  };
  return { scale: piece.scale.data[0], rips: of('rips'), alpha: of('alpha') };
}

export async function homologyInto(run: RunFolder, settings: Settings<'homology'>, options: Options): Promise<void> {
  const { threads, onProgress } = options;
  const { sample, maxDim, seed, metric, cycles, simplices } = settings;
  const { layers, texts } = run.finished('extract').facts;
  const { distortion } = run.finished('reduce').facts;
  const rows = sampleOfRun(await readLabelsAndGroups(run.file('states')), sample, seed);
  if (rows.length < texts)
    note(onProgress, `Using ${rows.length} of ${counted(texts, 'text')}. Change that with --sample.`);
  const pointsOf = async (layer: string): Promise<Matrix> => {
    const points = selectRows(await readReduced(run.file('reduced'), layer), rows);
    // A layer that is one point may lie at the origin, and stays one point.
    return metric === 'chord' && distortion[layer] ? unitRows(points) : points;
  };

  await run.perform('homology', settings, async (workspace) => {
    const workload = { points: rows.length, complex: 'alpha', maxDim } as const;
    const device = await deviceForDistances(options, await pointsOf(layers[0]));
    const read = await runLayerJob(
      {
        name: 'homology',
        layers,
        threads,
        bytesPerLayer: estimateCost(workload).bytes,
        device,
        async compute(layer, call) {
          const task = { points: await pointsOf(layer), settings: { maxDim, cycles, simplices } };
          if (!device) return call('layerHomology', task);
          const pool = workerPoolFor(workload, threads);
          try {
            return layerHomology(task, await metricOn(device, task.points, pool.run), pool);
          } finally {
            pool.close();
          }
        },
      },
      workspace,
      onProgress,
    );
    const summary: SummaryRow[] = [];
    await writeHdf5(workspace.output(FILES.diagrams), async (file) => {
      writeRows(file, rows);
      for (const layer of layers) {
        const homology = homologyIn(await read(layer), settings, rows);
        writeLayerHomology(file, layer, homology);
        const { scale, rips, alpha } = homology;
        summary.push(
          ...summariseLayer(layer, { scale, rips: rips.diagrams, alpha: alpha.diagrams }, distortion[layer]),
        );
      }
    });
    await writeSummary(workspace.output, summary);
    return { device: device?.name ?? 'cpu', texts: rows.length };
  });
}

export async function homologyResult(run: RunFolder): Promise<HomologyResult> {
  const { texts, device } = run.finished('homology').facts;
  return { run: run.path, file: run.file('diagrams'), texts, device, summary: await readSummary(run.path) };
}

/** Computes the Rips and Alpha diagrams of each reduced layer of a run. A file of states is first made a run. */
export async function homology(given: HomologyOptions, part?: PartialWork): Promise<HomologyResult> {
  const options = parseOptions(homologySchema, given);
  await requireDevice(options);
  return openOrImport(
    { ...options, part },
    [options.sample, options.maxDim, options.metric, options.cycles, options.simplices, options.seed],
    async (run) => {
      if (run.path !== options.run) {
        const earlier = run.remembered('reduce');
        const reduction = reduceSettings(options, run.finished('extract').facts.width, earlier);
        run.ask({ reduce: settle(reduceSettingsSchema, options, earlier) });
        if (!run.isCurrent('reduce', reduction)) await reduceInto(run, reduction, options);
        note(
          options.onProgress,
          `Reduced to ${counted(reduction.dims, 'dimension')} by ${reduction.method}. For another way, run reduce first.`,
        );
      }
      const { seed } = run.finished('reduce').settings;
      const asked = askedHomology(options, run.remembered('homology') ?? { seed });
      const settings = homologySettings(asked, run.finished('extract').facts.texts);
      noteChords(options);
      run.ask({ homology: asked });
      if (run.needs('homology', settings, options.onProgress)) await homologyInto(run, settings, options);
      return homologyResult(run);
    },
  );
}
