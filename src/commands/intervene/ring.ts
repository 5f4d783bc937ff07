/** Steers along the ring of a cycle column, in texts that differ in its value alone. */
import { columnNamed, linkedValues, strataOf } from '../../analysis/columns.js';
import { type CycleDesign, cycleDesign, requireClearCycle } from '../../analysis/loops/cycle-column.js';
import { areOnePeriod, numbersDesign } from '../../analysis/numbers/number-line.js';
import { listNumbers, maximum, positionsByKey, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { rowOf } from '../../core/matrix.js';
import { note } from '../../core/progress.js';
import { type Random, seededRandom, shuffled } from '../../core/random.js';
import { brief, counted, quoted } from '../../core/words.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { numberIn } from '../../data/labels.js';
import { type Columns, columnsAt } from '../../data/other-columns.js';
import { halvesOf } from '../../data/pairs.js';
import { findSpan } from '../../data/spans.js';
import { joinedNumbers } from '../../data/split.js';
import { NO_COLUMN } from '../../data/table.js';
import type { LabelledText } from '../../data/texts.js';
import { SHIFTS } from '../../intervene/results.js';
import type { RingDesign } from '../../intervene/ring-shifts.js';
import { FEWEST_ORDERED, ringWork, steerRing } from '../../intervene/ring-use.js';
import { groupedFolds } from '../../stats/folds.js';
import { predictedClass } from '../../stats/softmax.js';
import { analysedColumns } from '../../store/run/analysed-states.js';
import { migratedAnalysis } from '../../store/run/analysis-file.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readSavedTexts } from '../../store/run/states-file.js';
import { type ParsedInterveneOptions as Options, ORDERS } from './options.js';
import { type Experiment, type RunModel, truthAmong, withinOf } from './session.js';

/** Centroids are of about this many texts at most, unless more are steered. */
const READ_TEXTS = 600;
/** An interval over two templates would be too wide to show anything. */
export const FEWEST_TEMPLATES = 3;

export interface CycleTexts extends CycleDesign {
  texts: LabelledText[];
  columns: Columns;
  /** The column runs through many periods. */
  isRepeated: boolean;
}

/** Taken modulo anything, a line can be steered too. So a period must first stand out. This restores the digits of one that was printed. */
async function shownPeriod(run: RunFolder, column: string, period: number): Promise<number> {
  const { numbers, layers = [] } = run.record.stages.analyze ? await migratedAnalysis(run) : {};
  const stretch = numbers?.column === column ? numbers.stretch : undefined;
  if (!stretch)
    throw new UserError(
      `A period of ${quoted(column)} must be found before it is steered. Analyze the run with ${numbers?.followsStrata ? '--within none' : 'that --label-column'}.`,
    );
  const found = [
    ...new Set(layers.flatMap(({ periods = [] }) => periods.flatMap((own) => (own.significant ? own.period : [])))),
  ];
  if (!found.some((own) => areOnePeriod(stretch, own, period)))
    throw new UserError(
      `No layer is shown to have the period ${period} in ${quoted(column)}, so there is no ring to steer along. ${found.length > 0 ? `Give --period one of ${found.map(brief).join(', ')}` : 'Give --cycle-column none'}.`,
    );
  return found.find((own) => brief(own) === brief(period)) ?? period;
}

/** Names each value by its remainder, unless it is an arc. */
function remainders({ values, period }: CycleDesign): string[] {
  const remainderOf = (value: number): string =>
    String(Number((value - period * Math.floor(value / period + 1e-9)).toFixed(6)));
  return values.map((name) => (Number.isNaN(numberIn(name)) ? name : remainderOf(numberIn(name))));
}

/** Gives nothing if the question is about a label. A period alone is one of the run's numbers. */
export async function cycleOf(run: RunFolder, options: Options): Promise<CycleTexts | undefined> {
  const analysed = run.record.stages.analyze?.settings;
  const label =
    options.period === undefined ? undefined : (analysed?.labelColumn ?? run.finished('extract').facts.columns.label);
  const asked =
    options.cycleColumn ??
    ((options.labelColumn ?? options.itemColumn) === undefined ? (analysed?.cycleColumn ?? label) : undefined);
  if (asked === undefined || asked === NO_COLUMN) return undefined;
  const texts = await readSavedTexts(run.file('states'));
  const columns = await analysedColumns(run, range(texts.length));
  const [column, cells] = columnNamed(columns, asked, '--cycle-column');
  const isAnalysed =
    analysed?.cycleColumn && columnNamed(columns, analysed.cycleColumn, '--cycle-column')[0] === column;
  const period = options.period ?? (isAnalysed ? analysed.period : undefined);
  requireClearCycle(column, cells, period);
  const isRepeated =
    (options.cycleColumn ?? analysed?.cycleColumn) === undefined ||
    numbersDesign(column, cells, period)?.cyclePeriod !== undefined;
  const design = cycleDesign(column, cells, isRepeated ? await shownPeriod(run, column, period as number) : period);
  return { ...design, ...(isRepeated && { values: remainders(design) }), texts, columns, isRepeated };
}

/** A value's answer is its span, where each has one of its own, as "north" stands for 0 degrees. */
export function answersFor({ values, members, texts }: CycleTexts): string[] {
  const spans = members.map((rows) => [...new Set(rows.map((row) => texts[row].span))]);
  const areWords = spans.every((own) => own.length === 1) && new Set(spans.flat()).size === values.length;
  return areWords ? (spans.flat() as string[]) : values;
}

function isUneven({ values, period }: CycleTexts): boolean {
  const places = values.map(numberIn);
  if (places.some(Number.isNaN)) return !/\d/.test(values[0]) && values.length < period;
  const gaps = places.map((place, at) => (((places[(at + 1) % places.length] - place) % period) + period) % period);
  return maximum(gaps) > 1.5 * Math.min(...gaps);
}

/** Without a column that names them, texts are of one template if they are the same but for their span or value. */
function templateNumbers({ column, texts, columns }: CycleTexts, within: string | undefined): number[] {
  if (within !== undefined) return strataOf(columns, within);
  const frames = texts.map((text, row) => {
    const found = findSpan(text, text.span ?? (columns.get(column) as string[])[row]);
    const halves = halvesOf(text).map(({ text: own }, half) =>
      half === found?.half ? [own.slice(0, found.start), own.slice(found.end)] : own,
    );
    return JSON.stringify(halves);
  });
  return joinedNumbers(frames);
}

/** Gives the rows of each template that has more than one value. */
export function templatesOf(cycle: CycleTexts, within: string | undefined): number[][] {
  const placeOf = listNumbers(cycle.members);
  return [...positionsByKey(templateNumbers(cycle, within))]
    .map(([number, rows]) => (number < 0 ? [] : rows.filter((row) => placeOf.has(row))))
    .filter((rows) => new Set(rows.map((row) => placeOf.get(row))).size > 1);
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
  const { column, values: names } = cycle;
  const [placeOf, usable, random] = [
    listNumbers(cycle.members),
    templatesOf(cycle, within),
    seededRandom(seed, 'ring'),
  ];
  const numbers = listNumbers(usable);
  if (usable.length < FEWEST_TEMPLATES)
    throw new UserError(
      `Steering along a ring takes ${FEWEST_TEMPLATES} templates, each with texts that differ only in ${quoted(column)}, and the run has ${usable.length}. ${within ? 'Sweep more templates' : 'Name their column with --within'}${cycle.isRepeated ? '' : ', or give --cycle-column none'}.`,
    );
  const most = sample === 'all' ? Infinity : Math.max(sample, READ_TEXTS);
  const chosen: number[][] = [];
  for (const own of shuffled(usable, random))
    if (chosen.length < 2 * FEWEST_TEMPLATES || chosen.flat().length < most) chosen.push(own);
  const rows = chosen.flat().sort((a, b) => a - b);
  const [values, templates] = [
    rows.map((row) => placeOf.get(row) as number),
    joinedNumbers(rows.map((row) => numbers.get(row))),
  ];
  const joined = joinedNumbers(templates, groupNumbers(rows.map((row) => cycle.texts[row])));
  // Groups that cross the templates, as the values themselves would, leave nothing to hold out.
  const units = new Set(joined).size < FEWEST_TEMPLATES ? templates : joined;
  const folds = groupedFolds(values, units, random);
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
    new Set(steered.map((text) => units[text])).size < FEWEST_TEMPLATES ||
    steered.length < Math.min(names.length, 12)
  )
    throw new UserError(`${counted(steered.length, 'text')} cannot show the use of a ring. Raise --sample.`);
  const amounts = cycle.isRepeated
    ? rows.map((row) => numberIn((cycle.columns.get(column) as string[])[row]))
    : undefined;
  return { size: names.length, rows, values, templates, units, amounts, folds, steered, seed };
}

