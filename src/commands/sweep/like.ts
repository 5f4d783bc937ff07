/** `sweep --like RUN` takes that run's texts and settings, except its model and the options that are given. */

import { UserError } from '../../core/errors.js';
import { isImported } from '../../core/layers.js';
import { refuseIdle } from '../../core/options.js';
import { isFolderRevision } from '../../model/files/locate.js';
import { RunFolder } from '../../store/run/folder.js';
import { readOtherColumns, readSavedTexts } from '../../store/run/states-file.js';
import type { BorrowedTexts } from '../extract/plan.js';
import { columns } from '../options.js';
import type { SweepOptions } from './options.js';

export interface Likeness {
  options: SweepOptions;
  /** The later stages start from its settings. */
  run: RunFolder;
  /** The run's own texts, unless others were given. */
  borrowed?: BorrowedTexts;
}

export async function likenessOf(path: string, given: SweepOptions): Promise<Likeness> {
  const run = await RunFolder.read(path);
  const { facts, settings } = run.finished('extract');
  if (given.texts === undefined)
    refuseIdle(
      given,
      [...Object.keys(columns).filter((name) => name !== 'labelColumn'), 'spanColumn'],
      'does not apply to the texts of --like. Leave it out, or name a file of texts',
    );
  if (isImported(settings) && given.model === undefined)
    throw new UserError(`${path} holds imported states, and names no model. Add --model, or sweep its file again.`);
  const texts = given.texts === undefined ? await readSavedTexts(run.file('states')) : undefined;
  if (texts?.some(({ text }) => text === ''))
    throw new UserError(`${path} holds states without their texts. Name a file of texts too.`);
  const pooling = given.pooling ?? (given.spanColumn ? 'span' : settings.pooling);
  const commit = isFolderRevision(settings.modelRevision) ? '' : `@${settings.modelRevision.split('+')[0]}`;
  const inherited = {
    // A control, or another site, is of the run's own model.
    model: given.randomWeights || given.site ? (commit ? facts.model.split('@')[0] + commit : facts.model) : undefined,
    maxTokens: settings.maxTokens ?? undefined,
    pooling: pooling ?? undefined,
    spanColumn: pooling === 'span' && !texts ? facts.columns.span : undefined,
    ...(!texts &&
      facts.columns.pair &&
      !given.textColumn && { textColumn: facts.columns.text, pairColumn: facts.columns.pair }),
    site: settings.site,
    answers: settings.answers,
    seed: facts.seed,
    sample: texts ? 'all' : facts.sample,
    trained: facts.trained.texts > 0 && !facts.trained.excluded ? 'include' : 'exclude',
  } as const;
  const explicit = Object.entries(given).filter(([, value]) => value !== undefined);
  return {
    options: { ...inherited, ...Object.fromEntries(explicit) },
    run,
    borrowed: texts && {
      input: facts.input,
      textsRead: facts.textsRead,
      columns: facts.columns,
      texts,
      others: await readOtherColumns(run.file('states')),
    },
  };
}
