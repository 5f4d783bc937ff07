import type * as z from 'zod';
import { whole } from '../../core/options.js';
import { featuresSchema } from '../features/options.js';
import { heldOut, itemColumn, modelFolder } from '../options.js';

const [test, testShare] = heldOut('test');

export const detectorSchema = featuresSchema.extend({
  out: modelFolder,
  itemColumn,
  test,
  testShare,
  bags: whole(1, 1000).default(15).describe('How many boosted models to average'),
  pairs: whole(0, 200).default(10).describe('The most terms for pairs of features'),
});
export type DetectorOptions = z.input<typeof detectorSchema>;