export function ringExperiment(subject: RunModel, cycle: CycleTexts): Experiment {
  const { run, model, options } = subject;
  const { column, values: names } = cycle;
  const period = cycle.isRepeated ? cycle.period : undefined;
  const [asked, orders] = [withinOf(run, options), options.orders ?? ORDERS];
  const within = asked && columnNamed(cycle.columns, asked, '--within')[0];
  const { rows, ...design } = ringDesign(cycle, within, options);
  const { steered, values, units } = design;
  const [texts, columns] = [rows.map((row) => cycle.texts[row]), columnsAt(cycle.columns, rows)];
  if (steered.length < cycle.texts.length)
    note(
      options.onProgress,
      `Steering ${steered.length} of ${counted(cycle.texts.length, 'text')}, by the centroids of ${rows.length}.${steered.length < rows.length ? ' Change that with --sample.' : ''}`,
    );
  return {
    ...{ rows, texts, columns, truth: truthAmong(subject, columns, texts) },
    settings: {
      cycleColumn: column,
      within,
      period,
      orders,
      classes: JSON.stringify(names),
    },
    work: {
      parts: ringWork(design, orders),
      words: (layers) =>
        `${SHIFTS.length} shifts of ${counted(steered.length, 'text')}${names.length < FEWEST_ORDERED ? '' : ` and ${orders} shuffled orders`}, at ${layers}`,
    },
    async conduct({ states, logits, run: runPasses }, conditions) {
      const {
        dial: { text: dialled, ...dial },
        logitsOf,
        targets,
        ...found
      } = await steerRing({ ...design, states, logits, orders }, model.classes, runPasses);
      const rowsOf = (layer: string, shift: string, own: Float64Array[]): object[] =>
        steered.map((text, row) => ({
          ...{ id: texts[text].id, value: names[values[text]], target: names[targets[row]] },
          ...{ layer, shift, predicted: model.classes[predictedClass(own[row])] },
        }));
      return {
        results: {
          ...{ column, cycle: names, period, isUneven: isUneven(cycle), ...conditions },
          ...{ texts: steered.length, templates: new Set(steered.map((text) => units[text])).size },
          ...found,
          dial: { id: texts[dialled].id, value: names[values[dialled]], ...dial },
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
