/** Reads, checks and splits the texts for fine-tuning. */

import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quoted, quotedList } from '../core/words.js';
import { identify } from '../data/fingerprint.js';
import { type Columns, columnsAt } from '../data/other-columns.js';
import { wholeText } from '../data/pairs.js';
import { sampleRows } from '../data/sample.js';
import { SPLITS, type SplitName, splitWithoutLeaks, TEST_SHARE } from '../data/split.js';
import {
  type ColumnChoices,
  type LabelledText,
  plainLabel,
  readTextTable,
  type TextSource,
  type TextTable,
} from '../data/texts.js';
import type { Checkpoint } from '../model/checkpoint.js';
import { tokenizeAll } from '../model/tokenize.js';
import type { TokenizedText } from '../model/tokenizer/frame.js';
import type { Units } from '../stats/intervals.js';
import { withItems } from './held-out-items.js';

/** A text ready for training. */
export interface Case extends TokenizedText {
  id: string;
  /** This holds both texts of a pair. */
  text: string;
  group: string;
  item?: string;
  label: number;
  fingerprints: string[];
}

export interface TrainingTexts {
  columns: Record<string, string>;
  /** The texts are listed as the user gave them. The training texts may still be split. */
  given: Record<SplitName, LabelledText[]>;
  classes: string[];
  /** How many texts the input has, before any sampling. */
  textsRead: number;
  /** The items that the labels belong to, if there are any. */
  items?: Units;
}

interface SplitOptions extends ColumnChoices {
  texts: TextSource;
  sample: number | 'all';
  validation?: TextSource;
  test?: TextSource;
  validationShare?: number;
  testShare?: number;
  itemColumn?: string;
  seed: number;
  onProgress: ProgressListener;
}

const ENOUGH_TO_CLAIM = 10;

type Part = Pick<TextTable, 'texts' | 'others'>;

/** A column of the training texts is empty where another file lacks it. */
function joinedColumns(parts: Part[]): Columns {
  const cellsOf = (name: string): string[] =>
    parts.flatMap(({ texts, others }) => others?.get(name) ?? texts.map(() => ''));
  return new Map(Array.from(parts[0].others?.keys() ?? [], (name) => [name, cellsOf(name)]));
}

export async function readTrainingTexts(options: SplitOptions): Promise<TrainingTexts> {
  const rules = {
    ...options,
    needsLabels: true,
    keepsOthers: 'quietly' as const,
    isOneOfSeveral: Boolean(options.validation ?? options.test),
  };
  const read = (source: TextSource): ReturnType<typeof readTextTable> =>
    readTextTable(source, rules, options.onProgress);
  const { texts, columns, others, classNames = [] } = await read(options.texts);
  const rows = sampleRows(texts, options.sample, options.seed);
  const train = rows.map((row) => texts[row]);
  if (train.length < texts.length)
    note(options.onProgress, `Sampled ${train.length} of ${counted(texts.length, 'text')}.`);
  // Classes that the file numbers keep their order, so that Python can score the model on the same dataset.
  const { compare } = new Intl.Collator('en', { numeric: true });
  const classes = [...new Set(train.map(({ label }) => label))].sort(
    (a, b) => classNames.indexOf(a) - classNames.indexOf(b) || compare(a, b),
  );
  if (classes.length < 2) {
    const remedy = train.length < texts.length ? 'Raise --sample, or give' : 'Give';
    throw new UserError(`Every text has the label ${quoted(classes[0])}. ${remedy} texts of at least two classes.`);
  }
  if (classes.length > train.length / 2) {
    throw new UserError(
      `${counted(train.length, 'text')} have ${classes.length} different labels. Check --label-column, or give several texts of each class.`,
    );
  }

  const spellings = new Map(classes.map((name) => [plainLabel(name), name]));
  const readOwn = async (part: 'validation' | 'test'): Promise<Part> => {
    if (!options[part]) return { texts: [] };
    const own = await read(options[part]);
    if (Boolean(own.columns.pair) !== Boolean(columns.pair))
      throw new UserError(
        `The training texts are ${columns.pair ? '' : 'not '}pairs, but those of --${part} are${columns.pair ? ' not' : ''}. Give both files the same columns.`,
      );
    const respelt = own.texts.map((text) => {
      const label = spellings.get(plainLabel(text.label));
      if (label) return { ...text, label };
      throw new UserError(
        `--${part} has the label ${quoted(text.label)}, which no training text has. Use only ${quotedList(classes)}.`,
      );
    });
    return { ...own, texts: respelt };
  };
  const parts = [
    { texts: train, others: others && columnsAt(others, rows) },
    await readOwn('validation'),
    await readOwn('test'),
  ];
  const { texts: all, items } = withItems(
    parts.flatMap((part) => part.texts),
    joinedColumns(parts),
    options,
    {
      trained: train.length,
      unknown: [...(others?.keys() ?? [])].filter((name) => parts.some((part) => part.others?.has(name) === false)),
    },
  );
  const tested = Math.round((items?.count ?? 0) * (options.testShare ?? TEST_SHARE));
  if (items && !items.tooFew && !options.test && tested < ENOUGH_TO_CLAIM)
    note(
      options.onProgress,
      `About ${tested} of them will test it, and a claim takes about ${ENOUGH_TO_CLAIM}. For that, raise --test-share or give more items.`,
    );
  const [first, validation, test] = parts.map((part) => all.splice(0, part.texts.length));
  return { columns, classes, items, textsRead: texts.length, given: { train: first, validation, test } };
}

