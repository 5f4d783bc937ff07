/** `train-detector` fits an Explainable Boosting Machine to the features of labelled texts. */

import { basename, join, resolve } from 'node:path';
import type * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { type Matrix, matrixFromRows } from '../../core/matrix.js';
import { parseOptions } from '../../core/options.js';
import { seededRandom } from '../../core/random.js';
import { quoted, quotedList } from '../../core/words.js';
import { groupNumbers, identify, textFingerprint } from '../../data/fingerprint.js';
import { itemSetting } from '../../data/items.js';
import { wholeText } from '../../data/pairs.js';
import { splitWithoutLeaks } from '../../data/split.js';
import type { LabelledText } from '../../data/texts.js';
import { type Detector, type DetectorSummary, detectorLogits, featureValues } from '../../detect/detector.js';
import { type FeatureRecipe, featureRecipe, measureTexts } from '../../detect/measurer.js';
import { toCsv } from '../../io/csv.js';
import { sha256OfJson, writeAtomically } from '../../io/files.js';
import { isFolderRevision, shareableName } from '../../model/files/locate.js';
import { fitBoostedModel } from '../../stats/boosting/fit.js';
import { importanceOf } from '../../stats/boosting/model.js';
import { FOLDS, groupedFolds } from '../../stats/folds.js';
import { groupedShare } from '../../stats/intervals.js';
import { predictionsOf, scoreLogits } from '../../stats/scores.js';
import { DETECTOR_FILES } from '../../store/detector-folder.js';
import type { Workspace } from '../../store/draft.js';
import { defaultFolder, inputName } from '../../store/records.js';
import { saveReport } from '../../store/report-files.js';
import { produceInto } from '../../store/result-folder.js';
import { compareWithBaselines } from '../../train/baselines.js';
import { readTrainingTexts, sharesOf, type TrainingTexts } from '../../train/data.js';
import { testItems } from '../../train/held-out-items.js';
import { type DetectorOptions, detectorSchema } from './options.js';

type Options = z.output<typeof detectorSchema>;
type Parts = Record<'train' | 'test', LabelledText[]>;

export interface DetectorResult extends DetectorSummary {
  /** The detector's folder. */
  model: string;
  /** The path of its `report.html`. */
  report: string;
}

function splitOf(given: Parts, options: Options): Parts {
  const items = (['train', 'test'] as const).flatMap((split) =>
    given[split].map((text) => ({ label: text.label, keys: identify(text).keys, split, text })),
  );
  const { train, test } = splitWithoutLeaks(items, sharesOf({ ...options, validationShare: 0 }), options);
  return { train: train.map(({ text }) => text), test: test.map(({ text }) => text) };
}

function requireEnough({ train }: Parts, classes: string[]): void {
  if (classes.length > 2)
    throw new UserError(
      `A detector tells two classes apart, but the labels are ${quotedList(classes)}. Merge them, or use finetune.`,
    );
  const groups = groupNumbers(train);
  const scarce = classes.find((name) => new Set(groups.filter((_, row) => train[row].label === name)).size < FOLDS);
  if (scarce !== undefined)
    throw new UserError(
      `Training needs ${FOLDS} separate texts or groups labelled ${quoted(scarce)}, beside the test texts. Give more.`,
    );
}

/** An encoder in a folder must be found again from any working folder. */
function portable(recipe: FeatureRecipe): FeatureRecipe {
  const { encoder } = recipe;
  return encoder && isFolderRevision(encoder.revision)
    ? { ...recipe, encoder: { ...encoder, model: resolve(encoder.model) } }
    : recipe;
}

/** The baselines choose their penalty on a fifth of the training texts, and then learn from all, as the detector did. */
function testDetector(
  logits: Matrix,
  parts: Parts,
  { classes, items }: TrainingTexts,
  { seed, onProgress }: Options,
): Pick<DetectorSummary, 'scores' | 'baselines' | 'comparisons' | 'errorRates'> {
  const [train, test] = [parts.train, parts.test].map((texts) =>
    texts.map((text) => ({ text: wholeText(text), label: classes.indexOf(text.label) })),
  );
  const [trainLabels, labels] = [train, test].map((cases) => cases.map(({ label }) => label));
  const [fold] = groupedFolds(trainLabels, groupNumbers(parts.train), seededRandom(seed, 'baselines'));
  const groups = groupNumbers(parts.test);
  const dataset = {
    train: fold.train.map((row) => train[row]),
    validation: fold.test.map((row) => train[row]),
    test,
    groups,
    items: testItems(items, parts.test),
    classWeights: classes.map(() => 1),
    learnsFromValidation: true,
  };
  const predictions = predictionsOf(logits);
  const errorRates = classes.map((_, label) => {
    const ofClass = (values: number[]): number[] => values.filter((_, row) => labels[row] === label);
    const isWrong = ofClass(predictions).map((predicted) => predicted !== label);
    return isWrong.length > 0 ? groupedShare(isWrong, ofClass(groups)) : null;
  });
  return {
    scores: scoreLogits(logits, labels, groups),
    ...compareWithBaselines(logits, dataset, onProgress),
    errorRates,
  };
}

