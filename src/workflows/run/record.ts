/** `run.json`: which stages are finished, the settings that decide their results, and what they found. */
import { z } from 'zod';
import { UserError } from '../../core/errors.js';
import { POOLINGS } from '../../extract/pooling.js';
import { readJson } from '../../io/files.js';
import { METHODS } from '../../reduce/methods.js';

export const FORMAT = 1;

export const STAGES = ['extract', 'reduce', 'homology', 'report'] as const;
export type Stage = (typeof STAGES)[number];

/** These files are deleted when a stage is redone, so a path must not lead out of the run folder. */
const ownFile = z.string().regex(/^(figures\/)?\w[\w.-]*$/);

const finished = {
  /** Of Bettiscope. */
  version: z.string(),
  seconds: z.number(),
  /** Each file's size in bytes. */
  files: z.record(ownFile, z.number()),
};

const sample = z.union([z.int(), z.literal('all')]);
const distortion = z.object({ distanceRatio: z.number(), rescaledError: z.number(), neighboursKept: z.number() });

const stagesSchema = z.object({
  extract: z.object({
    ...finished,
    settings: z.object({
      modelRevision: z.string(),
      maxTokens: z.int(),
      pooling: z.enum(POOLINGS),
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
      texts: z.int(),
      truncated: z.int(),
      width: z.int(),
      layers: z.array(z.string()),
      classes: z.array(z.string()).nullable(),
    }),
  }),
  reduce: z.object({
    ...finished,
    settings: z.object({ method: z.enum(METHODS), dims: z.int(), iterations: z.int(), seed: z.int() }),
    facts: z.object({ distortion: z.record(z.string(), distortion.nullable()) }),
  }),
  homology: z.object({
    ...finished,
    settings: z.object({ sample: z.int(), maxDim: z.int(), seed: z.int() }),
    facts: z.object({ texts: z.int() }),
  }),
  report: z.object({ ...finished, settings: z.object({ scales: z.array(z.number()) }), facts: z.object({}) }),
});

const recordSchema = z.object({ format: z.literal(FORMAT), stages: stagesSchema.partial() });

export type StageRecords = z.infer<typeof stagesSchema>;
export type RunRecord = z.infer<typeof recordSchema>;
export type Settings<Name extends Stage> = StageRecords[Name]['settings'];
export type Facts<Name extends Stage> = StageRecords[Name]['facts'];

export async function readRecord(path: string): Promise<RunRecord> {
  const remedy = 'Choose another folder, or delete this one.';
  const { format } = await readJson(path, z.object({ format: z.int() }), remedy);
  if (format > FORMAT)
    throw new UserError(`${path} has format ${format}, newer than this version reads. Upgrade Bettiscope.`);
  return readJson(path, recordSchema, remedy);
}
