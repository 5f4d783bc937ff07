/** `finetune` trains a classifier on labelled texts, and saves it as a Hugging Face folder. */

import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { maximum, sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { type Matrix, rowOf } from '../../core/matrix.js';
import { parseOptions, settle } from '../../core/options.js';
import { VERSION } from '../../core/package.js';
import { note } from '../../core/progress.js';
import { bytesIn, type FloatTensor } from '../../core/tensor.js';
import { counted, fileSize } from '../../core/words.js';
import { groupNumbers } from '../../data/fingerprint.js';
import { itemSetting } from '../../data/items.js';
import { SPLITS, type SplitName } from '../../data/split.js';
import { chooseDevice, networkWork, requireDevice, type Work } from '../../devices/choose.js';
import type { Device } from '../../engine/computation.js';
import { toCsv } from '../../io/csv.js';
import { sha256OfJson, writeAtomically } from '../../io/files.js';
import { type Checkpoint, openCheckpoint, requireEncoder } from '../../model/checkpoint.js';
import { type Classified, createClassifier } from '../../model/classifier.js';
import { requireMemory, weightBytes } from '../../model/memory.js';
import { weightName } from '../../model/parts.js';
import { classifierFiles, readInheritance, saveClassifier } from '../../model/save.js';
import { operationsPerToken, type Spec } from '../../model/spec.js';
import { tokenLimit } from '../../model/tokenize.js';
import { modelCard } from '../../report/training/model-card.js';
import { renderTrainingReport } from '../../report/training/page.js';
import { hitsOf } from '../../stats/comparisons.js';
import { pairedDifference, type Units } from '../../stats/intervals.js';
import { denseRows, logitsOf } from '../../stats/logistic.js';
import { accuracyOf, confidencesOf, logLoss, predictionsOf, scoreLogits } from '../../stats/scores.js';
import { predictedClass, softmax } from '../../stats/softmax.js';
import type { Output } from '../../store/draft.js';
import type { CheckpointFiles } from '../../store/model/checkpoint-files.js';
import { Checkpoints } from '../../store/model/checkpoints.js';
import { ModelFolder } from '../../store/model/folder.js';
import { defaultFolder, inputName } from '../../store/records.js';
import { saveReport } from '../../store/report-files.js';
import { compareWithBaselines } from '../../train/baselines.js';
import { calibrate, calibrationWeights, lastLayerOf } from '../../train/calibrate.js';
import { type Case, readTrainingTexts, splitTexts } from '../../train/data.js';
import { testItems } from '../../train/held-out-items.js';
import { bestEvaluation, type Evaluation, type History } from '../../train/history.js';
import { initialWeights } from '../../train/initial-weights.js';
import { stepsKept, train } from '../../train/loop.js';
import { classCounts, recipeSchema } from '../../train/recipe.js';
import { Schedule } from '../../train/schedule.js';
import type { TrainingSettings, TrainingSummary } from '../../train/summary.js';
import { Trainer } from '../../train/trainer.js';
import { type FinetuneOptions, finetuneSchema, type ParsedFinetuneOptions } from './options.js';

export interface FinetuneResult extends TrainingSummary {
  /** The model's folder. */
  model: string;
  /** The path of its `report.html`. */
  report: string;
}

/** All that is known before any long work. */
interface Plan {
  options: ParsedFinetuneOptions;
  input: string;
  columns: Record<string, string>;
  base: Checkpoint;
  /** The base model's spec, with the head that is asked for. */
  spec: Spec;
  classes: string[];
  parts: Record<SplitName, Case[]>;
  /** Test texts that share a number are not independent. */
  testGroups: number[];
  testItems?: Units;
  /** The steps after which a model is to be kept. */
  keptSteps: number[];
  settings: TrainingSettings;
}

/** The best weights' outputs, before calibration. */
interface Trained {
  history: History;
  plannedSteps: number;
  classWeights: number[];
  validation: Classified;
  test: Classified;
}

/** A model that is saved, with what its report needs. */
interface Saved extends Trained {
  device: string;
  /** These are calibrated. */
  testLogits: Matrix;
}

function labelsOf(cases: Case[]): number[] {
  return cases.map(({ label }) => label);
}

/** The BiLSTM has the source notebook's size. It is unrolled, so its graph grows with the tokens. */
const BILSTM = { layers: 4, width: 64, mostTokens: 128 };

function withHead(
  base: Checkpoint,
  { head, maxTokens: asked }: ParsedFinetuneOptions,
): { spec: Spec; maxTokens: number } {
  const spec = { ...base.spec, bilstm: undefined };
  const maxTokens = tokenLimit({ ...base, spec }, asked);
  if (head === 'linear') return { spec, maxTokens };
  const { layers, width } = base.spec.bilstm ?? BILSTM;
  if ((asked ?? 0) > BILSTM.mostTokens)
    throw new UserError(`--head bilstm reads at most ${BILSTM.mostTokens} tokens. Lower --max-tokens.`);
  const steps = Math.min(maxTokens, BILSTM.mostTokens);
  return { spec: { ...spec, bilstm: { layers, width, steps } }, maxTokens: steps };
}

function stepsToKeep(schedule: Schedule, count = 0): number[] {
  if (count <= schedule.steps + 1) return schedule.evenSteps(count);
  throw new UserError(
    `The training has ${counted(schedule.steps, 'step')}, so it can keep at most ${schedule.steps + 1} models. Lower --keep-checkpoints.`,
  );
}

async function planTraining(options: ParsedFinetuneOptions): Promise<Plan> {
  const texts = await readTrainingTexts(options);
  const base = await openCheckpoint(options.model, options.onProgress);
  requireEncoder(base, 'be fine-tuned');
  const blocks = base.spec.blocks;
  if (options.freeze > blocks) throw new UserError(`${options.model} has ${counted(blocks, 'block')}. Lower --freeze.`);
  const { spec, maxTokens } = withHead(base, options);
  const parts = splitTexts(texts, base, maxTokens, options);
  requireMemory(base, maximum(parts.train.map(({ ids }) => ids.length)), true);
  const contents = SPLITS.map((part) =>
    parts[part].map(({ id, text, label, parts: [, second] }) =>
      sha256OfJson([id, text, texts.classes[label], ...(second ?? [])]),
    ),
  );
  const settings = {
    modelRevision: await base.revision(),
    maxTokens,
    head: options.head,
    ...settle(recipeSchema, options, {
      // Whoever names a rate of dropout expects it to be used throughout.
      ...(options.dropout && { dropoutUntil: 1 }),
      // An early stop would leave fewer models than were asked for.
      ...(options.keepCheckpoints && { patience: 0 }),
    }),
    inputHash: sha256OfJson(contents),
    itemColumn: itemSetting(texts.items),
    ...(options.keepCheckpoints && { keepCheckpoints: options.keepCheckpoints }),
  };
  return {
    options,
    input: inputName(options.texts),
    columns: texts.columns,
    base,
    spec,
    classes: texts.classes,
    parts,
    testGroups: groupNumbers(parts.test),
    testItems: testItems(texts.items, parts.test),
    keptSteps: stepsToKeep(new Schedule(parts.train, settings), options.keepCheckpoints),
    settings,
  };
}

/** Trains from the last checkpoint, if any, and leaves the best weights in `weights`. */
async function trainBest(
  { options, spec, parts, settings, keptSteps }: Plan,
  device: Device,
  weights: Record<string, FloatTensor>,
  files: CheckpointFiles,
  keep: (step: number) => Promise<void>,
): Promise<Trained> {
  const { onProgress, checkpointSeconds } = options;
  const trainer = new Trainer(device, spec, weights, parts.train, settings);
  const schedule = new Schedule(parts.train, settings);
  const checkpoints = new Checkpoints(files, trainer, keptSteps.length * bytesIn(weights));
  const history = await checkpoints.resume();
  if (history.losses.length > 0) note(onProgress, `Resuming after step ${history.losses.length} of ${schedule.steps}.`);
  const classifier = await createClassifier(device, spec, { constants: {}, variables: weights });
  const classify = (part: SplitName): Promise<Classified> => classifier.run(parts[part]);
  const validate = async (): Promise<Omit<Evaluation, 'step'>> => {
    const [{ logits }, labels] = [await classify('validation'), labelsOf(parts.validation)];
    return { loss: logLoss(logits, labels, trainer.classWeights), accuracy: accuracyOf(logits, labels) };
  };
  try {
    const save = (isBest: boolean): Promise<void> => checkpoints.save(history, isBest);
    await train(
      { trainer, schedule, patience: settings.patience, history, checkpointSeconds, validate, save, keptSteps, keep },
      onProgress,
    );
    const stop = history.losses.length < schedule.steps ? 'Stopped early. ' : '';
    note(
      onProgress,
      `${stop}Testing the weights after step ${bestEvaluation(history)?.step}, which have the lowest validation loss.`,
    );
    await trainer.dispose();
    await checkpoints.restoreBest(history);
    return {
      history,
      plannedSteps: schedule.steps,
      classWeights: trainer.classWeights,
      validation: await classify('validation'),
      test: await classify('test'),
    };
  } finally {
    await trainer.dispose();
    await classifier.dispose();
  }
}

/** The backward pass costs two forward ones. A weight has two moments, and all three are read and written. */
function trainingWork({ base, parts, settings }: Plan, weights: Record<string, FloatTensor>): Work {
  const tokens = settings.epochs * sum(parts.train.map(({ ids }) => ids.length));
  const steps = (settings.epochs * parts.train.length) / settings.batchSize;
  return networkWork(3 * tokens * operationsPerToken(base.spec), 4 * bytesIn(weights), 6 * bytesIn(weights) * steps);
}

function countsOf({ parts, classes }: Plan): Record<SplitName, number[]> {
  const [train, validation, test] = SPLITS.map((part) => classCounts(parts[part], classes.length));
  return { train, validation, test };
}

/** Trains, calibrates and saves the model. */
async function saveModel(folder: ModelFolder, plan: Plan): Promise<Saved> {
  const { options, base, spec, classes, parts, settings, keptSteps } = plan;
  const inheritance = await readInheritance(base);
  const kept = folder.keptModels(classifierFiles(inheritance), keptSteps);
  if (keptSteps.length > 0)
    note(
      options.onProgress,
      `Keeping ${keptSteps.length} models takes ${fileSize(keptSteps.length * weightBytes(spec))} of disk, beside the final one. They are from after steps ${keptSteps.join(', ')}.`,
    );
  const weights = await initialWeights(spec, await base.openWeights(), classes, settings.seed);
  const device = await chooseDevice(options, trainingWork(plan, weights));
  const sizes = SPLITS.map((part) => `${parts[part].length} ${part}`).join(', ');
  note(options.onProgress, `Training on ${device.name} with ${classes.length} classes. Texts: ${sizes}.`);
  // The validation texts choose the checkpoint and calibrate it, so they count as learnt from. Every kept model
  // lists the same texts, the start too, so that a sweep leaves out the same ones for all.
  const seen = new Set([
    ...base.seenTexts,
    ...[...parts.train, ...parts.validation].flatMap(({ fingerprints }) => fingerprints),
  ]);
  const write = (output: Output): Promise<void> =>
    saveClassifier(output, inheritance, { classes, maxTokens: settings.maxTokens, spec, weights, seen });
  const trained = await trainBest(plan, device, weights, folder.checkpoints, (step) => kept.save(step, write));

  const { classWeights, validation, test } = trained;
  const counts = countsOf(plan);
  const balance = calibrationWeights(counts.train, counts.validation, classWeights);
  const layer = calibrate(settings.calibration, lastLayerOf(weights), validation, labelsOf(parts.validation), balance);
  weights[weightName('classifier', 'weight')].data.set(layer.weight.data);
  weights[weightName('classifier', 'bias')].data.set(layer.bias);

  await folder.saveModel(write, kept, stepsKept(keptSteps, trained.history));
  return { ...trained, device: device.name, testLogits: logitsOf(lastLayerOf(weights), denseRows(test.head)) };
}

/** Scores the model, and compares it with its baselines. */
function summarise(
  plan: Plan,
  { device, history, plannedSteps, classWeights, test, testLogits }: Saved,
): TrainingSummary {
  const { options, base, parts, testGroups: groups } = plan;
  const [labels, { itemColumn, ...settings }] = [labelsOf(parts.test), plan.settings];
  const { baselines, comparisons } = compareWithBaselines(
    testLogits,
    { ...parts, groups, items: plan.testItems, classWeights },
    options.onProgress,
  );
  return {
    version: VERSION,
    input: plan.input,
    validationInput: options.validation ? inputName(options.validation) : null,
    testInput: options.test ? inputName(options.test) : null,
    columns: plan.columns,
    baseModel: base.isFolder ? basename(realpathSync(base.name)) : base.name,
    device,
    settings: itemColumn ? plan.settings : settings,
    classes: plan.classes,
    counts: countsOf(plan),
    truncated: SPLITS.flatMap((part) => parts[part]).filter(({ truncated }) => truncated).length,
    plannedSteps,
    bestStep: (bestEvaluation(history) as Evaluation).step,
    ...(plan.keptSteps.length > 0 && { keptSteps: stepsKept(plan.keptSteps, history) }),
    history,
    scores: {
      model: scoreLogits(testLogits, labels, groups),
      uncalibrated: scoreLogits(test.logits, labels, groups),
      ...baselines,
    },
    comparisons,
    overconfidence: pairedDifference(confidencesOf(testLogits), hitsOf(predictionsOf(testLogits), labels), groups),
  };
}

/** What a person reads in a model's folder: its card, its report, and which text went where. */
async function writeDocuments(
  output: Output,
  summary: TrainingSummary,
  parts: Record<SplitName, Case[]>,
  testLogits: Matrix,
): Promise<void> {
  const { classes } = summary;
  const predictionAt = (row: number): (string | number)[] => {
    const logits = rowOf(testLogits, row);
    return [classes[predictedClass(logits)], softmax(logits)[predictedClass(logits)]];
  };
  const rows = SPLITS.flatMap((part) =>
    parts[part].map(({ id, label }, row) => [
      id,
      part,
      classes[label],
      ...(part === 'test' ? predictionAt(row) : ['', '']),
    ]),
  );
  await writeAtomically(output('splits.csv'), toCsv([['id', 'part', 'label', 'predicted', 'probability'], ...rows]));
  await writeAtomically(output('README.md'), modelCard(summary));
  await saveReport(output, await renderTrainingReport(summary));
}

/** Saves the model, fits the baselines, and writes the card and the report beside it. */
async function trainInto(folder: ModelFolder, plan: Plan): Promise<TrainingSummary> {
  const saved = await saveModel(folder, plan);
  const summary = summarise(plan, saved);
  await folder.finish(summary, (output) => writeDocuments(output, summary, plan.parts, saved.testLogits));
  return summary;
}

/** Trains a classifier, tests it, and saves it with a report. The same call resumes after an interruption. */
export async function finetune(given: FinetuneOptions): Promise<FinetuneResult> {
  const options = parseOptions(finetuneSchema, given);
  await requireDevice(options);
  const plan = await planTraining(options);
  const path = options.out ?? defaultFolder('models', plan.input, plan.settings);
  const inputs = { ...options, modelFiles: await plan.base.files() };
  return ModelFolder.open(path, inputs, plan.settings, async (folder) => {
    const finished = await folder.finished(options.force);
    if (finished) note(options.onProgress, `This model is already trained in ${path}.`);
    return { model: path, report: join(path, 'report.html'), ...(finished ?? (await trainInto(folder, plan))) };
  });
}
