/** `extract` runs the model on the texts, and saves their states in `states.h5`. */

import { range, sum } from '../../core/arrays.js';
import type { Site } from '../../core/layers.js';
import { parseOptions } from '../../core/options.js';
import { note } from '../../core/progress.js';
import type { FloatTensor } from '../../core/tensor.js';
import { counted } from '../../core/words.js';
import { withRoles } from '../../data/other-columns.js';
import { labelColumnsIn, lensScores, taskScore, truthOf } from '../../data/task.js';
import { chooseDevice, readingWork } from '../../devices/choose.js';
import type { Device } from '../../engine/computation.js';
import type { Extractor } from '../../extract/extractor.js';
import { sha256OfJson } from '../../io/files.js';
import { type PieceReader, runJob } from '../../jobs/pieces.js';
import { type DistinctText, planBatches } from '../../model/batch-plan.js';
import type { WeightsFile } from '../../model/files/weights.js';
import { layersAt } from '../../model/parts.js';
import { classifierWidth } from '../../model/spec.js';
import type { Workspace } from '../../store/draft.js';
import { defaultFolder } from '../../store/records.js';
import { FILES, RunFolder } from '../../store/run/folder.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { Facts } from '../../store/run/record.js';
import { readLens, readLogits, readShares, type StatesContents, writeStates } from '../../store/run/states-file.js';
import { type ExtractOptions, extractSchema } from './options.js';
import { type ExtractionPlan, planExtraction } from './plan.js';
import { requireFiniteStates, tokensToPool } from './reading.js';
import { findReuse, runsBeside } from './reuse.js';

export interface ExtractResult extends Facts<'extract'> {
  run: string;
  maxTokens: number | null;
  /** The seed of the weights, if they were random. */
  randomWeights?: number;
  /** This is absent for the residual stream. */
  site?: Site;
  /** The path of `states.h5`. */
  file: string;
}

/** Runs the model on each batch that is not saved yet. */
async function computeBatches(
  { options, checkpoint, settings }: ExtractionPlan,
  device: Device,
  weights: WeightsFile,
  batches: DistinctText[][],
  workspace: Workspace,
): Promise<PieceReader<number>> {
  // The model is loaded only if there is a batch left for it.
  let extractor: Extractor | undefined;
  try {
    return await runJob<number>(
      {
        name: 'extract',
        settings: [workspace.lineage, device.name, sha256OfJson(batches.map((batch) => batch.map(({ rows }) => rows)))],
        pieces: range(batches.length),
        unit: 'tokens',
        sizeOf: (batch) => sum(batches[batch].map(({ ids }) => ids.length)),
        async announce() {
          const { createExtractor } = await import('../../extract/extractor.js');
          extractor = await createExtractor(device, checkpoint.spec, weights, settings.pooling, settings.site);
        },
        compute: async (batch) => {
          const vectors = await (extractor as Extractor).run(batches[batch]);
          requireFiniteStates(vectors, checkpoint);
          return vectors;
        },
      },
      workspace,
      options.onProgress,
    );
  } finally {
    await extractor?.dispose();
  }
}

async function* savedBatches(
  batches: DistinctText[][],
  read: PieceReader<number>,
  reused?: StatesContents['batches'],
): StatesContents['batches'] {
  for (const [index, batch] of batches.entries()) {
    yield { rows: batch.map(({ rows }) => rows), vectors: (await read(index)) as Record<string, FloatTensor> };
  }
  if (reused) yield* reused;
}

async function taskOf(plan: ExtractionPlan, answers: string[], file: string): Promise<Facts<'extract'>['task']> {
  const { texts, columns: roles } = plan;
  const columns = withRoles(plan.others, texts, roles);
  const truth = truthOf(columns, labelColumnsIn(columns, roles.label), answers, texts);
  const task = { texts, columns, answers, truth };
  const score = taskScore(task, await readLogits(file), await readShares(file));
  return { ...score, lens: lensScores(task, await readLens(file)) };
}

export async function extractInto(run: RunFolder, plan: ExtractionPlan): Promise<void> {
  const { options, texts, checkpoint, settings } = plan;
  const { spec } = checkpoint;
  const tokenized = tokensToPool(checkpoint, texts, settings, plan.placeOf, options.onProgress);
  const truncated = tokenized.filter((text) => text.truncated).length;
  const weights = await checkpoint.openWeights();

  await run.perform('extract', settings, async (workspace) => {
    // Whoever forces the very same work again wants it computed afresh.
    const others = [...(plan.lender ? [plan.lender] : []), ...(options.out ? [] : await runsBeside(run.path))];
    const donors = run.isCurrent('extract', settings) ? [] : [run, ...others];
    const reuse = await findReuse(donors, settings, tokenized);
    const rows = range(texts.length).filter((row) => !reuse?.rows.has(row));
    if (reuse)
      note(
        options.onProgress,
        `Reusing the states of ${counted(reuse.rows.size, 'text')}, and extracting ${rows.length}.`,
      );
    const fresh = rows.map((row) => tokenized[row]);
    const device = await chooseDevice(options, readingWork(checkpoint, fresh));
    const batches = planBatches(fresh, device.batchTokens).map((batch) =>
      batch.map((text) => ({ ...text, rows: text.rows.map((position) => rows[position]) })),
    );
    const read = await computeBatches(plan, device, weights, batches, workspace);
    const layers = layersAt(settings.site, spec, weights);
    const width = spec.width;
    const { classes } = weights;
    const { model, sample, seed } = options;
    const { pooling } = settings;
    const contents = {
      texts,
      others: plan.others,
      tokenized,
      layers,
      width,
      headWidth: classifierWidth(spec),
      classes,
      pooling,
      site: settings.site,
      lensLayers: settings.answers && spec.blocks + 1,
      batches: savedBatches(batches, read, reuse?.batches),
    };
    await writeStates(workspace.output(FILES.states), contents);
    const { input, columns, textsRead, trained } = plan;
    return {
      input,
      columns,
      otherColumns: [...plan.others.keys()],
      model,
      device: [...new Set([...(reuse?.devices ?? []), ...(rows.length > 0 ? [device.name] : [])])].join(' and '),
      sample,
      seed,
      textsRead,
      trained,
      texts: texts.length,
      truncated,
      width,
      layers,
      classes: classes ?? null,
      task: settings.answers && (await taskOf(plan, settings.answers, workspace.output(FILES.states))),
    };
  });
}

export function extractResult(run: RunFolder): ExtractResult {
  const { facts, settings } = run.finished('extract');
  return {
    run: run.path,
    file: run.file('states'),
    ...facts,
    maxTokens: settings.maxTokens,
    randomWeights: settings.randomWeights,
    site: settings.site,
  };
}

/** Saves every layer's state of each text in a run folder. */
export async function extract(given: ExtractOptions, part?: PartialWork): Promise<ExtractResult> {
  const options = parseOptions(extractSchema, given);
  const plan = await planExtraction(options);
  const path = options.out ?? defaultFolder('runs', plan.input, plan.settings);
  return RunFolder.open(path, { create: true, force: options.force, part, inputs: options }, async (run) => {
    if (run.needs('extract', plan.settings, options.onProgress)) await extractInto(run, plan);
    return extractResult(run);
  });
}
