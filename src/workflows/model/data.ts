/** Reads, checks and splits the texts for fine-tuning. */
import { UserError } from '../../core/errors.js';
import { note } from '../../core/progress.js';
import { counted, quoted, quotedList } from '../../core/words.js';
import { linksOf } from '../../data/fingerprint.js';
import { sampleRows } from '../../data/sample.js';
import { linkedSets, PARTS, type Part, splitItems } from '../../data/split.js';
import { type LabelledText, plainLabel, readTextTable, type TextSource } from '../../data/texts.js';
import { sha256OfJson } from '../../io/files.js';
import type { Checkpoint } from '../../model/checkpoint.js';
import type { TokenizedText } from '../../model/tokenizer.js';
import { DEFAULTS } from '../options.js';
import { tokenizeAll } from '../tokenize.js';
import type { ParsedFinetuneOptions } from '../training-options.js';

/** A text ready for training. */
export interface Case extends TokenizedText {
  id: string;
  text: string;
  label: number;
  fingerprint: string;
}

export interface TrainingTexts {
  columns: Record<string, string>;
  /** By the part that they were given for. Those given for training may yet be split. */
  given: Record<Part, LabelledText[]>;
  classes: string[];
}

export async function readTrainingTexts(options: ParsedFinetuneOptions): Promise<TrainingTexts> {
  const read = (source: TextSource): ReturnType<typeof readTextTable> =>
    readTextTable(source, { ...options, needsLabels: true }, options.onProgress);
  const { texts, columns } = await read(options.texts);
  const train = sampleRows(texts, options.sample, options.seed).map((row) => texts[row]);
  if (train.length < texts.length)
    note(options.onProgress, `Sampled ${train.length} of ${counted(texts.length, 'text')}.`);
  const classes = [...new Set(train.map(({ label }) => label))].sort(
    new Intl.Collator('en', { numeric: true }).compare,
  );
  if (classes.length < 2)
    throw new UserError(`Every text has the label ${quoted(classes[0])}. Give texts of at least two classes.`);
  if (classes.length > train.length / 2) {
    throw new UserError(
      `${counted(train.length, 'text')} have ${classes.length} different labels. Check --label-column, or give several texts of each class.`,
    );
  }

  const spellings = new Map(classes.map((name) => [plainLabel(name), name]));
  const readOwn = async (part: 'validation' | 'test'): Promise<LabelledText[]> =>
    (options[part] ? (await read(options[part])).texts : []).map((text) => {
      const label = spellings.get(plainLabel(text.label));
      if (label) return { ...text, label };
      throw new UserError(
        `--${part} has the label ${quoted(text.label)}, which no training text has. Use only ${quotedList(classes)}.`,
      );
    });
  return { columns, classes, given: { train, validation: await readOwn('validation'), test: await readOwn('test') } };
}

function sharesOf(options: ParsedFinetuneOptions): Record<Part, number> {
  const [validation, test] = (['validation', 'test'] as const).map((part) => {
    const share = options[`${part}Share`];
    if (options[part] && share !== undefined)
      throw new UserError(`--${part} and --${part}-share both choose those texts. Leave one out.`);
    return options[part] ? 0 : (share ?? DEFAULTS.partShare);
  });
  if (validation + test >= 1)
    throw new UserError('The two shares leave no texts to train on. Lower --validation-share or --test-share.');
  return { train: 1 - validation - test, validation, test };
}

/** Nothing in one part is a duplicate of anything in another, or in the same group. */
export function splitTexts(
  { given, classes }: TrainingTexts,
  base: Checkpoint,
  maxTokens: number,
  options: ParsedFinetuneOptions,
): Record<Part, Case[]> {
  const texts = PARTS.flatMap((part) => given[part].map((text) => ({ ...text, part })));
  const tokenized = tokenizeAll(texts, base, maxTokens, options.onProgress);
  const items = texts.map((text, row) => {
    // Texts that differ only past the token limit are duplicates to the model.
    const keys = [...linksOf(text).keys, sha256OfJson(tokenized[row].ids.join())];
    return { ...text, ...tokenized[row], keys, fingerprint: keys[0], mustTrain: base.seenTexts.has(keys[0]) };
  });
  const learnt = items.find(({ part, mustTrain }) => part === 'test' && mustTrain);
  if (learnt)
    throw new UserError(
      `${options.model} has already learnt from the text ${quoted(learnt.id)} of --test. Use other texts there.`,
    );

  // Where the user's files overlap, the test texts stay, and then the validation texts.
  const kept = linkedSets(items)
    .flatMap((rows) => rows.filter((row) => items[row].part === items[rows[rows.length - 1]].part))
    .sort((a, b) => a - b)
    .map((row) => items[row]);
  const dropped = items.length - kept.length;
  if (dropped > 0)
    note(
      options.onProgress,
      `Left out ${counted(dropped, 'text')} with a duplicate or a group in the --validation or --test texts.`,
    );

  const own = kept.filter(({ part }) => part === 'train');
  for (const [row, part] of splitItems(own, sharesOf(options), options.seed).entries()) own[row].part = part;
  const labelOf = new Map(classes.map((name, label) => [name, label]));
  const [train, validation, test] = PARTS.map((part) =>
    kept
      .filter((item) => item.part === part)
      .map(
        ({ id, text, label, ids, truncated, fingerprint }): Case => ({
          id,
          text,
          label: labelOf.get(label) as number,
          ids,
          truncated,
          fingerprint,
        }),
      ),
  );
  const empty = PARTS.find((part) => ({ train, validation, test })[part].length === 0);
  const trained = new Set(train.map(({ label }) => label));
  const untrained = classes.find((_, label) => !trained.has(label));
  if (empty || untrained) {
    const fault = empty
      ? `No texts are left for the ${empty} part`
      : `No training text is left with the label ${quoted(untrained as string)}`;
    throw new UserError(
      `${fault}, as groups and duplicates stay on one side. Give more texts, or use --group-column none.`,
    );
  }
  return { train, validation, test };
}
