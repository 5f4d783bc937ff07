/** `features` measures each text, and gives a table. */

import { parseOptions } from '../../core/options.js';
import { sampleRows } from '../../data/sample.js';
import { readTextTable } from '../../data/texts.js';
import type { Features } from '../../detect/features.js';
import { featureRecipe, measureTexts } from '../../detect/measurer.js';
import { recordsToCsv } from '../../io/csv.js';
import { produceFile, requireNewFile } from '../../store/output-file.js';
import { type FeaturesOptions, featuresSchema } from './options.js';

export interface FeatureRow {
  id: string;
  label: string;
  group: string;
  features: Features;
}

export interface FeaturesResult {
  /** The path of the CSV file, if one was asked for. */
  file?: string;
  rows: FeatureRow[];
}

export function featuresCsv(rows: readonly FeatureRow[]): string {
  return recordsToCsv(rows.map(({ features, ...names }) => ({ ...names, ...features })));
}

/** Measures each text's readability, grammar, meaning and sentence topology. */
export async function features(given: FeaturesOptions): Promise<FeaturesResult> {
  const options = parseOptions(featuresSchema, given);
  const { out, onProgress } = options;
  await requireNewFile(options);
  const rules = { ...options, allowsPlainLines: true, usesGroups: options.sample !== 'all' };
  const { texts: all } = await readTextTable(options.texts, rules, onProgress);
  const texts = sampleRows(all, options.sample, options.seed).map((row) => all[row]);
  const recipe = await featureRecipe(options, onProgress);
  return produceFile(
    options,
    async (store) => {
      const measured = await measureTexts(texts, recipe, options, store);
      const rows = texts.map(({ id, label, group }, row) => ({ id, label, group, features: measured[row] }));
      return { file: out, rows };
    },
    ({ rows }) => featuresCsv(rows),
  );
}
