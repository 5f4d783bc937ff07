/** What the records of runs and of models share. */
import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { readJson, sha256OfJson } from '../io/files.js';
import { flagOf } from './options.js';

/** Recorded files are deleted when results are redone, so a path must not lead out of their folder. */
export const ownFile = z.string().regex(/^(figures\/)?\w[\w.-]*$/);

/** The same input and settings give the same name, so a repeated command resumes and another never collides. */
export function defaultFolder(parent: 'runs' | 'models', input: string, settings: unknown): string {
  const stem = parse(input)
    .name.replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-/, '')
    .slice(0, 40);
  return join(parent, `${stem || 'texts'}-${sha256OfJson(settings).slice(0, 10)}`);
}

export async function readVersioned<Value>(
  path: string,
  newestFormat: number,
  schema: z.ZodType<Value>,
): Promise<Value> {
  const remedy = 'Choose another folder, or delete this one.';
  const { format } = await readJson(path, z.object({ format: z.int() }), remedy);
  if (format > newestFormat)
    throw new UserError(`${path} has format ${format}, newer than this version reads. Upgrade Bettiscope.`);
  return readJson(path, schema, remedy);
}

/** The first difference between recorded and wanted settings, in words that follow "made with". */
export function changedSetting(recorded: object, wanted: object): string | undefined {
  const before = new Map(Object.entries(recorded));
  const [name, value] = Object.entries(wanted).find(([key, own]) => String(before.get(key)) !== String(own)) ?? [];
  if (name === 'inputHash') return 'other texts (the files, their columns, or how they are sampled or split)';
  if (name === 'modelRevision') return 'another model, or another revision of it';
  return name && `${flagOf(name)} ${before.get(name) ?? 'unset'}, not ${value ?? 'unset'}`;
}

/** Whether the recorded files are there, with their recorded sizes unless people may have edited them. */
export function areIntact(folder: string, sizes: Record<string, number>, editable: readonly string[]): boolean {
  return Object.entries(sizes).every(([name, size]) => {
    const found = statSync(join(folder, name), { throwIfNoEntry: false });
    return found !== undefined && (found.size === size || editable.includes(name));
  });
}
