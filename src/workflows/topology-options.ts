/** The options of homology on one cloud, and of the measures of diagrams. */
import * as z from 'zod';
import { FORMATS } from '../data/cloud.js';
import { MAX_DIMENSION } from '../topology/cost.js';
import { COMPLEXES, DISTANCE_KINDS } from '../topology/diagram.js';
import { NORMS } from '../topology/measures/wasserstein.js';
import {
  common,
  cycles,
  DEFAULTS,
  name,
  notNegative,
  number,
  numbers,
  oneOf,
  positive,
  sample,
  toggle,
  whole,
} from './options.js';

const input = oneOf(['points', 'distances']);
const metric = oneOf(DISTANCE_KINDS).default('euclidean');
const anyNumber = number('a finite number', Number.isFinite);
const interval = z
  .tuple([anyNumber, anyNumber], { error: 'two numbers' })
  .refine(([from, to]) => from < to, { error: 'two rising numbers' });
const resolution = whole(1, 1000).default(DEFAULTS.resolution);

const computing = {
  complex: oneOf(COMPLEXES).default('rips'),
  maxDim: whole(0, MAX_DIMENSION.rips).default(DEFAULTS.maxDim),
  metric,
  simplices: toggle.default(false),
};
const moving = {
  order: number('a number from 1 to 8', (value) => value >= 1 && value <= 8).default(1),
  norm: oneOf(NORMS).default('max'),
};

export const persistenceSchema = z.strictObject({
  ...computing,
  input: input.default('points'),
  threshold: notNegative.optional(),
  cycles: cycles.default(0),
  threads: common.threads,
});
export const alphaComplexSchema = z.strictObject({
  input: input.default('points'),
  metric,
  threshold: anyNumber,
  weights: z
    .custom<ArrayLike<number>>((value) => Array.isArray(value) || ArrayBuffer.isView(value), {
      error: 'a list of numbers',
    })
    .optional(),
});
export const wassersteinSchema = z.strictObject(moving);
export const landscapeSchema = z.strictObject({
  range: interval.optional(),
  resolution,
  levels: whole(1, 1000).default(DEFAULTS.levels),
});
export const imageSchema = z.strictObject({
  births: interval.optional(),
  lifetimes: interval.optional(),
  resolution,
  sigma: positive.optional(),
  birthSigma: positive.optional(),
});

export const fileHomologySchema = z.strictObject({
  ...common,
  ...computing,
  ...moving,
  file: name,
  complex: oneOf(COMPLEXES).optional(),
  maxDim: whole(0, MAX_DIMENSION.rips).optional(),
  input: input.optional(),
  format: oneOf(FORMATS).optional(),
  idColumn: name.optional(),
  encoding: name.optional(),
  header: toggle.optional(),
  sample: sample.default('all'),
  threshold: anyNumber.optional(),
  cycles: cycles.default(DEFAULTS.cycles),
  diameters: numbers.optional(),
  explicit: toggle.default(false),
  weights: name.optional(),
  against: name.optional(),
  vectors: toggle.default(false),
  resolution,
  extent: positive.optional(),
  out: name.optional(),
  force: toggle.default(false),
});

export type PersistenceOptions = z.input<typeof persistenceSchema>;
export type AlphaComplexOptions = z.input<typeof alphaComplexSchema>;
export type WassersteinOptions = z.input<typeof wassersteinSchema>;
export type LandscapeOptions = z.input<typeof landscapeSchema>;
export type ImageOptions = z.input<typeof imageSchema>;
export type FileHomologyOptions = z.input<typeof fileHomologySchema>;
export type ParsedFileOptions = z.output<typeof fileHomologySchema>;
