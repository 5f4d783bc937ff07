/** Learning curves and the reliability diagram. */
import { mean } from '../../core/arrays.js';
import { wilsonInterval } from '../../stats/scores.js';
import type { TrainingSummary } from '../../train/summary.js';
import { drawFigure, type Figure } from '../kit/figure.js';
import { NEUTRAL, PLOT_SIZE } from '../kit/style.js';

const TRAINING_COLOUR = '#E69F00';
const HELD_OUT_COLOUR = '#0072B2';
/** One step's loss is noisy, so the curve shows means over about this many stretches. */
const STRETCHES = 24;

const keptRule = ({ bestStep }: TrainingSummary) =>
  ({
    mark: { type: 'rule', color: NEUTRAL, strokeDash: [4, 3] as number[] },
    data: { values: [{ step: bestStep }] as object[] },
  }) as const;

const stepAxis = ({ history }: TrainingSummary) =>
  ({
    field: 'step',
    type: 'quantitative',
    title: 'Step',
    scale: { domain: [0, history.losses.length] as number[], nice: false },
    axis: { tickMinStep: 1, tickCount: 6 },
  }) as const;

function drawLoss(summary: TrainingSummary): Promise<Figure> {
  const { losses, evaluations } = summary.history;
  const stretch = Math.ceil(losses.length / STRETCHES);
  const training = losses.flatMap((_, start) => {
    const steps = start % stretch === 0 ? losses.slice(start, start + stretch) : [];
    return steps.length > 0 ? [{ step: start + (steps.length + 1) / 2, loss: mean(steps), part: 'Training' }] : [];
  });
  const validation = evaluations.map(({ step, loss }) => ({ step, loss, part: 'Validation' }));
  const y = { field: 'loss', type: 'quantitative', title: 'Cross-entropy' } as const;
  return drawFigure('loss', 'Training and validation loss by step', {
    ...PLOT_SIZE,
    title: { text: 'Loss', subtitle: 'The dashed line marks the weights that were kept' },
    encoding: { x: stepAxis(summary) },
    layer: [
      {
        data: { values: [...training, ...validation] },
        mark: { type: 'line', strokeWidth: 1.7 },
        encoding: {
          y,
          color: { field: 'part', type: 'nominal', title: null, scale: { range: [TRAINING_COLOUR, HELD_OUT_COLOUR] } },
        },
      },
      {
        data: { values: validation },
        mark: { type: 'point', filled: true, opacity: 1, color: HELD_OUT_COLOUR },
        encoding: { y },
      },
      keptRule(summary),
    ],
  });
}

function drawAccuracy(summary: TrainingSummary): Promise<Figure> {
  return drawFigure('validation-accuracy', 'Validation accuracy by step', {
    ...PLOT_SIZE,
    title: { text: 'Validation accuracy', subtitle: 'Before calibration' },
    encoding: { x: stepAxis(summary) },
    layer: [
      {
        data: { values: summary.history.evaluations.map((evaluation) => ({ ...evaluation })) },
        mark: { type: 'line', strokeWidth: 1.7, color: HELD_OUT_COLOUR, point: { color: HELD_OUT_COLOUR } },
        encoding: { y: { field: 'accuracy', type: 'quantitative', title: 'Accuracy', scale: { domain: [0, 1] } } },
      },
      keptRule(summary),
    ],
  });
}

function drawReliability({ scores }: TrainingSummary): Promise<Figure> {
  const bins = scores.model.reliability.map(({ interval, ...bin }) => {
    const [low, high] = interval ?? wilsonInterval(bin.accuracy, bin.texts);
    return { ...bin, low, high };
  });
  const axis = (field: string, title: string) =>
    ({ field, type: 'quantitative', title, scale: { domain: [0, 1] as number[] } }) as const;
  const x = axis('confidence', 'Probability of the predicted class');
  const y = axis('accuracy', 'Share that is right');
  return drawFigure('reliability', 'How often test predictions are right, by their probability', {
    ...PLOT_SIZE,
    title: { text: 'Calibration on the test texts', subtitle: 'With 95% intervals; the diagonal is ideal' },
    layer: [
      {
        data: { values: [0, 1].map((end) => ({ confidence: end, accuracy: end })) },
        mark: { type: 'line', color: NEUTRAL, strokeWidth: 1, strokeDash: [4, 3] },
        encoding: { x, y },
      },
      {
        data: { values: bins },
        mark: { type: 'rule', color: HELD_OUT_COLOUR },
        encoding: { x, y: { ...y, field: 'low' }, y2: { field: 'high' } },
      },
      {
        data: { values: bins },
        mark: { type: 'point', filled: true, opacity: 1, color: HELD_OUT_COLOUR },
        encoding: { x, y, size: { field: 'texts', type: 'quantitative', scale: { range: [20, 200] }, legend: null } },
      },
    ],
  });
}

export function drawTrainingFigures(summary: TrainingSummary): Promise<Figure[]> {
  return Promise.all([drawLoss(summary), drawAccuracy(summary), drawReliability(summary)]);
}
