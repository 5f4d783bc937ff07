import * as z from 'zod';
import { name, seed } from '../../core/options.js';
import { measuringSchema } from '../../detect/options.js';
import { columns, force, running, textSample, texts } from '../options.js';

export const featuresSchema = z.strictObject({
  texts,
  out: name.optional().describe('Write the table to this file'),
  sample: textSample,
  ...measuringSchema.shape,
  ...columns,
  seed,
  force,
  ...running,
});
export type FeaturesOptions = z.input<typeof featuresSchema>;