export function sharesOf(options: SplitOptions): Record<SplitName, number> {
  const [validation, test] = (['validation', 'test'] as const).map((part) => {
    const share = options[`${part}Share`];
    if (options[part] && share !== undefined)
      throw new UserError(`--${part} and --${part}-share both choose those texts. Leave one out.`);
    return options[part] ? 0 : (share ?? TEST_SHARE);
  });
  if (validation + test >= 1)
    throw new UserError('The two shares leave no texts to train on. Lower --validation-share or --test-share.');
  return { train: 1 - validation - test, validation, test };
}

/** Training needs every class. Validation and testing mean nothing with fewer than two. */
function requireClasses(
  part: SplitName,
  cases: Case[],
  classes: string[],
  remedy: string,
  listener: ProgressListener,
): void {
  const present = new Set(cases.map(({ label }) => label));
  const missing = classes.filter((_, label) => !present.has(label));
  if (missing.length === 0) return;
  const fault = `The ${part} part has no texts labelled ${quotedList(missing)}. ${remedy}.`;
  if (part === 'train' || present.size < 2) throw new UserError(fault);
  note(listener, fault);
}

/** Nothing in one part is a duplicate of anything in another, or in the same group. */
export function splitTexts(
  { given, classes }: TrainingTexts,
  base: Checkpoint,
  maxTokens: number,
  options: SplitOptions,
): Record<SplitName, Case[]> {
  const texts = SPLITS.flatMap((part) => given[part].map((text) => ({ ...text, split: part })));
  const tokenized = tokenizeAll(texts, base, maxTokens, options.onProgress);
  const items = texts.map((text, row) => {
    const identity = identify(text, tokenized[row].ids);
    return {
      ...text,
      text: wholeText(text),
      textPair: undefined,
      ...tokenized[row],
      ...identity,
      mustTrain: identity.fingerprints.some((print) => base.seenTexts.has(print)),
    };
  });
  const learnt = items.filter(({ mustTrain }) => mustTrain);
  const leak = learnt.find(({ split }) => split !== 'train');
  if (leak)
    throw new UserError(
      `${base.name} has already learnt from the text ${quoted(leak.id)} of --${leak.split}. Use other texts there.`,
    );
  if (learnt.length > 0)
    note(
      options.onProgress,
      `${base.name} has already learnt from ${counted(learnt.length, 'text')}, which all go to training.`,
    );

  const splits = splitWithoutLeaks(items, sharesOf(options), options);
  const labelOf = new Map(classes.map((name, label) => [name, label]));
  const casesIn = (split: SplitName): Case[] =>
    splits[split].map((item) => ({ ...item, label: labelOf.get(item.label) as number }));
  const parts = { train: casesIn('train'), validation: casesIn('validation'), test: casesIn('test') };

  const remedyFor = (part: SplitName): string => {
    if (part === 'train') return 'The --validation or --test texts repeat them or their groups. Give separate ones';
    if (options[part]) return `Give --${part} texts of every class, that no other file repeats`;
    if (learnt.length > 0) return `Give more texts that ${base.name} has not learnt from`;
    if (given.train.some(({ group }) => group))
      return 'Groups stay on one side. Give more groups of each class, or use --group-column none';
    return 'Give at least three different texts of each class';
  };
  for (const part of SPLITS) requireClasses(part, parts[part], classes, remedyFor(part), options.onProgress);
  return parts;
}
