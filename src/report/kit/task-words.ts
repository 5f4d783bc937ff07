/** Says how far a model does its task, which comes before any finding that rests on its answers. */

import { counted, percent, quoted } from '../../core/words.js';
import type { Agreement } from '../../data/agreement.js';
import type { TaskScore } from '../../data/task.js';
import { shareWords } from '../../explain/verdict.js';
import { describeAccuracy } from './score-table.js';
import { unitWords } from './unit-words.js';

export function accuracyWords(agreement: Agreement & { column?: string }): string {
  const { texts, units, column } = agreement;
  const among = units.count < texts ? `, of ${unitWords(units)}` : '';
  return `Accuracy on ${counted(texts, 'labelled text')}${among}${column ? `, against ${quoted(column)}` : ''}: ${describeAccuracy(agreement)}`;
}

export function chanceWords({ baseline, beatsBaseline }: Agreement): string[] {
  const naming = `always naming ${quoted(baseline.label)} scores ${baseline.accuracy.toFixed(3)}`;
  return beatsBaseline ? [] : [`That is not shown to be better than chance: ${naming}.`];
}

const LITTLE = 0.02;

export function taskSentences(task: TaskScore | undefined): string[] {
  if (!task) return [];
  const { share, agreement } = task;
  const interval = share.interval.map(percent).join(' to ');
  const held =
    share.value < LITTLE
      ? `${shareWords(share.value)}, so the model is hardly doing this task, and a choice among them says little.`
      : `${shareWords(share.value)}, on average (95% interval ${interval}).`;
  return [[held, ...(agreement ? [`${accuracyWords(agreement)}.`, ...chanceWords(agreement)] : [])].join(' ')];
}
