/** A short explanation of the models' answers, composed from their numbers alone. */
import type { Player } from '../core/explanation.js';
import type { ModelAttribution, ModelPrediction } from '../core/verdict.js';
import { rounded, shortened, signed } from '../core/words.js';

const REASONS = 3;
const QUOTED_LENGTH = 60;

function reason({ text, shap, coordinate }: Player): string {
  const name =
    coordinate === undefined
      ? `“${shortened(text, QUOTED_LENGTH)}”`
      : `${text} of ${Number(coordinate.toPrecision(3))}`;
  return `${name} (${signed(shap)})`;
}

function modelSentences(
  { model, label, probabilities, truncated }: ModelPrediction,
  { players }: ModelAttribution,
): string[] {
  const strongest = (sign: number, most: number): string[] =>
    players
      .filter(({ shap }) => sign * shap > 0)
      .sort((a, b) => sign * (b.shap - a.shap))
      .slice(0, most)
      .map(reason);
  const [towards, [against]] = [strongest(1, REASONS), strongest(-1, 1)];
  const probability = probabilities[label] > 0.99 ? 'over 0.99' : rounded(probabilities[label], 2);
  return [
    `${model} answers “${label}”, with a probability of ${probability}${truncated ? ', from the start of the text alone' : ''}.`,
    ...(towards.length > 0 ? [`Most for it, in log odds: ${towards.join(', ')}.`] : []),
    ...(against ? [`Most against it: ${against}.`] : []),
  ];
}

export function composeExplanation(
  predictions: readonly ModelPrediction[],
  attributions: readonly ModelAttribution[],
): string {
  const answers = new Set(predictions.map(({ label }) => label.toLowerCase()));
  return [
    ...predictions.flatMap((prediction, position) => modelSentences(prediction, attributions[position])),
    ...(answers.size > 1 ? ['The models give different answers.'] : []),
  ].join(' ');
}
