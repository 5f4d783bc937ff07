/** Saves a view's page, figures and tables. */

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../core/errors.js';
import { groupNumbers } from '../../data/fingerprint.js';
import type { LabelledText } from '../../data/texts.js';
import { writeAtomically } from '../../io/files.js';
import { shareableName } from '../../model/files/locate.js';
import type { Output } from '../../store/draft.js';
import { saveReport, saveTable } from '../../store/report-files.js';
import { explanationsCsv, interactionRows, readExplanations } from '../../store/run/explanations-file.js';
import type { RunFolder } from '../../store/run/folder.js';
import type { Withheld } from '../../store/run/record.js';
import { readSavedTexts } from '../../store/run/states-file.js';
import { View, type ViewOutcome } from '../../store/run/view.js';
import { cutExplanation, shownIds } from '../report/shown.js';

interface Drawing {
  /** These are all the texts that the explained ones were sampled from. */
  all: LabelledText[];
  withheld: Withheld;
  /** Whether the values were there already, so that their table may have been edited. */
  isSaved: boolean;
}

export async function saveView(
  output: Output,
  { run, settings, page, table, pairs }: View,
  { facts, explanations }: ViewOutcome,
  { all, withheld, isSaved }: Drawing,
): Promise<ViewOutcome> {
  const rows = new Map(all.map(({ id }, row) => [id, row]));
  const ids = withheld.ids ? shownIds(run, all, withheld) : all.map(({ id }) => id);
  const rowOf = (id: string): number => rows.get(id) as number;
  const { renderExplanations } = await import('../../report/explanation/page.js');
  const study = {
    ...settings,
    ...facts,
    input: basename(facts.input),
    model: shareableName(facts.model, settings.modelRevision),
    reducer: settings.by === 'dimension' ? run.finished('reduce').settings.method : undefined,
    textsRead: all.length,
    groups: groupNumbers(explanations.map(({ id }) => all[rowOf(id)])),
    backgroundIds: facts.backgroundIds?.map((id) => ids[rowOf(id)]) ?? null,
    hidesWords: explanations.some(({ text }) => text.length > (withheld.excerpt ?? Infinity)),
    explanations: explanations.map((own) => ({
      ...cutExplanation(own, settings.by, withheld.excerpt),
      id: ids[rowOf(own.id)],
    })),
  };
  await saveReport(output, await renderExplanations(study), page);
  const csv = join(run.path, table);
  await writeAtomically(
    output(table),
    isSaved && existsSync(csv) ? await readFile(csv) : explanationsCsv(explanations),
  );
  if (pairs) await saveTable(output, pairs, interactionRows(explanations));
  return { facts: { ...facts, withheld }, explanations };
}

/** Draws again, from their saved values, those of a sweep's explanations whose pages leave out more or less than this. */
export async function redrawViews(run: RunFolder, withheld: Withheld): Promise<void> {
  for (const [name, { settings, facts }] of Object.entries(run.record.views)) {
    if (isDeepStrictEqual(facts.withheld, withheld)) continue;
    const [all, saved] = [await readSavedTexts(run.file('states')), await readExplanations(run.file('explanations'))];
    const explanations = all.flatMap(({ id }) => saved[id]?.[name] ?? []);
    if (explanations.length === 0)
      throw new UserError(
        `${run.path} has lost the values of its explanations by ${name}, so their page cannot follow --excerpt. Run their explain command again first.`,
      );
    const view = new View(run, settings, true);
    await view.produce(({ output }) =>
      saveView(output, view, { facts, explanations }, { all, withheld, isSaved: true }),
    );
  }
}
