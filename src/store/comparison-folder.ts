/** The folder of a comparison. One of the same runs is drawn afresh, and any other is replaced only by force. */

import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { ComparedRun } from '../analysis/results.js';
import { falseIfUserError } from '../core/errors.js';
import { readJson, sha256OfJson } from '../io/files.js';
import type { Output } from './draft.js';
import { OutputFolder } from './output-folder.js';
import { changedSetting, readVersioned, recordedFiles } from './records.js';
import { PIECES } from './result-folder.js';
import { readAnalysis } from './run/analysis-file.js';
import { FILES } from './run/folder.js';

export const NUMBERS = { json: 'comparison.json', csv: 'comparison.csv' } as const;
const FORMAT = 1;

interface Comparison {
  out: string;
  /** A default folder is named after its runs, and so holds no others. */
  isDefault: boolean;
  runs: string[];
  seed?: number;
  force: boolean;
}

/** The runs are a hash of their paths from the folder, which tells nothing to whoever is given it. */
const settingsSchema = z.object({ runs: z.string(), seed: z.int().nullable() });
const recordSchema = z.object({ settings: settingsSchema, files: recordedFiles });
const unversionedSchema = z.object({
  format: z.unknown().optional(),
  runs: z.array(z.object({ name: z.string(), analysis: z.looseObject({ layers: z.array(z.unknown()) }) })).min(2),
});

/** The files of the comparison that is there, and how it differs from the wanted one. */
async function readEarlier(
  folder: OutputFolder,
  { runs, isDefault }: Comparison,
  settings: z.infer<typeof settingsSchema>,
): Promise<{ files: string[]; change?: string }> {
  if (!folder.hasRecord) return { files: [] };
  const saved = await readJson(folder.recordPath, unversionedSchema, 'Move that file, or choose another --out.');
  if (saved.format !== undefined) {
    const record = await readVersioned(folder.recordPath, FORMAT, recordSchema);
    const change = record.settings.runs === settings.runs ? changedSetting(record.settings, settings) : 'other runs';
    return { files: Object.keys(record.files), change };
  }
  // 0.1.0 recorded neither its runs nor its files, but it holds the runs' analyses, and its page names its figures.
  const page = await readFile(join(folder.path, FILES.report), 'utf8').catch(() => '');
  const figures = Array.from(page.matchAll(/data-name="([\w-]+)"/g), ([, name]) => `figures/${name}`);
  const analyses = await Promise.all(runs.map((run) => readAnalysis(run).catch(falseIfUserError)));
  const isSame =
    isDefault ||
    isDeepStrictEqual(
      analyses,
      saved.runs.map(({ analysis }) => analysis),
    );
  return {
    files: [NUMBERS.csv, FILES.report, ...figures.flatMap((name) => [`${name}.svg`, `${name}.csv`])],
    change: isSame ? undefined : 'other runs',
  };
}

export function produceComparison<Result extends { runs: (ComparedRun & { run: string })[] }>(
  comparison: Comparison,
  work: (output: Output) => Promise<Result>,
): Promise<Result> {
  const { out, runs, seed = null, force } = comparison;
  const settings = { runs: sha256OfJson(runs.map((run) => relative(out, run))), seed };
  return OutputFolder.open({ path: out, recordName: NUMBERS.json, inputs: comparison }, async (folder) => {
    const { files: replaced, change } = await readEarlier(folder, comparison, settings);
    const held = change === 'other runs' ? 'holds a comparison of other runs' : `was made with ${change}`;
    if (change && !force) throw folder.refusal(held, [NUMBERS.json, ...replaced]);
    folder.requireFree([NUMBERS.csv, FILES.report], replaced);
    try {
      const draft = await folder.draft(PIECES);
      const result = await work(draft.output);
      const compared = result.runs.map(({ run, ...own }) => own);
      await folder.commit(draft, {
        replaced,
        record: (files) => ({ format: FORMAT, settings, files, runs: compared }),
      });
      return result;
    } finally {
      await folder.clear(PIECES);
    }
  });
}
