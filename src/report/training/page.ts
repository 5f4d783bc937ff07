/** Renders the page of `finetune`. */

import { maximum, sum } from '../../core/arrays.js';
import { quotedList } from '../../core/words.js';
import type { TrainingSummary } from '../../train/summary.js';
import { describeInterval } from '../kit/classifier-verdicts.js';
import { drawChart, type Report } from '../kit/figure.js';
import { factsTable, figureGrid, html, type Markup, rowsTable } from '../kit/html.js';
import { reportPage } from '../kit/page-script.js';
import { sidesOf, tint } from '../kit/sides.js';
import { trainingCharts } from './figures.js';
import { classRows, confidenceVerdicts, describeTraining, scoreRows, trainingVerdicts } from './summary.js';

const MAX_CONFUSION_CLASSES = 60;
/** With fewer other texts than this, 1% of them is none. */
const FEWEST_FOR_ONE_PERCENT = 100;

function confusionTable({ classes, scores }: TrainingSummary): Markup {
  if (classes.length > MAX_CONFUSION_CLASSES)
    return html`<p>It is too large to show here, and is in <code>training.json</code>.</p>`;
  const rows = scores.model.confusion.map((counts, label) => {
    const shade = (count: number): string => tint(sidesOf(classes, classes[label]), count / Math.max(1, sum(counts)));
    const cells = counts.map((count) => html`<td style="background: ${shade(count)}">${count}</td>`);
    return html`<tr><th scope="row">${classes[label]}</th>${cells}</tr>`;
  });
  return html`<div class="scrolls"><table id="confusion"><thead><tr><th class="quiet">True ↓ Predicted →</th>${classes.map((name) => html`<th>${name}</th>`)}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

function findings(summary: TrainingSummary): string[] {
  const { scores, classes, counts, history, plannedSteps } = summary;
  return [
    ...trainingVerdicts(summary),
    `Its accuracy is ${describeInterval({ value: scores.model.accuracy, interval: scores.model.accuracyInterval })}.`,
    ...confidenceVerdicts(summary),
    ...(['validation', 'test'] as const).flatMap((part) => {
      const missing = classes.filter((_, label) => counts[part][label] === 0);
      return missing.length > 0 ? [`The ${part} texts have none labelled ${quotedList(missing)}.`] : [];
    }),
    ...(history.losses.length < plannedSteps
      ? [
          `Training stopped after ${history.losses.length} of ${plannedSteps} steps, as the validation loss no longer fell.`,
        ]
      : []),
  ];
}

export async function renderTrainingReport(summary: TrainingSummary): Promise<Report> {
  const figures = await Promise.all(trainingCharts(summary).map(drawChart));
  const { texts } = summary.scores.model;
  const isCoarse = texts - maximum(summary.counts.test) < FEWEST_FOR_ONE_PERCENT;
  const title = `Classifier of ${summary.input}`;
  const subtitle = `${summary.baseModel}, fine-tuned for ${summary.classes.length} classes`;
  const sections = html`
<p>The test texts played no part in training, and share no group or duplicate with those that did. The results hold for
this one trained model on texts like these, and say nothing of texts from another source. If this model detects machine-written text, its answer is no
evidence against a person.</p>

<h2>Against baselines</h2>
<p>The baselines are logistic regressions on the same split. They read whole texts, and the model the first ${summary.settings.maxTokens} tokens.
Differences are judged text by text, so they can be clear where two intervals below overlap.</p>
${rowsTable(scoreRows(summary), 'scores')}

<h2>By class</h2>
<p>Each class against the rest. A detection rate is the share of the class that is caught at the threshold where at most
1% or 5% of the other test texts are. That threshold is chosen on these texts, so expect less on new ones.${isCoarse ? ' With fewer than 100 other texts, 1% allows no false positive at all.' : ''}</p>
${rowsTable(classRows(summary), 'classes')}
<h3>Confusion matrix</h3>
${confusionTable(summary)}

<h2>Learning and calibration</h2>
${figureGrid(figures)}

<h2>Settings</h2>
${factsTable(describeTraining(summary))}`;
  return reportPage({ title, subtitle, findings: findings(summary), figures }, sections);
}
