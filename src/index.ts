/** Bettiscope as a library. Each command is a function that takes its flags, in camel case. */
export type { Analysis, LayerAnalysis } from './analysis/results.js';
export type { SummaryRow } from './analysis/summary.js';
export { type AnalyzeResult, analyze } from './commands/analyze/analyze.js';
export type { AnalyzeOptions } from './commands/analyze/options.js';
export { runShard, type ShardResult } from './commands/cluster/commands.js';
export type { SlurmOptions } from './commands/cluster/options.js';
export { type SubmitResult, submit } from './commands/cluster/submit.js';
export { type CompareResult, compare } from './commands/compare/compare.js';
export type { CompareOptions } from './commands/compare/options.js';
export { type DevicesResult, devices } from './commands/devices/devices.js';
export type { DevicesOptions } from './commands/devices/options.js';
export type { ExplainResult } from './commands/explain/explain.js';
export type { ExplainOptions } from './commands/explain/options.js';
export { type ExtractResult, extract } from './commands/extract/extract.js';
export type { ExtractOptions } from './commands/extract/options.js';
export type { FeaturesResult } from './commands/features/features.js';
export type { FeaturesOptions } from './commands/features/options.js';
export type { FinetuneResult } from './commands/finetune/finetune.js';
export type { FinetuneOptions } from './commands/finetune/options.js';
export { homologyOfFile } from './commands/homology/file.js';
export type { FileHomologyResult } from './commands/homology/file-diagrams.js';
export { type HomologyResult, homology } from './commands/homology/homology.js';
export type { FileHomologyOptions, HomologyOptions } from './commands/homology/options.js';
export type { InterveneResult } from './commands/intervene/intervene.js';
export type { InterveneOptions } from './commands/intervene/options.js';
export { type AnalyzeStatesOptions, analyzeStates } from './commands/library/analyze-states.js';
export {
  type Bars,
  bettiNumbers,
  bottleneckDistance,
  type Landscape,
  measureDiagram,
  type PersistenceImage,
  persistenceImage,
  persistenceLandscape,
  wassersteinDistance,
} from './commands/library/diagram-measures.js';
export { type LoadedModel, loadModel, readTexts } from './commands/library/load-model.js';
export { openRun, type Run } from './commands/library/open-run.js';
export type {
  AlphaComplexOptions,
  ImageOptions,
  LandscapeOptions,
  ModelOptions,
  PersistenceOptions,
  ShapleyOptions,
  StatesOptions,
  TableOptions,
  WassersteinOptions,
} from './commands/library/options.js';
export { type AlphaComplexResult, alphaComplex, persistence } from './commands/library/persistence.js';
export { explainTable, type FeatureTable, kernelShap, type RowExplanation } from './commands/library/shapley.js';
export type { PredictOptions } from './commands/predict/options.js';
export type { PredictResult } from './commands/predict/predict.js';
export type { ReduceOptions } from './commands/reduce/options.js';
export { type ReduceResult, reduce } from './commands/reduce/reduce.js';
export type { ReportOptions } from './commands/report/options.js';
export { type ReportResult, report } from './commands/report/report.js';
export type { SentencesOptions } from './commands/sentences/options.js';
export type { SentencesResult } from './commands/sentences/sentences.js';
export type { ServeOptions } from './commands/serve/options.js';
export type { Server } from './commands/serve/serve.js';
export type { TrajectoryResult } from './commands/sweep/checkpoints.js';
export type { SweepOptions } from './commands/sweep/options.js';
export type { SweepResult } from './commands/sweep/stages.js';
export { sweep } from './commands/sweep/sweep.js';
export type { DetectorOptions } from './commands/train-detector/options.js';
export type { DetectorResult } from './commands/train-detector/train-detector.js';
export { UserError } from './core/errors.js';
export { type Matrix, matrixFromRows } from './core/matrix.js';
export type { ProgressEvent, ProgressListener } from './core/progress.js';
export type { ColumnChoices, LabelledText, TextSource } from './data/texts.js';
export type { DeviceReport } from './devices/report.js';
export type { Explanation, Interaction, Player } from './explain/explanation.js';
export type { Coalition, Game } from './explain/game.js';
export type { ShapleyValues } from './explain/solver.js';
export type { TableFunction } from './explain/table.js';
export type { Verdict } from './explain/verdict.js';
export type { Pooling } from './extract/pooling.js';
export type { Interventions, RingUse } from './intervene/results.js';
export type { Prediction } from './predict/prediction.js';
export type { Distortion } from './reduce/distortion.js';
export type { Method } from './reduce/reducers.js';
export type { Scores } from './stats/scores.js';
export type { Test } from './stats/significance.js';
export type { Simplex, SimplexTree } from './topology/alpha-complex/simplex-tree.js';
export type { Persistence } from './topology/cloud/problem.js';
export {
  barsOf,
  type Complex,
  type Cycle,
  type Diagram,
  type Homology,
  type LayerDiagrams,
  type Simplices,
} from './topology/diagram.js';
export type { DiagramDistance } from './topology/measures/matching.js';
export type { DiagramMeasures } from './topology/measures/summary.js';
export type { Recipe } from './train/recipe.js';

// These need libraries that are slow to load, so they load when first called.

/** Trains a classifier, tests it, and saves it with a report. The same call resumes after an interruption. */
export const finetune: typeof import('./commands/finetune/finetune.js').finetune = async (options) =>
  (await import('./commands/finetune/finetune.js')).finetune(options);

/** Labels texts with a trained classifier. */
export const predict: typeof import('./commands/predict/predict.js').predict = async (options) =>
  (await import('./commands/predict/predict.js')).predict(options);

/** Explains a classifier's answers by Kernel SHAP: for one text, a file of them, or the texts of a run. */
export const explain: typeof import('./commands/explain/explain.js').explain = async (options) =>
  (await import('./commands/explain/explain.js')).explain(options);

/** Steers and erases a column's direction at each layer of a classifier, beside two controls. */
export const intervene: typeof import('./commands/intervene/intervene.js').intervene = async (options) =>
  (await import('./commands/intervene/intervene.js')).intervene(options);

/** Tells classes apart by the topology of each text's sentences, and writes a report. */
export const sentences: typeof import('./commands/sentences/sentences.js').sentences = async (options) =>
  (await import('./commands/sentences/sentences.js')).sentences(options);

/** Measures each text's readability, grammar, meaning and sentence topology. */
export const features: typeof import('./commands/features/features.js').features = async (options) =>
  (await import('./commands/features/features.js')).features(options);

/** Trains a glass-box detector on those features, tests it, and saves it with a report. */
export const trainDetector: typeof import('./commands/train-detector/train-detector.js').trainDetector = async (
  options,
) => (await import('./commands/train-detector/train-detector.js')).trainDetector(options);

/** Starts the HTTP server. */
export const serve: typeof import('./commands/serve/serve.js').serve = async (options) =>
  (await import('./commands/serve/serve.js')).serve(options);
