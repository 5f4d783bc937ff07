/** `explanations.json`: for each text's id, its explanation in each view. And one view's values as CSV. */
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import type { Explanation } from '../../core/explanation.js';
import { toCsv } from '../../io/csv.js';
import { readJson, toJson, writeAtomically } from '../../io/files.js';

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

/** In the order of `ids`; nothing if any is missing. */
export async function readView(path: string, view: string, ids: string[]): Promise<Explanation[] | undefined> {
  const saved = await readExplanations(path);
  const explanations = ids.map((id) => saved[id]?.[view]);
  return explanations.every(Boolean) ? explanations : undefined;
}

/** A damaged file must not stop finished work from being saved, and may hold something to rescue. */
async function readOrSetAside(path: string): Promise<SavedExplanations> {
  try {
    return await readExplanations(path);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await rename(path, `${path}.damaged`);
    return {};
  }
}

/** Replaces one view, and leaves the others. A file with nothing left is removed. */
export async function writeView(path: string, view: string, explanations: readonly Explanation[]): Promise<void> {
  const byId = new Map(Object.entries(await readOrSetAside(path)));
  for (const views of byId.values()) delete views[view];
  for (const explanation of explanations)
    byId.set(explanation.id, { ...byId.get(explanation.id), [view]: explanation });
  const kept = [...byId].filter(([, views]) => Object.keys(views).length > 0);
  await (kept.length > 0 ? writeAtomically(path, toJson(Object.fromEntries(kept))) : rm(path, { force: true }));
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
