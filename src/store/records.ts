/** What the records of all output folders share. */
import { statSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { flagOf } from '../core/words.js';
import { NO_COLUMN } from '../data/table.js';
import { readJson, sha256OfJson } from '../io/files.js';
import { STANDARD_INPUT } from '../io/text.js';
import { isSameRevision, withoutSettingsHash } from '../model/files/revision.js';

/** Recorded files are deleted when results are redone, so a path must not lead out of their folder. */
export const ownFile = z.string().regex(/^(figures\/|unfinished\/|checkpoint-\d+\/)?\w[\w.-]*$/);
/** Each file's size in bytes. */
export const recordedFiles = z.record(ownFile, z.number());

/** Names an input without its folders, since reports are passed around. */
export function inputName(source: unknown): string {
  return typeof source === 'string' && source !== STANDARD_INPUT ? basename(source) : 'texts';
}

/** The same input and settings give the same name, so a repeated command resumes and another never collides. */
export function defaultFolder(parent: 'runs' | 'models', input: string, settings: unknown): string {
  const stem = parse(input)
    .name.replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-/, '')
    .slice(0, 40);
  const named = JSON.parse(withoutSettingsHash(JSON.stringify(settings)));
  return join(parent, `${stem || 'texts'}-${sha256OfJson(named).slice(0, 10)}`);
}

export async function readVersioned<Value>(
  path: string,
  newestFormat: number,
  schema: z.ZodType<Value>,
): Promise<Value> {
  const remedy = 'Move that file, or choose another folder.';
  const { format } = await readJson(path, z.object({ format: z.int() }), remedy);
  if (format > newestFormat)
    throw new UserError(`${path} has format ${format}, newer than this version reads. Upgrade Bettiscope.`);
  return readJson(path, schema, remedy);
}

export const RESULT_FORMAT = 1;
const resultSchema = z.object({
  settings: z.record(z.string(), z.unknown()),
  files: recordedFiles,
  /** The result is absent until the work has finished. */
  result: z.unknown().optional(),
});

/** Reads the record of a folder that one command fills in one go. */
export function readResultRecord(path: string): Promise<z.infer<typeof resultSchema>> {
  return readVersioned(path, RESULT_FORMAT, resultSchema);
}

/** The differences between recorded and wanted settings, in words that follow "made with". */
export function changedSettings(recorded: object, wanted: object): string[] {
  const before = new Map(Object.entries(recorded));
  return Object.entries(wanted)
    .filter(([name, value]) => !isSameRevision(String(before.get(name)), String(value)))
    .map(([name, value]) => {
      if (name === 'inputHash')
        return 'other texts (the files, their columns or labels, or how they are sampled or split)';
      if (name === 'columnsHash') return 'other values in the columns beside the texts';
      if (name === 'modelRevision') return 'another model, or another revision of it';
      if (name === 'movesAllTokens') return 'a move of [CLS] alone, where now all tokens move';
      if (name === 'randomWeights')
        return before.get(name) === undefined ? 'trained weights' : `random weights of seed ${before.get(name)}`;
      if (name === 'interactions') return value ? 'no --interactions' : '--interactions';
      if (name === 'pageColumns') {
        const [was, is] = [before.get(name), value].map((own) => (own === true ? 'unset' : own || NO_COLUMN));
        return `--page-columns ${was}, not ${is}`;
      }
      return `${flagOf(name)} ${before.get(name) ?? 'unset'}, not ${value ?? 'unset'}`;
    });
}

export function changedSetting(recorded: object, wanted: object): string | undefined {
  return changedSettings(recorded, wanted).join('; ') || undefined;
}

/** Whether the recorded files are there at their recorded sizes. Tables, figures and model cards may have any size, since people edit them. */
export function areIntact(folder: string, sizes: Record<string, number>): boolean {
  return Object.entries(sizes).every(([name, size]) => {
    const found = statSync(join(folder, name), { throwIfNoEntry: false });
    return found !== undefined && (found.size === size || /\.(csv|md|svg)$/.test(name));
  });
}
