/** `run.json`: which stages are finished, the settings that decide their results, and what they found. */

import * as z from 'zod';
import {
  analysisSettingsSchema,
  askedHomologySchema,
  homologySettingsSchema,
  reportSettingsSchema,
} from '../../analysis/settings.js';
import { SITES } from '../../core/layers.js';
import type { LensLayer, TaskScore } from '../../data/task.js';
import { ESTIMATOR_CHOICES } from '../../explain/budget.js';
import { PLAYER_KINDS } from '../../explain/explanation.js';
import { POOLINGS } from '../../extract/pooling.js';
import { DIRECTIONS, EDITED_TOKENS } from '../../intervene/results.js';
import { reduceSettingsSchema } from '../../reduce/settings.js';
import { readVersioned, recordedFiles } from '../records.js';

export const FORMAT = 1;

export const STAGES = ['extract', 'reduce', 'homology', 'analyze', 'report'] as const;
export type Stage = (typeof STAGES)[number];

const finished = {
  /** Bettiscope's version. */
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
      /** This is absent if the run keeps no other columns. */
      columnsHash: z.string().optional(),
      /** The seed of the weights, if they were random. */
      randomWeights: z.int().optional(),
      /** This is absent for the residual stream. */
      site: z.enum(SITES).optional(),
      answers: z.array(z.string()).optional(),
    }),
    facts: z.object({
      input: z.string(),
      columns: z.record(z.string(), z.string()),
      /** The names of the input's other columns, which 0.1.0 did not keep. */
      otherColumns: z.array(z.string()).optional(),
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
      /** For imported states, the name of the array that each layer came from. */
      arrays: z.record(z.string(), z.string()).optional(),
      classes: z.array(z.string()).nullable(),
      /** With answers, how well the model does their task. */
      task: z.custom<TaskScore & { lens: LensLayer[] }>().optional(),
    }),
  }),
  reduce: z.object({
    ...finished,
    settings: reduceSettingsSchema,
    facts: z.object({ device: z.string(), distortion: z.record(z.string(), distortion.nullable()) }),
  }),
  homology: z.object({
    ...finished,
    settings: homologySettingsSchema,
    facts: z.object({ device: z.string(), texts: z.int() }),
  }),
  analyze: z.object({
    ...finished,
    settings: analysisSettingsSchema,
    facts: z.object({ texts: z.int() }),
  }),
  report: z.object({
    ...finished,
    settings: reportSettingsSchema,
    /** The page shows the interventions with these hashes. */
    facts: z.object({ interventions: z.array(z.string()).optional() }),
  }),
});

/** What the stages after extraction were last asked for. A number of dimensions or texts is kept as it was before any cap. */
const rememberedSchema = z
  .object({
    reduce: reduceSettingsSchema,
    homology: askedHomologySchema,
    analyze: analysisSettingsSchema,
    report: reportSettingsSchema,
  })
  .partial();

/** What a page of explanations leaves out: all past so many characters of a text, and the ids. */
const withheldSchema = z.object({ excerpt: z.int().optional(), ids: z.literal(true).optional() });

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
    interactions: z.literal(true).optional(),
    /** 0.1.0 moved [CLS] alone. This is set where moving all tokens is another thing. */
    movesAllTokens: z.literal(true).optional(),
    answers: z.array(z.string()).optional(),
  }),
  facts: z.object({
    input: z.string(),
    model: z.string(),
    device: z.string(),
    classes: z.array(z.string()),
    backgroundIds: z.array(z.string()).nullable(),
    /** This says if the model was not shown to beat chance. */
    doubt: z.string().optional(),
    /** A decoder's absent words are left out, where an encoder's are masked. */
    leavesOut: z.literal(true).optional(),
    withheld: withheldSchema.default(() => ({})),
  }),
});

const interventionSchema = z.object({
  ...finished,
  settings: z.object({
    /** One of these two is set. */
    labelColumn: z.string().optional(),
    cycleColumn: z.string().optional(),
    itemColumn: z.string().optional(),
    within: z.string().optional(),
    /** This is set where the column runs through many periods. */
    period: z.number().optional(),
    orders: z.int().optional(),
    answers: z.array(z.string()).optional(),
    tokens: z.enum(EDITED_TOKENS).default('all'),
    direction: z.enum(DIRECTIONS),
    sample,
    seed: z.int(),
    /** The names of the column's classes, as JSON. They depend on how its numbers are taken. */
    classes: z.string(),
  }),
  facts: z.object({ device: z.string(), hash: z.string() }),
});

const recordSchema = z.object({
  format: z.literal(FORMAT),
  stages: stagesSchema.partial(),
  remembered: rememberedSchema.optional(),
  /** A view is one kind of explanation, such as by word. */
  views: z.record(z.string(), viewSchema).default(() => ({})),
  interventions: z.record(z.string(), interventionSchema).default(() => ({})),
});

export type Remembered = z.infer<typeof rememberedSchema>;
export type Withheld = z.infer<typeof withheldSchema>;
export type ViewRecord = z.infer<typeof viewSchema>;
export type ViewSettings = ViewRecord['settings'];
export type InterventionSettings = z.infer<typeof interventionSchema>['settings'];
export type Finished = Pick<ViewRecord, keyof typeof finished>;
export type StageRecords = z.infer<typeof stagesSchema>;
export type RunRecord = z.infer<typeof recordSchema>;
export type Settings<Name extends Stage> = StageRecords[Name]['settings'];
export type LaterSettings = { [Name in keyof Remembered]-?: Settings<Name> };
export type Facts<Name extends Stage> = StageRecords[Name]['facts'];

/** 0.1.0 drew its maps with the seed of the analysis, and did not record it. */
function withSeedOfMaps(saved: Partial<RunRecord>): Partial<RunRecord> {
  const { analyze, report } = saved.stages ?? {};
  if (report?.settings) report.settings.seed ??= analyze?.settings?.seed ?? 0;
  return saved;
}

export function readRecord(path: string): Promise<RunRecord> {
  return readVersioned(path, FORMAT, z.preprocess(withSeedOfMaps, recordSchema));
}
