/** Sentence topology: how well the shape of a text's cloud of sentences tells the classes apart. */

import { join } from 'node:path';
import type * as z from 'zod';
import { designOf, FEWEST_GROUPS } from '../../analysis/design.js';
import { range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import type { Matrix } from '../../core/matrix.js';
import { parseOptions } from '../../core/options.js';
import { packageFile } from '../../core/package.js';
import { note } from '../../core/progress.js';
import { counted, quoted } from '../../core/words.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { itemSetting } from '../../data/items.js';
import { type Columns, columnsAt } from '../../data/other-columns.js';
import { wholeText } from '../../data/pairs.js';
import { noteSample, sampleRows } from '../../data/sample.js';
import { type LabelledText, readTextTable } from '../../data/texts.js';
import { measureInPieces, openEncoder, requireFewSentences, sentenceProducts } from '../../detect/measurer.js';
import { sentencesOfHalves, tidied } from '../../detect/prose.js';
import { bagProducts, type CloudSetting, EMBEDDINGS, type Products } from '../../detect/sentence-cloud.js';
import { type SentenceFindings, type SentenceTables, sentenceTables } from '../../detect/sentence-results.js';
import type * as SentencesWorker from '../../detect/sentence-study.js';
import { baselineAccuracy, type Sample, type SettingOutcome } from '../../detect/sentence-study.js';
import { tokensOf } from '../../detect/tagger.js';
import { sha256OfJson } from '../../io/files.js';
import { resultsOf } from '../../jobs/pieces.js';
import { fittingThreads, type ThreadCall, withThreads } from '../../jobs/threads.js';
import { type Checkpoint, openCheckpoint } from '../../model/checkpoint.js';
import { shareableName } from '../../model/files/locate.js';
import type { Workspace } from '../../store/draft.js';
import { defaultFolder, inputName } from '../../store/records.js';
import { saveReport, saveTable } from '../../store/report-files.js';
import { produceInto } from '../../store/result-folder.js';
import { withItems } from '../../train/held-out-items.js';
import { type SentencesOptions, sentencesSchema } from './options.js';

type Options = z.output<typeof sentencesSchema>;
type SplitText = LabelledText & { sentences: string[] };

export interface SentencesResult extends SentenceTables {
  run: string;
  /** The path of `report.html`. */
  report: string;
}

const TABLES = ['results', 'bars', 'baselines'] as const;
/** The figures have colours for this many labels. */
const MAX_LABELS = 8;
const FEWEST_SENTENCES = 5;
/** The SVM holds a number for every pair of texts, several times over. */
const MAX_TEXTS = 5000;
const BYTES_PER_PAIR = 24;

async function readSplitTexts(options: Options): Promise<{ all: SplitText[]; columns: Columns; textsRead: number }> {
  const {
    texts,
    sentences,
    others = new Map(),
  } = await readTextTable(options.texts, { ...options, needsLabels: true, keepsOthers: 'quietly' }, options.onProgress);
  const rows = sampleRows(texts, options.sample, options.seed);
  noteSample(texts, rows, options.onProgress);
  if (rows.length > MAX_TEXTS)
    throw new UserError(`sentences takes at most ${counted(MAX_TEXTS, 'text')}. Use --sample.`);
  const all = rows.map((row) => ({
    ...texts[row],
    text: wholeText(texts[row]),
    textPair: undefined,
    sentences: sentences?.[row].map(tidied).filter(Boolean) ?? sentencesOfHalves(texts[row]),
  }));
  return { all, columns: columnsAt(others, rows), textsRead: texts.length };
}

function sampleOf(texts: SplitText[], labels: Set<string>, seed: number): { sample: Sample; names: string[] } {
  if (labels.size > MAX_LABELS)
    throw new UserError(
      `sentences takes at most ${MAX_LABELS} labels, not ${labels.size}. Merge some, or leave some out.`,
    );
  const groups = groupNumbers(texts);
  const design = designOf(
    texts.map(({ label }) => label),
    groups,
    seed,
  );
  const names = design?.classes.map(({ name }) => name) ?? [];
  if (!design || names.length < labels.size) {
    const rarest = [...labels]
      .filter((label) => !names.includes(label))
      .map((label) => `${texts.filter((text) => text.label === label).length} ${quoted(label)}`);
    throw new UserError(
      `sentences needs 2 to 8 labels, each with ${FEWEST_GROUPS} separate texts or groups of at least ${FEWEST_SENTENCES} sentences, but such texts are: ${rarest.slice(0, 4).join(', ')}. Give more, or longer ones.`,
    );
  }
  return { names, sample: { labels: design.labels, classCount: names.length, folds: design.folds, groups } };
}

async function embed(
  texts: SplitText[],
  encoder: Checkpoint,
  workspace: Workspace,
  options: Options,
): Promise<Matrix[]> {
  const opened = await openEncoder(encoder, options.threads);
  const products = await measureInPieces(
    { name: 'embed', settings: [workspace.lineage, 'embed'] },
    texts.map(({ sentences }) => sentences),
    async (batch) => (await sentenceProducts(opened, batch)).map(({ data }) => [...data]),
    workspace,
    options.onProgress,
  ).finally(opened.dispose);
  return texts.map(({ sentences: { length } }, text) => ({
    rows: length,
    columns: length,
    data: Float64Array.from(products[text]),
  }));
}

function settingsOf({ complex, embedding }: Options): CloudSetting[] {
  // A mix of angles is no Euclidean distance, which Alpha needs.
  const embeddings = embedding ? [embedding] : complex === 'alpha' ? (['bow', 'sbert'] as const) : EMBEDDINGS;
  return embeddings.flatMap((own) => [false, true].map((smoothed) => ({ embedding: own, smoothed, complex })));
}

function studyAll(
  texts: Partial<Products>[],
  sample: Sample,
  workspace: Workspace,
  options: Options,
): Promise<SettingOutcome[]> {
  const settings = settingsOf(options);
  const concurrency = fittingThreads(Math.min(options.threads, settings.length), BYTES_PER_PAIR * texts.length ** 2);
  return withThreads(
    packageFile('dist/detect/sentence-study.js'),
    concurrency,
    (call: ThreadCall<typeof SentencesWorker>) =>
      resultsOf<CloudSetting, SettingOutcome>(
        {
          name: 'classify',
          settings: [workspace.lineage, 'predictions'],
          pieces: settings,
          format: 'json',
          unit: 'steps',
          concurrency,
          compute: (setting) => call('studySetting', { texts, sample, setting }),
        },
        workspace,
        options.onProgress,
      ),
  );
}

function lemmasOf(sentence: string): string[] {
  return tokensOf(sentence).flatMap(({ lemma, isWord }) => (isWord ? [lemma] : []));
}

/** Runs every embedding, smoothing, dimension and classifier, and writes a report. */
export async function sentences(given: SentencesOptions): Promise<SentencesResult> {
  const options = parseOptions(sentencesSchema, given);
  const { complex, embedding, seed, force, onProgress } = options;
  const { all, columns, textsRead } = await readSplitTexts(options);
  const long = range(all.length).filter((row) => all[row].sentences.length >= FEWEST_SENTENCES);
  const { texts, items } = withItems(
    long.map((row) => all[row]),
    columnsAt(columns, long),
    options,
  );
  for (const { id, sentences } of texts) requireFewSentences(id, sentences);
  note(onProgress, `Left out ${counted(all.length - texts.length, 'text')} of under ${FEWEST_SENTENCES} sentences.`);
  const { sample, names } = sampleOf(texts, new Set(all.map(({ label }) => label)), seed);
  const encoder = embedding === 'bow' ? undefined : await openCheckpoint(options.encoder, onProgress);
  const modelRevision = (await encoder?.revision()) ?? null;
  const settings = {
    modelRevision,
    complex,
    embedding: embedding ?? null,
    seed,
    itemColumn: itemSetting(items),
    inputHash: sha256OfJson(all.map(sha256OfJson)),
  };
  const input = inputName(options.texts);
  const path = options.out ?? defaultFolder('runs', input, settings);

  const tables = await produceInto(
    {
      path,
      recordName: 'sentences.json',
      inputs: options,
      files: ['report.html', ...TABLES.map((name) => `${name}.csv`)],
      settings,
      force,
      onProgress,
    },
    async (workspace) => {
      const sbert = encoder && (await embed(texts, encoder, workspace, options));
      const products = texts.map(({ sentences }, text) => ({
        bow: bagProducts(sentences.map(lemmasOf)),
        sbert: sbert?.[text],
      }));
      const outcomes = await studyAll(products, sample, workspace, options);
      const countOf = (among: SplitText[], name: string): number => among.filter(({ label }) => label === name).length;
      const findings: SentenceFindings = {
        input,
        sampled: { texts: all.length, of: textsRead },
        encoder: modelRevision && `${shareableName(options.encoder, modelRevision)} at ${modelRevision}`,
        seed,
        classes: names.map((name) => ({
          name,
          texts: countOf(texts, name),
          leftOut: countOf(all, name) - countOf(texts, name),
        })),
        sample: { ...sample, items },
        sentenceCount: baselineAccuracy(
          texts.map(({ sentences }) => sentences.length),
          sample,
        ),
        settings: settingsOf(options).map((setting, position) => ({ ...setting, ...outcomes[position] })),
      };
      const made = sentenceTables(findings);
      await saveReport(
        workspace.output,
        await (await import('../../report/sentences/page.js')).renderSentences(findings, made),
      );
      for (const name of TABLES) {
        const rows = made[name].map(({ interval: [low, high], ...row }) => ({ ...row, low, high }));
        await saveTable(workspace.output, `${name}.csv`, rows);
      }
      return made;
    },
  );
  return { run: path, report: join(path, 'report.html'), ...tables };
}
