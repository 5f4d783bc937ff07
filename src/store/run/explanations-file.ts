/** `explanations.json`: for each text's id, its explanation in each view. And one view's values as CSV. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import type { Explanation } from '../../explain/explanation.js';
import { toCsv } from '../../io/csv.js';
import { readJson, toJson, writeAtomically } from '../../io/files.js';
import type { Output } from '../draft.js';

export type SavedExplanations = Record<string, Record<string, Explanation>>;

export async function readExplanations(path: string): Promise<SavedExplanations> {
  if (!existsSync(path)) return {};
  const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null;
  // A zod record would drop the id "__proto__".
  const schema = z.custom<SavedExplanations>(
    (saved) => isObject(saved) && Object.values(saved as object).every(isObject),
  );
  return readJson(path, schema, 'Delete it, and run explain again.');
}

/** Gives a view's explanations in the order of `ids`, or nothing if any is missing. */
export async function readView(path: string, view: string, ids: string[]): Promise<Explanation[] | undefined> {
  const saved = await readExplanations(path);
  const explanations = ids.map((id) => saved[id]?.[view]);
  return explanations.every(Boolean) ? explanations : undefined;
}

/** A damaged file must not stop finished work from being saved, and may hold something to rescue. */
async function readOrSetAside(path: string, output: Output): Promise<SavedExplanations> {
  try {
    return await readExplanations(path);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await writeAtomically(output(`${basename(path)}.damaged`), await readFile(path));
    return {};
  }
}

/** Writes the file at `path` anew, with some views dropped and others added. Nothing is written if nothing is left. */
export async function writeViews(
  path: string,
  output: Output,
  { dropped, added = {} }: { dropped: readonly string[]; added?: Record<string, readonly Explanation[]> },
): Promise<void> {
  const byId = new Map(Object.entries(await readOrSetAside(path, output)));
  for (const views of byId.values()) for (const view of [...dropped, ...Object.keys(added)]) delete views[view];
  for (const [view, explanations] of Object.entries(added)) {
    for (const explanation of explanations)
      byId.set(explanation.id, { ...byId.get(explanation.id), [view]: explanation });
  }
  const kept = [...byId].filter(([, views]) => Object.keys(views).length > 0);
  if (kept.length > 0) await writeAtomically(output(basename(path)), toJson(Object.fromEntries(kept)));
}

export function explanationsCsv(explanations: readonly Explanation[]): string {
  const columns = ['id', 'target', 'player', 'text', 'start', 'end', 'unseen', 'shap', 'standardError'];
  const rows = explanations.flatMap(({ id, target, players, baseValue, value }) =>
    players.map(({ text, start, end, unseen, shap, standardError }, player) => [
      ...[id, target, player, text, start ?? '', end ?? '', Number(unseen)],
      ...[shap, standardError, baseValue, value],
    ]),
  );
  return toCsv([[...columns, 'baseValue', 'value'], ...rows]);
}

export function interactionRows(explanations: readonly Explanation[]): object[] {
  return explanations.flatMap(({ id, target, players, interactions = [] }) =>
    interactions.map(({ players: [first, second], value, standardError }) => ({
      ...{ id, target, first, second, firstText: players[first].text, secondText: players[second].text },
      ...{ value, standardError },
    })),
  );
}
