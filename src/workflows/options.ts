/** The options of each workflow. The command line and the library are checked by the same schemas. */
import { availableParallelism } from 'node:os';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { ignoreProgress, type ProgressListener } from '../core/progress.js';
import { flagOf, quoted } from '../core/words.js';
import type { TextSource } from '../data/texts.js';
import { DEVICE_CHOICES, type DeviceChoice } from '../engine/device-names.js';
import { POOLINGS } from '../extract/pooling.js';
import { METHODS } from '../reduce/methods.js';
import { FEWEST_DRAWS } from '../stats/significance.js';
import { DISTANCE_KINDS } from '../topology/diagram.js';

export const DEFAULTS = {
  model: 'google-bert/bert-base-uncased',
  sample: 300,
  pooling: 'cls',
  method: 'subspace',
  dims: 50,
  iterations: 2,
  maxDim: 1,
  cycles: 5,
  encoder: 'Xenova/all-MiniLM-L6-v2',
  bags: 15,
  pairs: 10,
  port: 8000,
  queue: 16,
  tasks: 4,
  tested: 300,
  draws: 99,
  alphaDraws: 19,
  permutations: 99,
  excerpt: 2000,
  resolution: 20,
  levels: 5,
  seed: 0,
  explained: 20,
  background: 8,
  partShare: 0.15,
  checkpointSeconds: 120,
  scales: [0.3, 0.4, 0.5, 0.6, 0.8, 1],
} as const;

// Each schema's error text completes the sentence "--flag must be ...".
export function whole(least: number, most?: number): z.ZodInt {
  const error = most === undefined ? `a whole number of at least ${least}` : `a whole number from ${least} to ${most}`;
  return z
    .int({ error })
    .min(least, { error })
    .max(most ?? Number.MAX_SAFE_INTEGER, { error });
}

export function number(error: string, isAllowed: (value: number) => boolean): z.ZodNumber {
  return z.number({ error }).refine(isAllowed, { error });
}

export const positive = number('a number above 0', (value) => value > 0);
export const notNegative = number('a number of at least 0', (value) => value >= 0);

export function oneOf<const Choices extends readonly string[]>(
  choices: Choices,
): z.ZodEnum<{ [Choice in Choices[number]]: Choice }> {
  return z.enum(choices, { error: `one of ${choices.join(', ')}` });
}

export const name = z.string({ error: 'a name or path' }).min(1, { error: 'a name or path' });
export const toggle = z.boolean({ error: 'true or false' });
const SAMPLE = { error: 'a whole number of at least 1, or "all"' };
export const sample = z.union([z.int(SAMPLE).min(1, SAMPLE), z.literal('all')], SAMPLE);
const NUMBERS = { error: 'from 1 to 20 numbers, none negative, such as 0.5,1' };
export const numbers = z.array(z.number(NUMBERS).nonnegative(NUMBERS), NUMBERS).min(1, NUMBERS).max(20, NUMBERS);
export const cycles = whole(0, 100);
export const texts = z.custom<TextSource>(
  (value) => (typeof value === 'string' && value !== '') || Array.isArray(value),
  {
    error: 'a path or a list of texts',
  },
);

