import * as z from 'zod';
import { cycles, homologySettingsSchema, SAMPLED_TEXTS } from '../../analysis/settings.js';
import { leftOpen, name, numbers, oneOf, positive, sample, seed, toggle } from '../../core/options.js';
import { FORMATS } from '../../data/cloud.js';
import { anyNumber, cloudInput, resolution, topology, wassersteinSchema } from '../library/options.js';
import { columns, heavyWork } from '../options.js';
import { importing } from '../reduce/options.js';

export const homologyChoices = {
  ...leftOpen(homologySettingsSchema.shape),
  ...leftOpen({
    sample: sample.default(SAMPLED_TEXTS).describe('How many of a run\'s texts to use, or "all"'),
    metric: topology.metric,
  }),
};

export const homologySchema = z.strictObject({
  run: name,
  ...homologyChoices,
  ...importing,
  ...heavyWork,
});

export const fileHomologySchema = z.strictObject({
  file: name,
  ...topology,
  ...leftOpen({ complex: topology.complex, maxDim: topology.maxDim }),
  sample: sample.default('all').describe('How many of a file\'s points to use, or "all"'),
  cycles,
  threshold: anyNumber.optional().describe('For a file: stop at this diameter, and mark the bars that it cuts off'),
  input: cloudInput.optional().describe("What a file's rows are"),
  format: oneOf(FORMATS).optional().describe("One of Ripser's formats, for a file"),
  idColumn: columns.idColumn,
  encoding: columns.encoding,
  header: columns.header,
  diameters: numbers.optional().describe('For a file: give Betti numbers at these diameters, such as 3,5,7'),
  against: name.optional().describe('For a file: give distances to the diagrams of this other cloud, or to saved ones'),
  ...wassersteinSchema.shape,
  vectors: toggle.default(false).describe('For a file: add Betti curves, landscapes and persistence images'),
  resolution,
  extent: positive.optional().describe('The diameter at which the vectors end (default: the last death)'),
  explicit: toggle
    .default(false)
    .describe('For a file: build the Alpha complex itself below --threshold, up to tetrahedra'),
  weights: name
    .optional()
    .describe('A file with a weight for each point of the explicit complex. Values are then powers'),
  out: name.optional().describe('For a cloud: save the bars with their simplices, as .csv or .h5'),
  seed,
  ...heavyWork,
});

export type HomologyOptions = z.input<typeof homologySchema>;
export type FileHomologyOptions = z.input<typeof fileHomologySchema>;
export type ParsedFileOptions = z.output<typeof fileHomologySchema>;
