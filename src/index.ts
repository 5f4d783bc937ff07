/** Bettiscope as a library. The workflows take the command line's options, in camel case. */
export type { Analysis, LayerAnalysis } from './analysis/results.js';
export { UserError } from './core/errors.js';
export type { Explanation, Player } from './core/explanation.js';
export { type Matrix, matrixFromRows } from './core/matrix.js';
export type { ProgressEvent, ProgressListener } from './core/progress.js';
export type { Recipe } from './core/training.js';
export type { Verdict } from './core/verdict.js';
export type { ColumnChoices, LabelledText, TextSource } from './data/texts.js';
export type { Coalition, Game } from './explain/game.js';
export type { ShapleyValues } from './explain/solver.js';
export type { TableFunction } from './explain/table.js';
export type { Pooling } from './extract/pooling.js';
export type { Distortion } from './reduce/distortion.js';
export type { Method } from './reduce/methods.js';
export type { Server } from './serve/server.js';
export type { Scores } from './stats/scores.js';
export type { Test } from './stats/significance.js';
export type { Simplex, SimplexTree } from './topology/alpha-complex/simplex-tree.js';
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
export type { Persistence } from './topology/persistence.js';
export { type AnalyzeResult, analyze } from './workflows/analyze.js';
export { type AlphaComplexResult, alphaComplex, persistence } from './workflows/cloud-topology.js';
export { runShard, type ShardResult } from './workflows/cluster/shard.js';
export { type SlurmOptions, type SubmitResult, submit } from './workflows/cluster/submit.js';
export { type CompareResult, compare } from './workflows/compare.js';
export type { DetectorOptions, FeaturesOptions, SentencesOptions, ServeOptions } from './workflows/detect-options.js';
export type { DeviceReport } from './workflows/devices/report.js';
export { type DevicesOptions, type DevicesResult, devices } from './workflows/devices.js';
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
} from './workflows/diagram-measures.js';
export type { ExplainResult } from './workflows/explain.js';
export type { ExplainOptions, ShapleyOptions, TableOptions } from './workflows/explain-options.js';
export { type ExtractResult, extract } from './workflows/extract.js';
export type { FeaturesResult } from './workflows/features.js';
export { type FileHomologyResult, homologyOfFile } from './workflows/file-homology.js';
export type { FinetuneResult } from './workflows/finetune.js';
export { type HomologyResult, homology } from './workflows/homology.js';
export { openRun, type Run } from './workflows/open-run.js';
export type {
  AnalyzeOptions,
  CompareOptions,
  ExtractOptions,
  HomologyOptions,
  ReduceOptions,
  ReportOptions,
  SweepOptions,
} from './workflows/options.js';
export type { Prediction, PredictResult } from './workflows/predict.js';
export { readTexts } from './workflows/read-texts.js';
export { type ReduceResult, reduce } from './workflows/reduce.js';
export { type ReportResult, report } from './workflows/report.js';
export type { SummaryRow } from './workflows/run/summary.js';
export type { SentencesResult } from './workflows/sentences.js';
export { explainTable, type FeatureTable, kernelShap, type RowExplanation } from './workflows/shapley.js';
export { type SweepResult, sweep } from './workflows/sweep.js';
export type {
  AlphaComplexOptions,
  FileHomologyOptions,
  ImageOptions,
  LandscapeOptions,
  PersistenceOptions,
  WassersteinOptions,
} from './workflows/topology-options.js';
export type { DetectorResult } from './workflows/train-detector.js';
export type { FinetuneOptions, PredictOptions } from './workflows/training-options.js';

// These need libraries that are slow to load, so they load when first called.

/** Trains a classifier, tests it, and saves it with a report. The same call resumes after an interruption. */
export const finetune: typeof import('./workflows/finetune.js').finetune = async (options) =>
  (await import('./workflows/finetune.js')).finetune(options);

/** Labels texts with a trained classifier. */
export const predict: typeof import('./workflows/predict.js').predict = async (options) =>
  (await import('./workflows/predict.js')).predict(options);

/** Explains a classifier's answers by Kernel SHAP: for one text, a file of them, or the texts of a run. */
export const explain: typeof import('./workflows/explain.js').explain = async (options) =>
  (await import('./workflows/explain.js')).explain(options);

/** Tells classes apart by the topology of each text's sentences, and writes a report. */
export const sentences: typeof import('./workflows/sentences.js').sentences = async (options) =>
  (await import('./workflows/sentences.js')).sentences(options);

/** Measures each text's readability, grammar, meaning and sentence topology. */
export const features: typeof import('./workflows/features.js').features = async (options) =>
  (await import('./workflows/features.js')).features(options);

/** Trains a glass-box detector on those features, tests it, and saves it with a report. */
export const trainDetector: typeof import('./workflows/train-detector.js').trainDetector = async (options) =>
  (await import('./workflows/train-detector.js')).trainDetector(options);

/** Starts the HTTP server. */
export const serve: typeof import('./serve/server.js').serve = async (options) =>
  (await import('./serve/server.js')).serve(options);