export const common = {
  device: oneOf(DEVICE_CHOICES).default('auto'),
  threads: whole(1, 1024).default(() => availableParallelism()),
  seed: whole(0).optional(),
  onProgress: z
    .custom<ProgressListener>((value) => typeof value === 'function', { error: 'a function' })
    .default(() => ignoreProgress),
};
export const writing = { ...common, force: toggle.default(false) };
/** For work that no other device can do. */
export const writingOnCpu = {
  ...writing,
  // The wider type lets a sweep, which may be on any device, pass its options on.
  device: oneOf(['auto', 'cpu'])
    .default('auto')
    .transform((device): DeviceChoice => device),
};
const NAMES = { error: 'a list of columns, such as human_text,machine_text or human=original,ai=sampled' };
export const columns = {
  textColumn: name.optional(),
  labelColumn: name.optional(),
  idColumn: name.optional(),
  groupColumn: name.optional(),
  classColumns: z
    .array(z.string(NAMES).regex(/^\s*[^\s=]/, NAMES), NAMES)
    .min(1, NAMES)
    .optional(),
  sheet: name.optional(),
  encoding: name.optional(),
  header: toggle.optional(),
  quotes: toggle.optional(),
};
export const reading = { ...columns, maxTokens: whole(3).optional() };
/** For a file of states in place of a run. */
export const importing = {
  ...columns,
  texts: texts.optional(),
  out: name.optional(),
  layerAxis: z.literal([0, 1], { error: '0 or 1' }).optional(),
};
const extracting = {
  ...reading,
  model: name.default(DEFAULTS.model),
  out: name.optional(),
  pooling: oneOf(POOLINGS).optional(),
};
const trained = oneOf(['include', 'exclude']);
const reducing = {
  method: oneOf(METHODS).optional(),
  dims: whole(1).optional(),
  iterations: whole(0, 100).optional(),
  standardize: toggle.optional(),
};
const comparing = {
  maxDim: z.literal([0, 1, 2], { error: '0, 1 or 2' }).optional(),
  metric: oneOf(DISTANCE_KINDS).optional(),
  cycles: cycles.optional(),
  simplices: toggle.optional(),
};
const draws = number(
  `0, or a whole number from ${FEWEST_DRAWS} to 9999`,
  (value) => value === 0 || (Number.isInteger(value) && value >= FEWEST_DRAWS && value <= 9999),
).optional();
const testing = {
  tested: whole(2, 2000).optional(),
  draws,
  alphaDraws: draws,
  permutations: draws,
  alphaClasses: toggle.optional(),
};
const drawing = { scales: numbers.optional(), tsne: toggle.optional(), excerpt: whole(0).optional() };

export const extractSchema = z.strictObject({
  ...writing,
  ...extracting,
  texts,
  sample: sample.default('all'),
  trained: trained.default('include'),
});
export const reduceSchema = z.strictObject({ ...writing, ...importing, ...reducing, run: name });
export const homologySchema = z.strictObject({
  ...writing,
  ...importing,
  run: name,
  sample: sample.optional(),
  ...comparing,
});
export const analyzeSchema = z.strictObject({ ...writingOnCpu, ...testing, run: name });
export const reportSchema = z.strictObject({ ...writingOnCpu, ...drawing, run: name });
const RUNS = { error: 'from 2 to 8 run folders' };
export const compareSchema = z.strictObject({
  ...writingOnCpu,
  runs: z.array(name, RUNS).min(2, RUNS).max(8, RUNS),
  out: name.optional(),
});
export const sweepSchema = z.strictObject({
  ...writing,
  ...extracting,
  ...reducing,
  texts: texts.optional(),
  sample: sample.default(DEFAULTS.sample),
  trained: trained.default('exclude'),
  ...comparing,
  ...testing,
  ...drawing,
  like: name.optional(),
});

export type ExtractOptions = z.input<typeof extractSchema>;
export type ReduceOptions = z.input<typeof reduceSchema>;
export type HomologyOptions = z.input<typeof homologySchema>;
export type AnalyzeOptions = z.input<typeof analyzeSchema>;
export type CompareOptions = z.input<typeof compareSchema>;
export type ReportOptions = z.input<typeof reportSchema>;
export type SweepOptions = z.input<typeof sweepSchema>;

/** An option that would change nothing is more likely a mistake than meant. `reason` follows its flag. */
export function refuseIdle(given: object, names: readonly string[], reason: string): void {
  const [idle, value] =
    Object.entries(given).find(([name, value]) => names.includes(name) && value !== undefined) ?? [];
  if (idle) throw new UserError(`${flagOf(value === false ? `no-${idle}` : idle)} ${reason}.`);
}

export function parseOptions<Schema extends z.ZodObject>(schema: Schema, options: z.input<Schema>): z.output<Schema> {
  const parsed = schema.safeParse(options ?? {});
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue.code === 'unrecognized_keys') {
    const [key] = issue.keys;
    const flag = flagOf((options as Record<string, unknown>)[key] === false ? `no-${key}` : key);
    throw new UserError(`${flag} does not apply here. Leave it out.`);
  }
  if (issue.path.length === 0) throw new UserError("The options must be an object, such as { texts: 'texts.csv' }.");
  const option = String(issue.path[0]);
  const given = (options as Record<string, unknown> | undefined)?.[option];
  throw new UserError(
    `${flagOf(option)} must be ${issue.message}${given === undefined ? '' : `, not ${quoted(String(given))}`}.`,
  );
}
