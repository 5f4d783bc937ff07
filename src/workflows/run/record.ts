/** `run.json`: which stages are finished, the settings that decide their results, and what they found. */
import * as z from 'zod';
import { PLAYER_KINDS } from '../../core/explanation.js';
import { ESTIMATOR_CHOICES } from '../../explain/budget.js';
import { POOLINGS } from '../../extract/pooling.js';
import { METHODS } from '../../reduce/methods.js';
import { readVersioned, recordedFiles } from '../../store/records.js';

export const FORMAT = 1;

export const STAGES = ['extract', 'reduce', 'homology', 'analyze', 'report'] as const;
export type Stage = (typeof STAGES)[number];

const finished = {
  /** Of Bettiscope. */
  version: z.string(),
  seconds: z.number(),
  files: recordedFiles,
};

const sample = z.union([z.int(), z.literal('all')]);
const distortion = z.object({ distanceRatio: z.number(), rescaledError: z.number(), neighboursKept: z.number() });

const stagesSchema = z.object({
  extract: z.object({
    ...finished,
    settings: z.object({
      modelRevision: z.string(),
      /** Both are unknown for states that were extracted elsewhere. */
      maxTokens: z.int().nullable(),
      pooling: z.enum(POOLINGS).nullable(),
      inputHash: z.string(),
    }),
    facts: z.object({
      input: z.string(),
      columns: z.record(z.string(), z.string()),
      model: z.string(),
      device: z.string(),
      sample,
      seed: z.int(),
      textsRead: z.int(),
      /** Texts that the model had learnt from, or of their groups: how many the input has, and whether they were left out. */
      trained: z.object({ texts: z.int(), excluded: z.boolean() }),
      texts: z.int(),
      truncated: z.int(),
      width: z.int(),
      layers: z.array(z.string()),
      classes: z.array(z.string()).nullable(),
    }),
  }),
  reduce: z.object({
    ...finished,
    settings: z.object({
      method: z.enum(METHODS),
      dims: z.int(),
      iterations: z.int(),
      seed: z.int(),
      standardize: z.boolean(),
    }),
    facts: z.object({ device: z.string(), distortion: z.record(z.string(), distortion.nullable()) }),
  }),
  homology: z.object({
    ...finished,
    settings: z.object({
      sample: z.int(),
      maxDim: z.int(),
      seed: z.int(),
      metric: z.enum(['euclidean', 'chord']),
      cycles: z.int(),
      simplices: z.boolean(),
    }),
    facts: z.object({ device: z.string(), texts: z.int() }),
  }),
  analyze: z.object({
    ...finished,
    settings: z.object({
      tested: z.int(),
      draws: z.int(),
      alphaDraws: z.int(),
      permutations: z.int(),
      alphaClasses: z.boolean(),
      seed: z.int(),
    }),
    facts: z.object({ texts: z.int() }),
  }),
  report: z.object({
    ...finished,
    settings: z.object({ scales: z.array(z.number()), tsne: z.boolean(), excerpt: z.int(), seed: z.int().optional() }),
    facts: z.object({}),
  }),
});

const viewSchema = z.object({
  ...finished,
  settings: z.object({
    modelRevision: z.string(),
    by: z.enum(PLAYER_KINDS),
    layer: z.string().nullable(),
    maxTokens: z.int().nullable(),
    seed: z.int(),
    inputHash: z.string(),
    background: z.int().nullable(),
    target: z.string().nullable(),
    evaluations: z.int().nullable(),
    estimator: z.enum(ESTIMATOR_CHOICES),
    tolerance: z.number().nullable(),
  }),
  facts: z.object({
    input: z.string(),
    model: z.string(),
    device: z.string(),
    classes: z.array(z.string()),
    backgroundIds: z.array(z.string()).nullable(),
  }),
});

const recordSchema = z.object({
  format: z.literal(FORMAT),
  stages: stagesSchema.partial(),
  /** Of explanations. */
  views: z.record(z.string(), viewSchema).default(() => ({})),
});

export type ViewRecord = z.infer<typeof viewSchema>;
export type ViewSettings = ViewRecord['settings'];
export type Finished = Pick<ViewRecord, keyof typeof finished>;
export type StageRecords = z.infer<typeof stagesSchema>;
export type RunRecord = z.infer<typeof recordSchema>;
export type Settings<Name extends Stage> = StageRecords[Name]['settings'];
export type Facts<Name extends Stage> = StageRecords[Name]['facts'];

export async function readRecord(path: string): Promise<RunRecord> {
  const record = await readVersioned(path, FORMAT, recordSchema);
  const { analyze, report } = record.stages;
  // 0.1.0 drew its maps with the seed of the analysis, and did not record it.
  if (report) report.settings.seed ??= analyze?.settings.seed;
  return record;
}
