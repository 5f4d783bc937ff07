/** The analysis of states in memory, with no run folder. */

import * as z from 'zod';
import { analyzeDataset } from '../../analysis/analyze.js';
import type { TextStates } from '../../analysis/dataset.js';
import { analysisSettings, columnSettings, SAMPLED_TEXTS, testSettings } from '../../analysis/settings.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import { maximum, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { HEAD } from '../../core/layers.js';
import type { Matrix } from '../../core/matrix.js';
import { leftOpen, parseOptions } from '../../core/options.js';
import { counted, quoted } from '../../core/words.js';
import { withRoles } from '../../data/other-columns.js';
import { sampleOfRun } from '../../data/sample.js';
import { readTextTable } from '../../data/texts.js';
import { reduceSettings, reduceSettingsSchema } from '../../reduce/settings.js';
import { withClaims } from '../../report/kit/findings/sentences.js';
import { columns as columnOptions, running } from '../options.js';
import { topology } from './options.js';
import { matrixOf, type Rows } from './persistence.js';

type Cells = ArrayLike<unknown>;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

const isCells = (cells: unknown): boolean => Array.isArray(cells) || ArrayBuffer.isView(cells);

const analyzeStatesSchema = z.strictObject({
  states: z.custom<Record<string, Rows>>(
    (value) => isRecord(value) && Object.keys(value).length > 0 && !ArrayBuffer.isView(value.data),
    {
      error: "an object with a matrix for each layer, such as { '00': matrix }",
    },
  ),
  columns: z
    .custom<Record<string, Cells>>((value) => isRecord(value) && Object.values(value).every(isCells), {
      error: "an object with a list for each column, such as { label: ['a', 'b'] }",
    })
    .default({}),
  ...leftOpen({ ...reduceSettingsSchema.shape, ...testSettings }),
  ...columnSettings,
  metric: topology.metric,
  ...{ textColumn: columnOptions.textColumn, groupColumn: columnOptions.groupColumn, na: columnOptions.na },
  ...running,
});
export type AnalyzeStatesOptions = z.input<typeof analyzeStatesSchema>;
type Options = z.output<typeof analyzeStatesSchema>;

/** JavaScript lists the key `10` before `00`, so layers that are named as a run's are put in the network's order. */
function layersIn(states: Options['states']): Map<string, Matrix> {
  const names = Object.keys(states);
  if (names.every((name) => name === HEAD || /^\d+$/.test(name)))
    names.sort((a, b) => Number(a === HEAD) - Number(b === HEAD) || Number(a) - Number(b));
  const layers = new Map(names.map((name) => [name, matrixOf(states[name], `Layer ${name}`)]));
  const { rows } = layers.get(names[0]) as Matrix;
  for (const [name, own] of layers) {
    if (own.rows !== rows || own.data.length === 0)
      throw new UserError(
        own.data.length === 0
          ? `Layer ${name} is empty. Give it a row of numbers for each text.`
          : `Layer ${name} has ${counted(own.rows, 'row')}, and layer ${names[0]} has ${rows}. Give each a row for each text.`,
      );
    const broken = own.data.findIndex((value) => !Number.isFinite(value));
    if (broken >= 0)
      throw new UserError(
        `Layer ${name} has a value that is not finite, in row ${Math.floor(broken / own.columns) + 1}. Mend or delete that text.`,
      );
  }
  return layers;
}

/** The columns are read as a table that describes a file of states is. */
async function textsOf(count: number, options: Options): Promise<Pick<TextStates, 'texts' | 'columns' | 'labelName'>> {
  const given = Object.entries(options.columns);
  const uneven = given.find(([, cells]) => cells.length !== count);
  if (uneven)
    throw new UserError(
      `The column ${quoted(uneven[0])} has ${counted(uneven[1].length, 'value')}, and the states have ${counted(count, 'row')}. Give it one for each.`,
    );
  if (given.length === 0)
    return {
      texts: range(count).map((row) => ({ id: `${row + 1}`, text: '', label: '', group: '' })),
      columns: new Map(),
    };
  const records = range(count).map((row) => Object.fromEntries(given.map(([name, cells]) => [name, cells[row]])));
  const rules = { ...options, textIsOptional: true, keepsEmptyTexts: true, usesGroups: true, keepsOthers: true };
  const { texts, columns: roles, others = new Map() } = await readTextTable(records, rules, options.onProgress);
  return { texts, columns: withRoles(others, texts, roles), labelName: roles.label };
}

/** Reduces and tests states in memory, as `reduce` and `analyze` do a run's. Its rows are positions among the states. */
export async function analyzeStates(given: AnalyzeStatesOptions): Promise<ReturnType<typeof withClaims>> {
  const options = parseOptions(analyzeStatesSchema, given);
  const [layers, settings] = [layersIn(options.states), analysisSettings(options)];
  const width = maximum(Array.from(layers.values(), ({ columns }) => columns));
  const dataset: TextStates = {
    ...(await textsOf([...layers.values()][0].rows, options)),
    layers: [...layers.keys()],
    statesOf: (layer) => layers.get(layer) as Matrix,
    recipe: {
      reduction: reduceSettings(options, width),
      metric: options.metric === 'euclidean' ? 'euclidean' : 'chord',
    },
  };
  // A run samples for its diagrams first, so this takes the same texts as the commands.
  const candidates = sampleOfRun(dataset.texts, Math.max(SAMPLED_TEXTS, settings.tested), settings.seed);
  const analysed = await withAnalysisThreads(options, undefined, (workers) =>
    analyzeDataset(dataset, candidates, settings, workers),
  );
  return withClaims(analysed.analysis);
}
