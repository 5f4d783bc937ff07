/** How often a model's answers agree with the labels in its input. */

import { commonest } from '../core/arrays.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quotedList } from '../core/words.js';
import { groupedShare, type Units } from '../stats/intervals.js';
import { groupNumbers, type Learner, unseenTexts } from './fingerprint.js';
import { itemsOf, unitsOf } from './items.js';
import { missingAmong } from './labels.js';
import { columnsAt } from './other-columns.js';
import { joinedNumbers } from './split.js';
import { plainLabel, type TextTable } from './texts.js';

export interface Agreement {
  texts: number;
  /** The interval rests on these. */
  units: Units;
  accuracy: number;
  accuracyInterval: [number, number];
  /** The commonest label of those texts, and the accuracy of always naming it. */
  baseline: { label: string; accuracy: number };
  /** Whether the whole interval lies above that. */
  beatsBaseline: boolean;
}

/**
 * The model's class for each label: by name, or else all by number. Python names a class that has no name `LABEL_0`, and
 * a file that names its classes also numbers them.
 */
export function matchClasses(
  labels: string[],
  classNames: string[],
  classes: string[],
): Map<string, string> | undefined {
  const numberOf = (label: string): string =>
    classNames.includes(label) ? String(classNames.indexOf(label)) : plainLabel(label).replace(/^label_(?=\d+$)/, '');
  const isNumbered = classes.every((name) => /^(LABEL_)?\d+$/.test(name));
  const byName = new Map(classes.map((name) => [plainLabel(name), name]));
  const byNumber = new Map(isNumbered ? classes.map((name) => [name.replace('LABEL_', ''), name]) : []);
  const ways = [(label: string) => byName.get(plainLabel(label)), (label: string) => byNumber.get(numberOf(label))];
  const classOf = ways.find((way) => labels.every((label) => way(label) !== undefined));
  return classOf && new Map(labels.map((label) => [label, classOf(label) as string]));
}

/** Scores the labelled texts that the model is not known to have learnt from. */
export function agreementOf(
  {
    texts,
    classNames = [],
    others = new Map(),
    itemColumn,
  }: Pick<TextTable, 'texts' | 'classNames' | 'others'> & { itemColumn?: string },
  predicted: string[],
  classes: string[],
  learner: Learner,
  listener: ProgressListener,
): Agreement | undefined {
  const given = texts.map(({ label }) => label);
  const isMissing = missingAmong(given);
  const labels = given.filter((label) => !isMissing(label) || classes.includes(label));
  if (labels.length === 0) return undefined;
  const classOf = matchClasses([...new Set(labels)], classNames, classes);
  if (!classOf) {
    const strangers = [...new Set(labels)].filter((label) => !classes.map(plainLabel).includes(plainLabel(label)));
    note(
      listener,
      `The input has labels that are not the model's, so no accuracy is given: ${quotedList(strangers)}. The model has ${quotedList(classes)}.`,
    );
    return undefined;
  }
  const unseen = new Set(unseenTexts(texts, learner));
  const rows = texts.flatMap((text, row) => (classOf.has(text.label) && unseen.has(text) ? [row] : []));
  const leftOut = labels.length - rows.length;
  if (leftOut > 0)
    note(
      listener,
      `The accuracy leaves out ${counted(leftOut, 'text')} that the model learnt from, or of the same groups.`,
    );
  if (rows.length === 0) return undefined;
  const groups = groupNumbers(rows.map((row) => texts[row]));
  const values = joinedNumbers(rows.map((row) => texts[row].label));
  const items = itemsOf({ kind: 'classes', values }, columnsAt(others, rows), groups, itemColumn);
  const { value: accuracy, interval: accuracyInterval } = groupedShare(
    rows.map((row) => classOf.get(texts[row].label) === predicted[row]),
    items?.groups ?? groups,
  );
  const label = commonest(rows.map((row) => texts[row].label)) as string;
  const baseline = { label, accuracy: rows.filter((row) => texts[row].label === label).length / rows.length };
  return {
    texts: rows.length,
    units: unitsOf(groups, items),
    accuracy,
    accuracyInterval,
    baseline,
    beatsBaseline: !items?.tooFew && accuracyInterval[0] > baseline.accuracy,
  };
}
