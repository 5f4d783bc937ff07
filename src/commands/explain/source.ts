/** The texts to explain and the model that reads them: from the options, or from a run. */

import { range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { refuseIdle } from '../../core/options.js';
import { textOrPair } from '../../data/pairs.js';
import { noteSample, sampleIgnoringGroups } from '../../data/sample.js';
import { isBlank } from '../../data/table.js';
import { type LabelledText, MAX_TEXT_LENGTH, readTextTable, type TextSource } from '../../data/texts.js';
import type { Checkpoint } from '../../model/checkpoint.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readSavedTexts } from '../../store/run/states-file.js';
import { columns } from '../options.js';
import { modelOfRun } from '../run-model.js';
import { EXPLAINED_TEXTS, type ParsedExplainOptions as Options } from './options.js';

export interface Source {
  /** The input's path or description. */
  input: string;
  all: LabelledText[];
  /** The positions of the texts to explain. */
  rows: number[];
}

function sampled(all: LabelledText[], { sample = EXPLAINED_TEXTS, seed, onProgress }: Options): number[] {
  if (sample === 'all') return range(all.length);
  const rows = sampleIgnoringGroups(all, sample, seed, 'sample');
  noteSample(all, rows, onProgress);
  return rows;
}

function loneText(text: string, second = ''): LabelledText {
  if (isBlank(text)) throw new UserError('The text is empty, so there is nothing to explain. Give at least one word.');
  if (Math.max(text.length, second.length) > MAX_TEXT_LENGTH)
    throw new UserError('The text is over a million characters long. Shorten it.');
  return Object.assign({ id: '1', text, label: '', group: '' }, textOrPair(text, second));
}

export async function textsToExplain(options: Options): Promise<Source> {
  const { text, texts, onProgress } = options;
  const all =
    text === undefined
      ? (await readTextTable(texts as TextSource, { ...options, allowsPlainLines: true }, onProgress)).texts
      : [loneText(text, options.textPair)];
  return { input: typeof texts === 'string' && texts !== '-' ? texts : 'texts', all, rows: sampled(all, options) };
}

export async function sourceOfRun(
  run: RunFolder,
  options: Options,
): Promise<Source & { checkpoint: Checkpoint; maxTokens: number }> {
  refuseIdle(
    options,
    [...Object.keys(columns), 'maxTokens', 'out'],
    'does not apply to a run, which has its own. Leave it out',
  );
  const model = await modelOfRun(run, options);
  const all = await readSavedTexts(run.file('states'));
  return { input: run.finished('extract').facts.input, all, rows: sampled(all, options), ...model };
}
