/** The options that decide which features a text has. */
import * as z from 'zod';
import { leftOpen, name, oneOf } from '../core/options.js';

export const MINI_LM = 'Xenova/all-MiniLM-L6-v2';

export const measuringSchema = z.object({
  ...leftOpen({ encoder: name.default(MINI_LM).describe('The hub id or folder of the sentence encoder, or "none"') }),
  lexicon: name.optional().describe('Add word categories: a file in Empath\'s format, or "empath" to fetch that once'),
  parser: oneOf(['link-grammar']).optional().describe('Add features of syntax trees by this parser'),
});
export type MeasuringOptions = z.output<typeof measuringSchema>;
