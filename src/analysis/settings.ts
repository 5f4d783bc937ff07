/** The settings of a run's diagrams, of its analysis and of its report. */

import * as z from 'zod';
import {
  name,
  number,
  numbers,
  oneOf,
  positive,
  refuseIdle,
  sample,
  seed,
  settle,
  toggle,
  whole,
} from '../core/options.js';
import { NO_COLUMN } from '../data/table.js';
import { FEWEST_DRAWS } from '../stats/significance.js';

export const SAMPLED_TEXTS = 300;
export const cycles = whole(0, 100).default(5).describe('How many of the longest H1 bars get a cycle, up to 100');

export const homologySettingsSchema = z.object({
  sample: whole(1).default(SAMPLED_TEXTS),
  maxDim: z
    .literal([0, 1, 2], { error: '0, 1 or 2' })
    .default(1)
    .describe('The highest dimension of homology, up to 2'),
  seed,
  metric: oneOf(['euclidean', 'chord']).default('euclidean'),
  cycles,
  simplices: toggle.default(false).describe("Keep each bar's birth and death simplex"),
});

/** A run's diagrams may be asked for of all its texts, however many those come to be. */
export const askedHomologySchema = homologySettingsSchema.extend({ sample: sample.default(SAMPLED_TEXTS) });

const draws = number(
  `0, or a whole number from ${FEWEST_DRAWS} to 9999`,
  (value) => value === 0 || (Number.isInteger(value) && value >= FEWEST_DRAWS && value <= 9999),
);

export const testSettings = {
  tested: whole(2, 2000).default(300).describe('The most texts to analyse, up to 2000'),
  draws: draws.default(99).describe('Draws of the null for Rips and clusters; 0 for no test'),
  alphaDraws: draws.default(19).describe('Draws of the null for Alpha'),
  permutations: draws.default(99).describe('Shuffles of the labels, to test the probe and the classes'),
  allTests: toggle.default(false).describe('Also make the slow tests of loops that no claim rests on'),
  alphaClasses: toggle.default(false).describe("Test the classes' Alpha loops too"),
  seed,
};

export const columnSettings = {
  labelColumn: name.optional().describe('The column to probe, or "none" (default: the run\'s labels)'),
  labelKind: oneOf(['classes', 'numbers'])
    .optional()
    .describe('How to take numeric labels (default: as classes if they are a few levels, or count from 0 or 1)'),
  cycleColumn: name.optional().describe('Test for a ring in the order of this column of months, weekdays or numbers'),
  period: positive
    .optional()
    .describe("The cycle's period (default: the number of its values, if they are consecutive)"),
  within: name.optional().describe('Take out the mean of each value of this column, such as a template'),
  transferColumn: name.optional().describe('Fit the probe on each value of this column, and test it on the others'),
  itemColumn: name
    .optional()
    .describe('The column that names the items which labels belong to, or "none" (default: any that does)'),
};

/** `allTests` is unset where it is off, as it is in the runs that were saved without it. */
export const analysisSettingsSchema = z.object({ ...testSettings, allTests: toggle.optional(), ...columnSettings });
export type AnalysisSettings = z.output<typeof analysisSettingsSchema>;
export type ColumnSettings = Pick<AnalysisSettings, keyof typeof columnSettings>;

/** These settings describe one column of labels, and go with it. */
export const OF_LABEL_UNSET = { labelKind: undefined, itemColumn: undefined };

/** Another column does not inherit the period, kind or items of the earlier one. Unset columns are listed, so that they are compared. */
export function analysisSettings(
  options: Partial<AnalysisSettings>,
  earlier: Partial<AnalysisSettings> = {},
): AnalysisSettings {
  const inherited = {
    ...earlier,
    ...(options.labelColumn && options.labelColumn !== earlier.labelColumn && OF_LABEL_UNSET),
    ...(options.cycleColumn && options.cycleColumn !== earlier.cycleColumn && { period: undefined }),
  };
  const { labelColumn, labelKind, cycleColumn, period, within, transferColumn, itemColumn, ...tests } = settle(
    analysisSettingsSchema,
    options,
    inherited,
  );
  const [cycle, stratum, transfer] = [cycleColumn, within, transferColumn].map((column) =>
    column === NO_COLUMN ? undefined : column,
  );
  if (cycle === undefined) refuseIdle(options, ['period'], 'applies to --cycle-column. Add that');
  return {
    ...tests,
    allTests: tests.allTests || undefined,
    labelColumn,
    labelKind,
    cycleColumn: cycle,
    period,
    within: stratum,
    transferColumn: transfer,
    itemColumn,
  };
}

export const EXCERPT = 2000;
const COLUMNS = { error: 'a list of columns, such as topic,year' };

export const reportSettingsSchema = z.object({
  scales: numbers.default([0.3, 0.4, 0.5, 0.6, 0.8, 1]).describe('Where the Betti table is taken, in mean distances'),
  tsne: toggle.default(false).describe('Add t-SNE maps, which are slow'),
  excerpt: whole(0).default(EXCERPT).describe('Characters of each text in pages and figures; 0 for none'),
  /** True stands for the columns that the analysis used, which a list adds to. False leaves the label and the cycle. */
  pageColumns: z
    .union([z.array(z.string(COLUMNS).min(1, COLUMNS)), toggle], COLUMNS)
    .default(true)
    .describe('More columns for the page to hold, as A,B, or "none" (default: only those that the analysis used)'),
  seed,
});
export type ReportSettings = z.output<typeof reportSettingsSchema>;
