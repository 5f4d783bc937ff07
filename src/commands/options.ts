/** The options that several commands share. One that has no help is no flag: it is an argument, or the library's alone. */
import * as z from 'zod';
import { columnSettings } from '../analysis/settings.js';
import { leftOpen, name, oneOf, onProgress, sample, threads, toggle, whole } from '../core/options.js';
import { TEST_SHARE } from '../data/split.js';
import type { TextSource } from '../data/texts.js';
import { DEVICE_CHOICES } from '../engine/device-names.js';

export const BERT = 'google-bert/bert-base-uncased';

export const running = { threads, onProgress };
export const device = oneOf(DEVICE_CHOICES).default('auto').describe('Where the heavy work runs');
export const force = toggle.default(false).describe('Overwrite finished results');
/** A command that saves the results of heavy work has these last. */
export const heavyWork = { force, device, ...running };

export const runFolder = name
  .optional()
  .describe('The run folder (default: one under runs/, named from the input and options)');
export const modelFolder = name
  .optional()
  .describe('The model folder (default: one under models/, named from the input and options)');
export const maxTokens = whole(3)
  .optional()
  .describe("Truncate texts to this many tokens (default: the model's limit, up to 1024)");
const WORDS = { error: 'a list of two or more words, such as yes,no' };
export const answers = z
  .array(z.string(WORDS).trim().min(1, WORDS), WORDS)
  .min(2, WORDS)
  .max(1000, { error: 'a list of at most 1,000 words' })
  .optional()
  .describe("Words for a language model to choose among, as A,B: at a decoder's next token, or an encoder's [MASK]");
export const textSample = sample.default('all').describe('How many texts to use, or "all"');

export const texts = z.custom<TextSource>(
  (value) => (typeof value === 'string' && value !== '') || Array.isArray(value),
  {
    error: 'a path or a list of texts',
  },
);

const NAMES = { error: 'a list of columns, such as human_text,machine_text or human=original,ai=sampled' };
export const columns = {
  textColumn: name.optional().describe('The column of texts (default: found by name)'),
  pairColumn: name.optional().describe('The column of each pair\'s second text, or "none" (default: found by name)'),
  labelColumn: name.optional().describe('The column of labels, or "none"'),
  idColumn: name.optional().describe('The column of ids, or "none"'),
  groupColumn: name.optional().describe('The column of groups that stay whole, or "none"'),
  na: oneOf(['class', 'missing'])
    .optional()
    .describe('What NA is among codes in capitals, such as EMEA and APAC: one more class, or a missing value'),
  classColumns: z
    .array(z.string(NAMES).regex(/^\s*[^\s=]/, NAMES), NAMES)
    .min(1, NAMES)
    .optional()
    .describe('For a table with a column of texts for each class: those columns, as A,B or LABEL=A,LABEL=B'),
  sheet: name.optional().describe('The sheet of an .xlsx file (default: the one with a text column)'),
  encoding: name
    .optional()
    .describe('The encoding of the file, such as utf-8, windows-1252 or gbk (default: detected, or asked for)'),
  header: toggle
    .optional()
    .describe('The first row names the columns. With --no-header, they are named 1, 2 and so on'),
  quotes: toggle.optional().describe('Quotation marks enclose cells. With --no-quotes, they are part of the texts'),
};

export const { itemColumn } = columnSettings;

/** The user's own texts for validation or testing, or else the share to hold out for it. */
export function heldOut(purpose: string): [z.ZodOptional<typeof texts>, z.ZodOptional<z.ZodNumber>] {
  const error = 'a number between 0 and 1';
  const share = z.number({ error }).gt(0, { error }).lt(1, { error });
  const { open } = leftOpen({ open: share.default(TEST_SHARE).describe(`The share of the texts to ${purpose} on`) });
  return [texts.optional().describe(`Your own texts to ${purpose} on`), open];
}
