/** Describes a fine-tuning run, for its page, its model card and the terminal. */

import { sum } from '../../core/arrays.js';
import { counted, percent, quoted, quotedList } from '../../core/words.js';
import type { SplitName } from '../../data/split.js';
import { sideOf } from '../../stats/comparisons.js';
import type { Scores } from '../../stats/scores.js';
import type { Recipe } from '../../train/recipe.js';
import type { TrainingSummary } from '../../train/summary.js';
import { classifierVerdicts, describeInterval, describeTestTexts } from '../kit/classifier-verdicts.js';
import { fixed } from '../kit/numbers.js';
import { classifierRows } from '../kit/score-table.js';

const FEW_TEST_TEXTS = 5;

/** Says whether the model beats chance and its baselines, and warns where its scores mean little. */
export function trainingVerdicts({ scores, comparisons, testInput, classes, counts }: TrainingSummary): string[] {
  const texts = describeTestTexts(scores.model.texts, comparisons?.groups, testInput);
  const answers = classes.filter((_, label) => scores.model.confusion.some((row) => row[label] > 0));
  const scarce = classes.filter((_, label) => counts.test[label] > 0 && counts.test[label] < FEW_TEST_TEXTS);
  return [
    ...classifierVerdicts('The model', texts, comparisons),
    ...(answers.length === 1
      ? [`It answers ${quoted(answers[0])} for every test text. Train for longer, or with --class-weights balanced.`]
      : []),
    ...(scarce.length > 0
      ? [`The scores of ${quotedList(scarce, 5)} rest on fewer than ${FEW_TEST_TEXTS} test texts each, and say little.`]
      : []),
  ];
}

/** Overconfidence is tested, since on few texts the calibration error is large even for true probabilities. */
export function confidenceVerdicts({ overconfidence }: Pick<TrainingSummary, 'overconfidence'>): string[] {
  if (!overconfidence) return [];
  const finding = ['too unsure', 'not shown to be too sure or too unsure', 'too sure'][sideOf(overconfidence) + 1];
  return [
    `On average, the model is ${finding}: the predicted class’s mean probability minus the accuracy is ${describeInterval(overconfidence)}.`,
  ];
}

export function scoreRows({ scores, settings }: TrainingSummary): string[][] {
  const named: [string, Scores][] = [['Fine-tuned model', scores.model]];
  if (settings.calibration !== 'none') named.push(['before calibration', scores.uncalibrated]);
  return classifierRows(named, scores);
}

/** Each class is scored against the rest. The first row holds the headings. */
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
      ...[own.precision, own.recall, own.f1, own.auroc].map((score) => fixed(score, 3)),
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
  const describePart = (part: SplitName, own?: string | null): string => {
    const size = sum(counts[part]).toLocaleString('en-US');
    if (own === undefined) return size;
    return own === null ? `${size}, split off ${summary.input}` : `${size} of ${own}, given as --${part}`;
  };
  const columns = Object.entries(summary.columns).map(([role, name]) => `${role} “${name}”`);
  return {
    'Training texts': `${describePart('train')} of ${summary.input}. Columns: ${columns.join(', ')}`,
    'Validation texts': describePart('validation', summary.validationInput),
    'Test texts': describePart('test', summary.testInput),
    'Base model': `${summary.baseModel} at ${settings.modelRevision}`,
    'Token limit': `${settings.maxTokens} (${summary.truncated} texts truncated)`,
    Trained: settings.freeze > 0 ? `All above the embeddings and block ${settings.freeze}` : 'All layers',
    Steps: `${history.losses.length} of ${summary.plannedSteps} (${counted(settings.epochs, 'epoch')}), of ${settings.batchSize * settings.accumulate} texts each. The weights after step ${summary.bestStep} were kept`,
    Optimiser: `AdamW, learning rate ${settings.learningRate} with ${percent(settings.warmup)} warm-up and linear decay, weight decay ${settings.weightDecay}, clipping at ${settings.clip || 'no norm'}`,
    Dropout: describeDropout(settings),
    'Class weights': settings.classWeights,
    Calibration: settings.calibration,
    Software: `Bettiscope ${summary.version} on ${summary.device}, seed ${settings.seed}`,
  };
}
