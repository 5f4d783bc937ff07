import * as z from 'zod';
import { name, seed, whole } from '../../core/options.js';
import { measuringSchema } from '../../detect/options.js';
import { answers, device, running } from '../options.js';

const MODELS = { error: 'from 1 to 8 folders or hub ids' };

export const serveSchema = z.strictObject({
  model: z.union([name.transform((one) => [one]), z.array(name).min(1, MODELS).max(8, MODELS)], MODELS).meta({
    description: 'A classifier, language model or detector. Repeat the flag for several (required)',
    repeatable: true,
  }),
  answers,
  host: name.default('127.0.0.1').describe('The address to listen on. Anyone who reaches it can use it'),
  port: whole(0, 65_535).default(8000).describe('The port to listen on; 0 for any free one'),
  queue: whole(0, 10_000).default(16).describe('How many requests may wait'),
  ...measuringSchema.shape,
  seed,
  device,
  ...running,
});
export type ServeOptions = z.input<typeof serveSchema>;
