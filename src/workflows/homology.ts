/** `reduced.h5` to `diagrams.h5` and the summary. */
import { join } from 'node:path';
import type { z } from 'zod';
import { range } from '../core/arrays.js';
import { selectRows } from '../core/matrix.js';
import { note } from '../core/progress.js';
import { counted } from '../core/words.js';
import { sampleRows } from '../data/sample.js';
import { writeHdf5 } from '../io/hdf5.js';
import type { PieceResult } from '../jobs/pieces.js';
import type { Complex, Diagram, LayerDiagrams } from '../topology/diagram.js';
import { requirePointCount } from '../topology/persistence.js';
import { runLayerJob } from './layer-job.js';
import { DEFAULTS, type HomologyOptions, homologySchema, parseOptions } from './options.js';
import { writeLayerDiagrams, writeRows } from './run/diagrams-file.js';
import { FILES, RunFolder } from './run/folder.js';
import type { Settings } from './run/record.js';
import { readLabelsAndGroups, readReduced } from './run/states-file.js';
import { readSummary, type SummaryRow, summariseLayer, writeSummary } from './run/summary.js';

type Options = Omit<z.output<typeof homologySchema>, 'run'>;

export interface HomologyResult {
  run: string;
  /** The path of `diagrams.h5`. */
  file: string;
  /** How many texts the diagrams are of. */
  texts: number;
  summary: SummaryRow[];
}

/** Distances, ranks, the sort's scratch space and Alpha's bars, for each ordered pair of points. */
const BYTES_PER_PAIR = 50;

/** Fills in what the options leave open from `base`. */
export function homologySettings(
  options: Options,
  texts: number,
  base: Settings<'homology'> = DEFAULTS,
): Settings<'homology'> {
  const sample = options.sample === 'all' ? texts : Math.min(options.sample ?? base.sample, texts);
  requirePointCount(sample, 'alpha', 'Lower --sample.');
  return { sample, maxDim: options.maxDim ?? base.maxDim, seed: options.seed ?? base.seed };
}

function diagramsIn(piece: PieceResult, maxDim: number): LayerDiagrams {
  const of = (complex: Complex): Diagram[] =>
    range(maxDim + 1).map((dimension) => piece[`${complex}/h${dimension}`].data as Diagram);
  return { scale: piece.scale.data[0], rips: of('rips'), alpha: of('alpha') };
}

export async function homologyInto(
  run: RunFolder,
  settings: Settings<'homology'>,
  { threads, onProgress }: Options,
): Promise<void> {
  const { layers, texts } = run.finished('extract').facts;
  const { distortion } = run.finished('reduce').facts;
  const { maxDim } = settings;
  const rows = sampleRows(await readLabelsAndGroups(run.file('states')), settings.sample, settings.seed);
  if (rows.length < texts)
    note(onProgress, `Sampled ${rows.length} of the run's ${counted(texts, 'text')}. Change that with --sample.`);

  await run.perform('homology', settings, async (workspace) => {
    const read = await runLayerJob(
      {
        name: 'homology',
        layers,
        threads,
        bytesPerLayer: BYTES_PER_PAIR * rows.length ** 2,
        compute: async (layer, call) =>
          call('layerHomology', { points: selectRows(await readReduced(run.file('reduced'), layer), rows), maxDim }),
      },
      workspace,
      onProgress,
    );
    const summary: SummaryRow[] = [];
    await writeHdf5(join(workspace.output, FILES.diagrams), async (file) => {
      writeRows(file, rows);
      for (const layer of layers) {
        const diagrams = diagramsIn(await read(layer), maxDim);
        writeLayerDiagrams(file, layer, diagrams);
        summary.push(...summariseLayer(layer, diagrams, distortion[layer]));
      }
    });
    await writeSummary(workspace.output, summary);
    return { texts: rows.length };
  });
}

export async function homologyResult(run: RunFolder): Promise<HomologyResult> {
  const { texts } = run.finished('homology').facts;
  return { run: run.path, file: run.file('diagrams'), texts, summary: await readSummary(run.path) };
}

/** Computes the Rips and Alpha diagrams of each reduced layer of a run. */
export async function homology(given: HomologyOptions): Promise<HomologyResult> {
  const options = parseOptions(homologySchema, given);
  return RunFolder.open(options.run, { create: false, force: options.force }, async (run) => {
    const { seed } = run.finished('reduce').settings;
    const base = run.record.stages.homology?.settings ?? { ...DEFAULTS, seed };
    const settings = homologySettings(options, run.finished('extract').facts.texts, base);
    if (run.needs('homology', settings, options.onProgress)) await homologyInto(run, settings, options);
    return homologyResult(run);
  });
}
