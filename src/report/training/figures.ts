/** Charts the learning curves and the reliability diagram. */
import { inBatches, mean } from '../../core/arrays.js';
import { wilsonInterval } from '../../stats/scores.js';
import type { TrainingSummary } from '../../train/summary.js';
import { type Chart, chart, numericAxis } from '../kit/chart.js';
import { NEUTRAL, PLOT_SIZE } from '../kit/style.js';

/** Blue and orange stand for classes on the model's other pages. */
const TRAINING_COLOUR = '#aaaaaa';
const HELD_OUT_COLOUR = '#000000';
/** One step's loss is noisy, so the curve shows the means of about this many windows of steps. */
const WINDOWS = 24;

/** Marks the step whose weights were kept. */
const KEPT_RULE = {
  transform: [{ filter: { field: 'kept', equal: true } }],
  mark: { type: 'rule' as const, color: NEUTRAL, strokeDash: [4, 3] },
};

function stepAxis({ history }: TrainingSummary) {
  const scale = { domain: [0, history.losses.length], nice: false };
  return numericAxis('step', 'Step', scale, { tickMinStep: 1, tickCount: 6 });
}

function lossChart(summary: TrainingSummary): Chart {
  const { losses, evaluations } = summary.history;
  const size = Math.ceil(losses.length / WINDOWS);
  const training = Array.from(inBatches(losses, size), (window, position) => {
    const [firstStep, lastStep] = [position * size + 1, position * size + window.length];
    return { part: 'Training', step: (firstStep + lastStep) / 2, loss: mean(window), firstStep, lastStep };
  });
  const validation = evaluations.map(({ step, loss }) => ({
    part: 'Validation',
    step,
    loss,
    kept: step === summary.bestStep,
  }));
  const y = numericAxis('loss', 'Cross-entropy', {}, {});
  return chart('loss', 'Training and validation loss by step', {
    ...PLOT_SIZE,
    title: { text: 'Loss', subtitle: 'The dashed line marks the weights that were kept' },
    data: { values: [...training, ...validation] },
    encoding: { x: stepAxis(summary) },
    layer: [
      {
        mark: { type: 'line', strokeWidth: 1.7 },
        encoding: {
          y,
          color: { field: 'part', type: 'nominal', title: null, scale: { range: [TRAINING_COLOUR, HELD_OUT_COLOUR] } },
        },
      },
      {
        transform: [{ filter: { field: 'part', equal: 'Validation' } }],
        mark: { type: 'point', filled: true, opacity: 1, color: HELD_OUT_COLOUR },
        encoding: { y },
      },
      KEPT_RULE,
    ],
  });
}

function accuracyChart(summary: TrainingSummary): Chart {
  const { history, bestStep } = summary;
  return chart('validation-accuracy', 'Validation accuracy by step', {
    ...PLOT_SIZE,
    title: { text: 'Validation accuracy', subtitle: 'Before calibration' },
    data: { values: history.evaluations.map(({ step, accuracy }) => ({ step, accuracy, kept: step === bestStep })) },
    encoding: { x: stepAxis(summary) },
    layer: [
      {
        mark: { type: 'line', strokeWidth: 1.7, color: HELD_OUT_COLOUR, point: { color: HELD_OUT_COLOUR } },
        encoding: { y: numericAxis('accuracy', 'Accuracy', { domain: [0, 1] }, {}) },
      },
      KEPT_RULE,
    ],
  });
}

function reliabilityChart({ scores }: TrainingSummary): Chart {
  const bins = scores.model.reliability.map(({ interval, ...bin }) => {
    const [low, high] = interval ?? wilsonInterval(bin.accuracy, bin.texts);
    return { ...bin, low, high };
  });
  const x = numericAxis('confidence', 'Probability of the predicted class', { domain: [0, 1] }, {});
  const y = numericAxis('accuracy', 'Share that is right', { domain: [0, 1] }, {});
  return chart('reliability', 'How often test predictions are right, by their probability', {
    ...PLOT_SIZE,
    title: { text: 'Calibration on the test texts', subtitle: 'With 95% intervals; the diagonal is ideal' },
    data: { values: bins },
    layer: [
      {
        data: { values: [0, 1].map((end) => ({ confidence: end, accuracy: end })) },
        mark: { type: 'line', color: NEUTRAL, strokeWidth: 1, strokeDash: [4, 3] },
        encoding: { x, y },
      },
      {
        mark: { type: 'rule', color: HELD_OUT_COLOUR },
        encoding: { x, y: { ...y, field: 'low' }, y2: { field: 'high' } },
      },
      {
        mark: { type: 'point', filled: true, opacity: 1, color: HELD_OUT_COLOUR },
        encoding: { x, y, size: { field: 'texts', type: 'quantitative', scale: { range: [20, 200] }, legend: null } },
      },
    ],
  });
}

export function trainingCharts(summary: TrainingSummary): Chart[] {
  return [lossChart(summary), accuracyChart(summary), reliabilityChart(summary)];
}
