/** `extract` runs the model on the texts, and saves their states in `states.h5`. */

import type * as z from 'zod';
import { range, sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { layerNames } from '../../core/layers.js';
import { parseOptions } from '../../core/options.js';
import { note } from '../../core/progress.js';
import { allFinite, type FloatTensor } from '../../core/tensor.js';
import { counted } from '../../core/words.js';
import { hashOfTexts, unseenTexts } from '../../data/fingerprint.js';
import { noteSample, sampleRows } from '../../data/sample.js';
import { type LabelledText, readTextTable } from '../../data/texts.js';
import { chooseDevice, readingWork, requireDevice } from '../../devices/choose.js';
import type { Device } from '../../engine/computation.js';
import type { Pooling } from '../../extract/pooling.js';
import { sha256OfJson } from '../../io/files.js';
import { type PieceReader, runJob } from '../../jobs/pieces.js';
import { type DistinctText, planBatches } from '../../model/batch-plan.js';
import { type Checkpoint, openCheckpoint } from '../../model/checkpoint.js';
import { headWidth } from '../../model/config.js';
import { isDecoder } from '../../model/families.js';
import { tokenizeAll, tokenLimit } from '../../model/tokenize.js';
import type { WeightsFile } from '../../model/weights.js';
import type { Workspace } from '../../store/draft.js';
import { defaultFolder } from '../../store/records.js';
import { FILES, RunFolder } from '../../store/run/folder.js';
import type { PartialWork } from '../../store/run/partial-work.js';
import type { Facts, Settings } from '../../store/run/record.js';
import { MAX_TEXTS, type StatesContents, writeStates } from '../../store/run/states-file.js';
import { type ExtractOptions, extractSchema } from './options.js';

type Options = z.output<typeof extractSchema>;

export interface ExtractResult extends Facts<'extract'> {
  run: string;
  maxTokens: number | null;
  /** The path of `states.h5`. */
  file: string;
}

/** Another run's texts, to be taken in place of the input. */
export interface BorrowedTexts {
  run: string;
  input: string;
  columns: Record<string, string>;
  texts: LabelledText[];
}

/** All that is known of an extraction before any long work. */
export interface ExtractionPlan {
  options: Options;
  input: string;
  columns: Record<string, string>;
  textsRead: number;
  trained: Facts<'extract'>['trained'];
  texts: LabelledText[];
  checkpoint: Checkpoint;
  settings: Settings<'extract'> & { maxTokens: number; pooling: Pooling };
}

/** The texts to sample from. A fine-tuned model's own training texts would flatter it. */
function candidatesOf(
  all: LabelledText[],
  checkpoint: Checkpoint,
  options: Options,
): { texts: LabelledText[]; trained: Facts<'extract'>['trained'] } {
  const { name, seenTexts } = checkpoint;
  const unseen = unseenTexts(all, checkpoint);
  const trained = { texts: all.length - unseen.length, excluded: options.trained === 'exclude' };
  if (trained.excluded && unseen.length === 0) {
    throw new UserError(`${name} was trained on all these texts. Give others, or add --trained include.`);
  }
  if (trained.excluded ? seenTexts.size > 0 : trained.texts > 0) {
    const learnt = `${counted(trained.texts, 'text')} that it learnt from, or of the same groups`;
    note(
      options.onProgress,
      trained.excluded
        ? `Using only texts that ${name} was not trained on. That leaves out ${learnt}; --trained include keeps them.`
        : `The input of ${name} has ${learnt}; --trained exclude leaves them out.`,
    );
  }
  return { texts: trained.excluded ? unseen : all, trained };
}

function poolingOf({ name, config }: Checkpoint, asked: Pooling | undefined): Pooling {
  if (!isDecoder(config.model_type)) return asked ?? 'cls';
  if (asked === 'cls')
    throw new UserError(`${name} has no [CLS], and its first token sees no other. Use --pooling last or mean.`);
  return asked ?? 'last';
}

export async function planExtraction(options: Options, borrowed?: BorrowedTexts): Promise<ExtractionPlan> {
  const { onProgress } = options;
  await requireDevice(options);
  const { texts: all, columns } = borrowed ?? (await readTextTable(options.texts, options, onProgress));
  const checkpoint = await openCheckpoint(options.model, onProgress);
  const maxTokens = tokenLimit(checkpoint, options.maxTokens);
  const pooling = poolingOf(checkpoint, options.pooling);
  const { texts: candidates, trained } = candidatesOf(all, checkpoint, options);
  if (borrowed && candidates.length < all.length) {
    throw new UserError(
      `${checkpoint.name} learnt from some texts of ${borrowed.run}. Sweep it first and the other model --like it, or add --trained include.`,
    );
  }
  const texts = sampleRows(candidates, options.sample, options.seed).map((row) => candidates[row]);
  if (texts.length > MAX_TEXTS) throw new UserError(`A run holds at most ${counted(MAX_TEXTS, 'text')}. Use --sample.`);
  if (texts.length < candidates.length) noteSample(texts, candidates.length, onProgress);
  return {
    options,
    input: borrowed?.input ?? (typeof options.texts === 'string' ? options.texts : 'texts'),
    columns,
    textsRead: all.length,
    trained,
    texts,
    checkpoint,
    settings: {
      modelRevision: await checkpoint.revision(),
      maxTokens,
      pooling,
      inputHash: hashOfTexts(texts),
    },
  };
}

/** Runs the model on each batch that is not saved yet. */
async function computeBatches(
  { options, checkpoint, settings }: ExtractionPlan,
  device: Device,
  weights: WeightsFile,
  batches: DistinctText[][],
  workspace: Workspace,
): Promise<PieceReader<number>> {
  const { createExtractor } = await import('../../extract/extractor.js');
  const extractor = await createExtractor(device, checkpoint.config, weights, settings.pooling);
  try {
    return await runJob<number>(
      {
        name: 'extract',
        settings: [workspace.lineage, device.name, sha256OfJson(batches.map((batch) => batch.map(({ rows }) => rows)))],
        pieces: range(batches.length),
        unit: 'tokens',
        sizeOf: (batch) => sum(batches[batch].map(({ ids }) => ids.length)),
        concurrency: 1,
        compute: async (batch) => {
          const vectors = await extractor.run(batches[batch].map(({ ids }) => ids));
          const broken = Object.keys(vectors)
            .sort()
            .find((layer) => !allFinite(vectors[layer]));
          if (broken)
            throw new UserError(`${options.model} gives non-finite values at layer ${broken}. Use a sound checkpoint.`);
          return vectors;
        },
      },
      workspace,
      options.onProgress,
    );
  } finally {
    await extractor.dispose();
  }
}

async function* savedBatches(batches: DistinctText[][], read: PieceReader<number>): StatesContents['batches'] {
  for (const [index, batch] of batches.entries()) {
    yield { rows: batch.map(({ rows }) => rows), vectors: (await read(index)) as Record<string, FloatTensor> };
  }
}

export async function extractInto(run: RunFolder, plan: ExtractionPlan): Promise<void> {
  const { options, texts, checkpoint, settings } = plan;
  const { config } = checkpoint;
  const tokenized = tokenizeAll(texts, checkpoint, settings.maxTokens, options.onProgress);
  const truncated = tokenized.filter((text) => text.truncated).length;
  const weights = await checkpoint.openWeights();

  await run.perform('extract', settings, async (workspace) => {
    const device = await chooseDevice(options, readingWork(checkpoint, tokenized));
    const batches = planBatches(
      tokenized.map(({ ids }) => ids),
      device.batchTokens,
    );
    const read = await computeBatches(plan, device, weights, batches, workspace);
    const layers = layerNames(config.num_hidden_layers + 1, weights.hasPooler);
    const width = config.hidden_size;
    const { classes } = weights;
    const { model, sample, seed } = options;
    const { pooling } = settings;
    const contents = {
      texts,
      tokenized,
      layers,
      width,
      headWidth: headWidth(config),
      classes,
      pooling,
      batches: savedBatches(batches, read),
    };
    await writeStates(workspace.output(FILES.states), contents);
    const { input, columns, textsRead, trained } = plan;
    return {
      input,
      columns,
      model,
      device: device.name,
      sample,
      seed,
      textsRead,
      trained,
      texts: texts.length,
      truncated,
      width,
      layers,
      classes: classes ?? null,
    };
  });
}

export function extractResult(run: RunFolder): ExtractResult {
  const { facts, settings } = run.finished('extract');
  return { run: run.path, file: run.file('states'), ...facts, maxTokens: settings.maxTokens };
}

/** Saves every layer's state of each text in a run folder. */
export async function extract(given: ExtractOptions, part?: PartialWork): Promise<ExtractResult> {
  const options = parseOptions(extractSchema, given);
  const plan = await planExtraction(options);
  const path = options.out ?? defaultFolder('runs', plan.input, plan.settings);
  return RunFolder.open(path, { create: true, force: options.force, part }, async (run) => {
    if (run.needs('extract', plan.settings, options.onProgress)) await extractInto(run, plan);
    return extractResult(run);
  });
}
