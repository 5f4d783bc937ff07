/** Steers along the ring of a cycle column, in texts that differ in its value alone. */
import { columnNamed, linkedValues, strataOf } from '../../analysis/columns.js';
import { type CycleDesign, cycleDesign, requireClearCycle } from '../../analysis/loops/cycle-column.js';
import { positionsByKey, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { rowOf } from '../../core/matrix.js';
import { note } from '../../core/progress.js';
import { type Random, seededRandom, shuffled } from '../../core/random.js';
import { counted, quoted } from '../../core/words.js';
import { type Columns, columnsAt } from '../../data/other-columns.js';
import { joinedNumbers } from '../../data/split.js';
import { NO_COLUMN } from '../../data/table.js';
import type { LabelledText } from '../../data/texts.js';
import { SHIFTS } from '../../intervene/results.js';
import type { RingDesign } from '../../intervene/ring-shifts.js';
import { ringWork, steerRing } from '../../intervene/ring-use.js';
import { groupedFolds } from '../../stats/folds.js';
import { predictedClass } from '../../stats/softmax.js';
import { analysedColumns } from '../../store/run/analysed-states.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readSavedTexts } from '../../store/run/states-file.js';
import { type ParsedInterveneOptions as Options, ORDERS } from './options.js';
import { type Experiment, type RunModel, truthAmong, withinOf } from './session.js';

/** Centroids are of about this many texts at most, unless more are steered. */
const READ_TEXTS = 600;
/** An interval over two templates would be too wide to show anything. */
const FEWEST_TEMPLATES = 3;

export interface CycleTexts extends CycleDesign {
  texts: LabelledText[];
  columns: Columns;
}

/** Gives nothing if the question is about a label. */
export async function cycleOf(run: RunFolder, options: Options): Promise<CycleTexts | undefined> {
  const analysed = run.record.stages.analyze?.settings;
  const asked = options.cycleColumn ?? (options.labelColumn === undefined ? analysed?.cycleColumn : undefined);
  if (asked === undefined || asked === NO_COLUMN) return undefined;
  const texts = await readSavedTexts(run.file('states'));
  const columns = await analysedColumns(run, range(texts.length));
  const [column, cells] = columnNamed(columns, asked, '--cycle-column');
  const isAnalysed =
    analysed?.cycleColumn && columnNamed(columns, analysed.cycleColumn, '--cycle-column')[0] === column;
  const period = options.period ?? (isAnalysed ? analysed.period : undefined);
  requireClearCycle(column, cells, period);
  return { ...cycleDesign(column, cells, period), texts, columns };
}

/** Without a column that names them, texts are of one template if they are the same but for their span or value. */
function templateNumbers({ column, texts, columns }: CycleTexts, within: string | undefined): number[] {
  if (within !== undefined) return strataOf(columns, within);
  const cells = columns.get(column) as string[];
  return joinedNumbers(
    texts.map(({ text, textPair, span }, row) =>
      JSON.stringify([text, textPair ?? ''].map((half) => half.split(span ?? cells[row]))),
    ),
  );
}

/** Orders the texts at random, but so that each value has its turn before any has another. */
function inTurns(values: readonly number[], random: Random): number[] {
  const texts = shuffled(range(values.length), random);
  const turns: number[] = [];
  for (const places of positionsByKey(texts.map((text) => values[text])).values())
    for (const [turn, place] of places.entries()) turns[texts[place]] = turn;
  return texts.sort((a, b) => turns[a] - turns[b]);
}

function ringDesign(
  cycle: CycleTexts,
  within: string | undefined,
  { sample, seed }: Options,
): RingDesign & { rows: number[] } {
  const { column, members, values: names } = cycle;
  const placeOf = new Map(members.flatMap((rows, value) => rows.map((row) => [row, value])));
  const [numbers, random] = [templateNumbers(cycle, within), seededRandom(seed, 'ring')];
  const usable = [...positionsByKey(numbers)]
    .map(([number, rows]) => (number < 0 ? [] : rows.filter((row) => placeOf.has(row))))
    .filter((rows) => new Set(rows.map((row) => placeOf.get(row))).size > 1);
  if (usable.length < FEWEST_TEMPLATES)
    throw new UserError(
      `Steering along a ring takes ${FEWEST_TEMPLATES} templates, each with texts that differ only in ${quoted(column)}, and the run has ${usable.length}. ${within ? 'Sweep more templates' : 'Name their column with --within'}, or give --cycle-column none.`,
    );
  const most = sample === 'all' ? Infinity : Math.max(sample, READ_TEXTS);
  const chosen: number[][] = [];
  for (const own of shuffled(usable, random))
    if (chosen.length < 2 * FEWEST_TEMPLATES || chosen.flat().length < most) chosen.push(own);
  const rows = chosen.flat().sort((a, b) => a - b);
  const [values, templates] = [
    rows.map((row) => placeOf.get(row) as number),
    joinedNumbers(rows.map((row) => numbers[row])),
  ];
  const folds = groupedFolds(values, templates, random);
  for (const { train } of folds) {
    const byValue = positionsByKey(train.map((text) => values[text]));
    const rare = names.find((_, value) => !byValue.has(value));
    if (
      rare !== undefined ||
      linkedValues(
        [...byValue.values()],
        train.map((text) => templates[text]),
      ) > 1
    )
      throw new UserError(
        `Too few templates have ${rare === undefined ? 'the same values' : `the value ${quoted(rare)}`} of ${quoted(column)}, and a text is steered by the centroids of other templates. Give each template every value.`,
      );
  }
  const steered = inTurns(values, random).slice(0, sample === 'all' ? undefined : sample);
  if (
    new Set(steered.map((text) => templates[text])).size < FEWEST_TEMPLATES ||
    steered.length < Math.min(names.length, 12)
  )
    throw new UserError(`${counted(steered.length, 'text')} cannot show the use of a ring. Raise --sample.`);
  return { size: names.length, rows, values, templates, folds, steered, seed };
}

export function ringExperiment(subject: RunModel, cycle: CycleTexts): Experiment {
  const { run, model, options } = subject;
  const { column, values: names } = cycle;
  const [asked, orders] = [withinOf(run, options), options.orders ?? ORDERS];
  const within = asked && columnNamed(cycle.columns, asked, '--within')[0];
  const { rows, ...design } = ringDesign(cycle, within, options);
  const { steered, values, templates } = design;
  const [texts, columns] = [rows.map((row) => cycle.texts[row]), columnsAt(cycle.columns, rows)];
  if (steered.length < cycle.texts.length)
    note(
      options.onProgress,
      `Steering ${steered.length} of ${counted(cycle.texts.length, 'text')}, by the centroids of ${rows.length}.${steered.length < rows.length ? ' Change that with --sample.' : ''}`,
    );
  return {
    ...{ rows, texts, columns, truth: truthAmong(subject, columns, texts) },
    settings: { cycleColumn: column, within, orders, classes: JSON.stringify(names) },
    work: {
      parts: ringWork(design, orders),
      words: (layers) =>
        `${SHIFTS.length} shifts of ${counted(steered.length, 'text')} and ${orders} shuffled orders, at ${layers}`,
    },
    async conduct({ states, logits, run: runPasses }, conditions) {
      const { dial, logitsOf, targets, ...found } = await steerRing(
        { ...design, states, logits, orders },
        model.classes,
        runPasses,
      );
      const rowsOf = (layer: string, shift: string, own: Float64Array[]): object[] =>
        steered.map((text, row) => ({
          ...{ id: texts[text].id, value: names[values[text]], target: names[targets[row]] },
          ...{ layer, shift, predicted: model.classes[predictedClass(own[row])] },
        }));
      return {
        results: {
          ...{ column, cycle: names, ...conditions },
          ...{ texts: steered.length, templates: new Set(steered.map((text) => templates[text])).size },
          ...found,
          dial: { id: texts[0].id, value: names[values[0]], ...dial },
        },
        answers: [
          ...rowsOf(
            '',
            'none',
            steered.map((text) => rowOf(logits, text)),
          ),
          ...found.layers.flatMap(({ layer }) =>
            SHIFTS.flatMap((shift) => rowsOf(layer, shift, logitsOf(layer, shift))),
          ),
        ],
      };
    },
  };
}
