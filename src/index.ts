/** Bettiscope as a library. The workflows take the command line's options, in camel case. */
export { UserError } from './core/errors.js';
export { type Matrix, matrixFromRows } from './core/matrix.js';
export type { ProgressEvent, ProgressListener } from './core/progress.js';
export type { Recipe } from './core/training.js';
export { type ColumnChoices, type LabelledText, readTexts, type TextSource } from './data/texts.js';
export type { Pooling } from './extract/pooling.js';
export type { Distortion } from './reduce/distortion.js';
export type { Method } from './reduce/methods.js';
export type { Scores } from './stats/scores.js';
export { barsOf, type Complex, type Diagram, type LayerDiagrams } from './topology/diagram.js';
export { bettiNumbers, type DiagramMeasures, measureDiagram } from './topology/measures.js';
export { type Persistence, type PersistenceOptions, persistence } from './topology/persistence.js';
export { type ExtractResult, extract } from './workflows/extract.js';
export { type FileHomologyResult, homologyOfFile } from './workflows/file-homology.js';
export { type FinetuneResult, finetune } from './workflows/finetune.js';
export { type HomologyResult, homology } from './workflows/homology.js';
export { openRun, type Run } from './workflows/open-run.js';
export type {
  ExtractOptions,
  FileHomologyOptions,
  HomologyOptions,
  ReduceOptions,
  ReportOptions,
  SweepOptions,
} from './workflows/options.js';
export { type Prediction, type PredictResult, predict } from './workflows/predict.js';
export { type ReduceResult, reduce } from './workflows/reduce.js';
export { type ReportResult, report } from './workflows/report.js';
export type { SummaryRow } from './workflows/run/summary.js';
export { type SweepResult, sweep } from './workflows/sweep.js';
export type { FinetuneOptions, PredictOptions } from './workflows/training-options.js';
