/** What a fine-tuning run found, and the tables of it that the report, the model card and the terminal share. */
import { sum } from '../core/arrays.js';
import type { HEADS, History, Recipe } from '../core/training.js';
import { percent } from '../core/words.js';
import type { Part } from '../data/split.js';
import type { Scores } from '../stats/scores.js';

/** All that decides the trained weights. */
export interface TrainingSettings extends Recipe {
  modelRevision: string;
  maxTokens: number;
  head: (typeof HEADS)[number];
  inputHash: string;
}

export interface TrainingSummary {
  /** Of Bettiscope. */
  version: string;
  input: string;
  columns: Record<string, string>;
  baseModel: string;
  device: string;
  settings: TrainingSettings;
  classes: string[];
  /** How many texts of each class a part has. */
  counts: Record<Part, number[]>;
  truncated: number;
  plannedSteps: number;
  /** The step after which the saved weights were taken. */
  bestStep: number;
  history: History;
  /** On the test texts. */
  scores: Record<'model' | 'uncalibrated' | 'tfidf' | 'length', Scores>;
}

function fixed(value: number | null): string {
  return value === null ? '–' : value.toFixed(3);
}

export function describeAccuracy({
  accuracy,
  accuracyInterval: [low, high],
}: Pick<Scores, 'accuracy' | 'accuracyInterval'>): string {
  return `${fixed(accuracy)} (${fixed(low)} to ${fixed(high)})`;
}

/** A heading row, then the model and its baselines. */
export function scoreRows({ scores, settings }: TrainingSummary): string[][] {
  const named: [string, Scores][] = [
    ['Fine-tuned model', scores.model],
    ['TF-IDF', scores.tfidf],
    ['Length alone', scores.length],
  ];
  if (settings.calibration !== 'none') named.splice(1, 0, ['before calibration', scores.uncalibrated]);
  return [
    ['Classifier', 'Accuracy (95% interval)', 'Macro F1', 'AUROC', 'Log loss', 'Calibration error'],
    ...named.map(([name, own]) => [
      name,
      describeAccuracy(own),
      ...[own.f1, own.auroc, own.logLoss, own.calibrationError].map(fixed),
    ]),
  ];
}

/** A heading row, then each class against the rest. */
export function classRows({ classes, counts, scores }: TrainingSummary): string[][] {
  return [
    [
      'Class',
      'Train',
      'Validation',
      'Test',
      'Precision',
      'Recall',
      'F1',
      'AUROC',
      'Detected at 1% false positives',
      'at 5%',
    ],
    ...scores.model.classes.map((own, label) => [
      classes[label],
      ...[counts.train[label], counts.validation[label], own.texts].map(String),
      ...[own.precision, own.recall, own.f1, own.auroc].map(fixed),
      ...[own.detectionAt1, own.detectionAt5].map(percent),
    ]),
  ];
}

function describeDropout({ dropout, dropoutUntil }: Recipe): string {
  if (dropout === 0 || dropoutUntil === 0) return 'None';
  return `${dropout ?? 'The base model’s rates'}, ${dropoutUntil === 1 ? 'throughout' : `for the first ${percent(dropoutUntil)} of the steps`}`;
}

export function describeTraining(summary: TrainingSummary): Record<string, string> {
  const { settings, counts, history } = summary;
  const columns = Object.entries(summary.columns).map(([role, name]) => `${role} “${name}”`);
  return {
    Texts: `${summary.input}: ${sum(counts.train)} to train on, ${sum(counts.validation)} to validate, ${sum(counts.test)} to test. Columns: ${columns.join(', ')}`,
    'Base model': `${summary.baseModel} at ${settings.modelRevision}`,
    'Token limit': `${settings.maxTokens} (${summary.truncated} texts truncated)`,
    Trained: settings.freeze > 0 ? `All above the embeddings and block ${settings.freeze}` : 'All layers',
    Steps: `${history.losses.length} of ${summary.plannedSteps} (${settings.epochs} epochs), of ${settings.batchSize * settings.accumulate} texts each. The weights after step ${summary.bestStep} were kept`,
    Optimiser: `AdamW, learning rate ${settings.learningRate} with ${percent(settings.warmup)} warm-up and linear decay, weight decay ${settings.weightDecay}, clipping at ${settings.clip || 'no norm'}`,
    Dropout: describeDropout(settings),
    'Class weights': settings.classWeights,
    Calibration: settings.calibration,
    Software: `Bettiscope ${summary.version} on ${summary.device}, seed ${settings.seed}`,
  };
}
