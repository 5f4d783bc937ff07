/** Texts as the commands read them, for the library's users. */

import * as z from 'zod';
import { onProgress, parseOptions } from '../../core/options.js';
import type { ProgressListener } from '../../core/progress.js';
import { type ColumnChoices, type LabelledText, readTextTable, type TextSource } from '../../data/texts.js';
import { columns, texts } from '../options.js';

const readTextsSchema = z.strictObject({ ...columns, texts, onProgress });

/** `onProgress` receives the notes on what was skipped, and on an encoding that was detected. */
export async function readTexts(
  source: TextSource,
  choices: ColumnChoices & { onProgress?: ProgressListener } = {},
): Promise<LabelledText[]> {
  const given = { ...choices, classColumns: choices.classColumns as string[] | undefined, texts: source };
  const options = parseOptions(readTextsSchema, given);
  return (await readTextTable(options.texts, options, options.onProgress)).texts;
}
