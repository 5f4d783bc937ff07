/** The options of `sentences`, `features`, `train-detector` and `serve`. */
import * as z from 'zod';
import { COMPLEXES } from '../topology/diagram.js';
import { columns, common, DEFAULTS, name, number, oneOf, sample, texts, whole, writingOnCpu } from './options.js';

const onCpu = { ...writingOnCpu, seed: whole(0).default(DEFAULTS.seed) };
const reading = { ...onCpu, ...columns, texts, out: name.optional(), sample: sample.default('all') };

/** What decides which features a text has. */
export const measuring = {
  encoder: name.optional(),
  lexicon: name.optional(),
  parser: oneOf(['link-grammar']).optional(),
};

export const sentencesSchema = z.strictObject({
  ...reading,
  encoder: name.default(DEFAULTS.encoder),
  complex: oneOf(COMPLEXES).default('rips'),
  embedding: oneOf(['bow', 'sbert']).optional(),
});
export const featuresSchema = z.strictObject({ ...reading, ...measuring });
export const detectorSchema = z.strictObject({
  ...reading,
  ...measuring,
  test: texts.optional(),
  testShare: number('a number between 0 and 1', (value) => value > 0 && value < 1).optional(),
  bags: whole(1, 1000).default(DEFAULTS.bags),
  pairs: whole(0, 200).default(DEFAULTS.pairs),
});
const MODELS = { error: 'from 1 to 8 folders or hub ids' };
export const serveSchema = z.strictObject({
  ...common,
  ...measuring,
  model: z.union([name.transform((one) => [one]), z.array(name).min(1, MODELS).max(8, MODELS)], MODELS),
  host: name.default('127.0.0.1'),
  port: whole(0, 65_535).default(DEFAULTS.port),
  queue: whole(0, 10_000).default(DEFAULTS.queue),
});

export type MeasuringOptions = z.output<z.ZodObject<typeof measuring>>;
export type SentencesOptions = z.input<typeof sentencesSchema>;
export type FeaturesOptions = z.input<typeof featuresSchema>;
export type DetectorOptions = z.input<typeof detectorSchema>;
export type ServeOptions = z.input<typeof serveSchema>;
