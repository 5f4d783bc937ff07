/** How well a language model does the task that its answers set, and how that comes about by layer. */
import { range } from '../core/arrays.js';
import { type Matrix, rowOf } from '../core/matrix.js';
import { ignoreProgress } from '../core/progress.js';
import { type Estimate, groupedMean, groupedShare } from '../stats/intervals.js';
import { predictedClass } from '../stats/softmax.js';
import { type Agreement, agreementOf, matchClasses } from './agreement.js';
import { groupNumbers } from './fingerprint.js';
import { missingAmong, numberIn, plainLabel } from './labels.js';
import type { Columns } from './other-columns.js';
import { plainName } from './table.js';
import type { LabelledText } from './texts.js';

export interface TaskScore {
  /** The mean share of all probability that the answers hold. */
  share: Estimate;
  /** The accuracy among the answers, if a column names the right ones. */
  agreement?: Agreement & { column?: string };
}

export interface LensLayer {
  layer: string;
  /** The share of the texts whose answer at this layer is their final one. */
  settled: Estimate;
  accuracy?: Estimate;
}

/** The column that names the model's classes, and the position among them of each text's value, or -1. */
export interface Truth {
  column: string;
  classes: number[];
}

/** A run that was swept for a topic may hold the real labels beside it. */
export function labelColumnsIn(columns: Columns, own: string | undefined): string[] {
  return [...[...columns.keys()].filter((name) => plainName(name) === 'label'), ...(own ? [own] : [])];
}

/** What a text asks about may be among the answers too. It is the text's span, or the only answer that the text names. */
function isSubject(cells: readonly string[], texts: readonly LabelledText[], answers: readonly string[]): boolean {
  const subjects = texts.filter(({ text, span }, row) => {
    const named = answers.filter((answer) => text.toLowerCase().includes(answer.toLowerCase()));
    return [span, named.length === 1 && named[0]].some((own) => own && plainLabel(own) === plainLabel(cells[row]));
  });
  return 2 * subjects.length > texts.length;
}

/**
 * Any column of 0 and 1 would match a model whose classes are numbered, so only a column of labels is matched by number.
 * `asked` has a language model's texts.
 */
export function truthOf(
  columns: Columns,
  labelColumns: readonly string[],
  classes: string[],
  asked?: readonly LabelledText[],
): Truth | undefined {
  for (const column of new Set([...labelColumns, ...columns.keys()])) {
    const cells = columns.get(column) as string[];
    if (asked && plainName(column) !== 'label' && isSubject(cells, asked, classes)) continue;
    const isMissing = missingAmong(cells);
    const values = [...new Set(cells)].filter((cell) => !isMissing(cell));
    const classOf = values.length > 0 && matchClasses(values, [], classes);
    const isByName = values.every(
      (cell) => classes.map(plainLabel).includes(plainLabel(cell)) && Number.isNaN(numberIn(cell)),
    );
    if (classOf && (isByName || labelColumns.includes(column)))
      return { column, classes: cells.map((cell) => classes.indexOf(classOf.get(cell) as string)) };
  }
  return undefined;
}

export function meanShare(shares: readonly number[], groups: readonly number[]): Estimate {
  const { value, interval } = groupedMean(shares, groups);
  return { value, interval: [interval[0], Math.min(1, interval[1])] };
}

export interface AnswerTask {
  texts: LabelledText[];
  columns: Columns;
  answers: string[];
  truth?: Truth;
}

function agreementWith({ texts, columns, answers, truth }: AnswerTask, predicted: number[]): TaskScore['agreement'] {
  if (!truth) return undefined;
  const labelled = texts.map((text, row) => ({ ...text, label: answers[truth.classes[row]] ?? '' }));
  const names = predicted.map((answer) => answers[answer]);
  const learner = { seenTexts: new Set<string>() };
  const agreement = agreementOf({ texts: labelled, others: columns }, names, answers, learner, ignoreProgress);
  return agreement && { ...agreement, column: truth.column };
}

function choicesIn(logits: Matrix): number[] {
  return range(logits.rows).map((row) => predictedClass(rowOf(logits, row)));
}

export function taskScore(task: AnswerTask, logits: Matrix, shares: readonly number[]): TaskScore {
  return { share: meanShare(shares, groupNumbers(task.texts)), agreement: agreementWith(task, choicesIn(logits)) };
}

/** `lens` has each layer's logits, and its last are the model's own. */
export function lensScores(task: AnswerTask, lens: ReadonlyMap<string, Matrix>): LensLayer[] {
  const [choices, groups] = [Array.from(lens.values(), choicesIn), groupNumbers(task.texts)];
  return Array.from(lens.keys(), (layer, depth) => {
    const agreement = agreementWith(task, choices[depth]);
    const areSettled = choices[depth].map((answer, row) => answer === choices.at(-1)?.[row]);
    return {
      layer,
      settled: groupedShare(areSettled, groups),
      accuracy: agreement && { value: agreement.accuracy, interval: agreement.accuracyInterval },
    };
  });
}