async function trainInto(
  workspace: Workspace,
  parts: Parts,
  texts: TrainingTexts,
  recipe: FeatureRecipe,
  options: Options,
): Promise<DetectorSummary> {
  const { bags, pairs, seed, onProgress } = options;
  const [{ train, test }, { classes, given, textsRead }] = [parts, texts];
  const measured = await measureTexts([...train, ...test], recipe, options, workspace);
  const features = Object.keys(measured[0]);
  let done = 0;
  const model = fitBoostedModel(
    {
      features: matrixFromRows(train.map((_, row) => featureValues({ features }, measured[row]))),
      labels: train.map(({ label }) => classes.indexOf(label)),
      groups: groupNumbers(train),
    },
    { bags, pairs, seed },
    () => onProgress({ kind: 'progress', task: 'boost', unit: 'steps', done: ++done, total: 2 * bags }),
  );
  const seenTexts = [...new Set(train.map((text) => textFingerprint(wholeText(text))))].sort();
  const detector: Detector = { classes, features, recipe: portable(recipe), seenTexts, ...model };
  const summary: DetectorSummary = {
    input: inputName(options.texts),
    testInput: options.test === undefined ? null : inputName(options.test),
    encoder:
      recipe.encoder && `${shareableName(recipe.encoder.model, recipe.encoder.revision)} at ${recipe.encoder.revision}`,
    lexicon: options.lexicon === undefined ? null : basename(options.lexicon),
    parser: recipe.parser,
    bags,
    seed,
    classes,
    features: features.length,
    trained: train.length,
    sampled: { texts: given.train.length, of: textsRead },
    ...testDetector(detectorLogits(detector, measured.slice(train.length)), parts, texts, options),
    terms: model.terms
      .map((term) => ({ features: term.axes.map(({ feature }) => features[feature]), importance: importanceOf(term) }))
      .sort((a, b) => b.importance - a.importance),
  };
  const splits = (['train', 'test'] as const).flatMap((part) => parts[part].map(({ id, label }) => [id, part, label]));
  await writeAtomically(workspace.output(DETECTOR_FILES.model), JSON.stringify(detector));
  await writeAtomically(workspace.output('splits.csv'), toCsv([['id', 'part', 'label'], ...splits]));
  await saveReport(
    workspace.output,
    await (await import('../../report/detector/page.js')).renderDetector(summary, detector),
  );
  return summary;
}

/** Trains a detector, tests it, and saves it with a report. The same call resumes after an interruption. */
export async function trainDetector(given: DetectorOptions): Promise<DetectorResult> {
  const options = parseOptions(detectorSchema, given);
  const { bags, pairs, seed, force, onProgress } = options;
  const texts = await readTrainingTexts(options);
  const parts = splitOf(texts.given, options);
  requireEnough(parts, texts.classes);
  const recipe = await featureRecipe(options, onProgress);
  const settings = {
    encoder: recipe.encoder?.revision ?? 'none',
    lexicon: recipe.lexicon && `of checksum ${sha256OfJson(recipe.lexicon).slice(0, 12)}`,
    parser: recipe.parser,
    bags,
    pairs,
    seed,
    itemColumn: itemSetting(texts.items),
    inputHash: sha256OfJson([parts.train, parts.test].map((part) => part.map(sha256OfJson))),
  };
  const path = options.out ?? defaultFolder('models', inputName(options.texts), settings);
  // A transformer's folder would no longer load as one, so its config.json is in the way too.
  const files = [DETECTOR_FILES.model, 'splits.csv', 'report.html', 'config.json'];
  const summary = await produceInto(
    { path, recordName: DETECTOR_FILES.record, inputs: options, files, settings, force, onProgress },
    (workspace) => trainInto(workspace, parts, texts, recipe, options),
  );
  return { model: path, report: join(path, 'report.html'), ...summary };
}
