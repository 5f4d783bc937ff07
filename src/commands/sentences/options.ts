import * as z from 'zod';
import { name, oneOf, seed } from '../../core/options.js';
import { MINI_LM } from '../../detect/options.js';
import { COMPLEXES } from '../../topology/diagram.js';
import { columns, force, itemColumn, runFolder, running, textSample, texts } from '../options.js';

export const sentencesSchema = z.strictObject({
  texts,
  out: runFolder,
  sample: textSample,
  complex: oneOf(COMPLEXES).default('rips').describe('The complex, where Rips takes angles and Alpha chords'),
  embedding: oneOf(['bow', 'sbert'])
    .optional()
    .describe('Use only this embedding (default: both, and for Rips their mixes)'),
  encoder: name.default(MINI_LM).describe('The hub id or folder of the sentence encoder'),
  ...columns,
  itemColumn,
  seed,
  force,
  ...running,
});
export type SentencesOptions = z.input<typeof sentencesSchema>;
