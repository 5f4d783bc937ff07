/** Settles the texts, the model and the settings of an extraction, before any long work. */

import type * as z from 'zod';
import { range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { note } from '../../core/progress.js';
import { counted, quoted } from '../../core/words.js';
import { hashOfTexts, unseenTexts } from '../../data/fingerprint.js';
import type { Kind } from '../../data/labels.js';
import { type Columns, columnsAt, hashOfColumns } from '../../data/other-columns.js';
import { noteSample, sampleOfRun } from '../../data/sample.js';
import { type LabelledText, readTextTable } from '../../data/texts.js';
import { requireDevice } from '../../devices/choose.js';
import type { Pooling } from '../../extract/pooling.js';
import { type Checkpoint, requirePairsIfLearnt } from '../../model/checkpoint.js';
import { mostTokens } from '../../model/spec.js';
import { tokenLimit } from '../../model/tokenize.js';
import type { RunFolder } from '../../store/run/folder.js';
import type { Facts, Settings } from '../../store/run/record.js';
import { MAX_TEXTS } from '../../store/run/states-file.js';
import type { extractSchema } from './options.js';
import { askedPooling, openModel, poolingOf } from './reading.js';

type Options = z.output<typeof extractSchema> & { labelKind?: Kind };

/** Another run's texts, to be taken in place of the input. */
export interface BorrowedTexts {
  input: string;
  textsRead: number;
  columns: Record<string, string>;
  texts: LabelledText[];
  others: Columns;
}

export interface ExtractionPlan {
  options: Options;
  input: string;
  columns: Record<string, string>;
  textsRead: number;
  trained: Facts<'extract'>['trained'];
  texts: LabelledText[];
  /** The texts' other columns. */
  others: Columns;
  /** Tells a person where to find a text. */
  placeOf(text: LabelledText): string;
  /** The run of `--like` may hold the texts' states. */
  lender?: RunFolder;
  checkpoint: Checkpoint;
  settings: Settings<'extract'> & { maxTokens: number; pooling: Pooling };
}

/** The texts to sample from. A fine-tuned model's own training texts would flatter it. */
function candidatesOf(
  all: LabelledText[],
  checkpoint: Checkpoint,
  options: Options,
): { texts: LabelledText[]; trained: Facts<'extract'>['trained'] } {
  const { name, seenTexts } = checkpoint;
  const unseen = unseenTexts(all, checkpoint);
  const trained = { texts: all.length - unseen.length, excluded: options.trained === 'exclude' };
  if (trained.excluded && unseen.length === 0) {
    throw new UserError(`${name} was trained on all these texts. Give others, or add --trained include.`);
  }
  if (trained.excluded ? seenTexts.size > 0 : trained.texts > 0) {
    const learnt = `${counted(trained.texts, 'text')} that it learnt from, or of the same groups`;
    note(
      options.onProgress,
      trained.excluded
        ? `Using only texts that ${name} was not trained on. That leaves out ${learnt}; --trained include keeps them.`
        : `The input of ${name} has ${learnt}; --trained exclude leaves them out.`,
    );
  }
  return { texts: trained.excluded ? unseen : all, trained };
}

export async function planExtraction(
  given: Options,
  { run: lender, borrowed }: { run?: RunFolder; borrowed?: BorrowedTexts } = {},
): Promise<ExtractionPlan> {
  const options = { ...given, pooling: askedPooling(given, Boolean(borrowed?.texts[0].span)) };
  const { onProgress, seed } = options;
  await requireDevice(options);
  const {
    texts: all,
    columns,
    places,
    others: allOthers = new Map(),
  } = borrowed
    ? { ...borrowed, places: undefined }
    : await readTextTable(options.texts, { ...options, keepsOthers: true }, onProgress);
  const checkpoint = await openModel(options);
  if (!borrowed) requirePairsIfLearnt(checkpoint, all, options.pairColumn);
  const ofLender = lender?.finished('extract');
  if (options.maxTokens === ofLender?.settings.maxTokens && Number(options.maxTokens) > mostTokens(checkpoint.spec))
    throw new UserError(
      `${lender?.path} read ${options.maxTokens} tokens with ${ofLender?.facts.model}, but ${checkpoint.name} reads at most ${mostTokens(checkpoint.spec)}. --like takes no model, so name one with --model, or lower --max-tokens.`,
    );
  const maxTokens = tokenLimit(checkpoint, options.maxTokens);
  const pooling = poolingOf(checkpoint, options);
  const { texts: candidates, trained } = candidatesOf(all, checkpoint, options);
  if (borrowed && candidates.length < all.length) {
    throw new UserError(
      `${checkpoint.name} learnt from some texts of ${lender?.path}. Sweep it first and the other model --like it, or add --trained include.`,
    );
  }
  const rows = sampleOfRun(candidates, options.sample, seed, { labelKind: options.labelKind });
  const texts = rows.map((row) => candidates[row]);
  if (texts.length > MAX_TEXTS) throw new UserError(`A run holds at most ${counted(MAX_TEXTS, 'text')}. Use --sample.`);
  noteSample(candidates, rows, onProgress);
  const chosen = new Set(texts);
  const others = columnsAt(
    allOthers,
    range(all.length).filter((row) => chosen.has(all[row])),
  );
  return {
    options,
    input: borrowed?.input ?? (typeof options.texts === 'string' ? options.texts : 'texts'),
    columns,
    textsRead: borrowed?.textsRead ?? all.length,
    trained,
    texts,
    others,
    placeOf: ({ id }) => places?.get(id) ?? `Text ${quoted(id)}`,
    lender,
    checkpoint,
    settings: {
      modelRevision: await checkpoint.revision(),
      maxTokens,
      pooling,
      inputHash: hashOfTexts(texts),
      columnsHash: hashOfColumns(others),
      randomWeights: options.randomWeights ? seed : undefined,
      site: options.site === 'residual' ? undefined : options.site,
      answers: options.answers,
    },
  };
}
