/** A short explanation of the models' answers, composed from their numbers alone. */

import { positionsByKey } from '../../core/arrays.js';
import { brief, inWords, isolated, rounded, shortened, signed } from '../../core/words.js';
import { plainLabel } from '../../data/texts.js';
import { featureName } from '../../detect/feature-names.js';
import type { Player } from '../../explain/explanation.js';
import { doubtOf, type ModelAttribution, type ModelPrediction, shareWords } from '../../explain/verdict.js';
import { Z_95 } from '../../stats/intervals.js';
import { excludesZero } from '../kit/numbers.js';

const REASONS = 3;
const QUOTED_LENGTH = 60;
const READ_AS = { whole: 'an unknown token in place of ', part: 'the partly unknown ' };

function reason({ text, shap, standardError, coordinate, unknown }: Player): string {
  const name =
    coordinate === undefined
      ? `${unknown ? READ_AS[unknown] : ''}“${isolated(shortened(text, QUOTED_LENGTH))}”`
      : `${featureName(text).name} = ${brief(coordinate)}`;
  return `${name} (${signed(shap)}${standardError > 0 ? ` ± ${rounded(Z_95 * standardError, 2)}` : ''})`;
}

/** Names the part of a truncated text that was read. A cut inside the first or last word leaves no player unseen. */
function partRead(players: readonly Player[]): string {
  return players[0]?.unseen ? 'the end' : players.at(-1)?.unseen ? 'the start' : 'a part';
}

function modelSentences(
  { model, label, probabilities, share, truncated, testAccuracy }: ModelPrediction,
  { by, players }: ModelAttribution,
): string[] {
  const clear = players.filter(excludesZero);
  const strongest = (sign: number, most: number): string[] =>
    clear
      .filter(({ shap }) => sign * shap > 0)
      .sort((a, b) => sign * (b.shap - a.shap))
      .slice(0, most)
      .map(reason);
  const [towards, [against]] = [strongest(1, REASONS), strongest(-1, 1)];
  const probability = probabilities[label] > 0.99 ? 'over 0.99' : rounded(probabilities[label], 2);
  const unit = `log odds${clear.some(({ standardError }) => standardError > 0) ? ' with 95% intervals' : ''}`;
  return [
    ...(share === undefined ? [] : [`${shareWords(share)}.`]),
    `${model} answers “${isolated(label)}”, with a probability of ${probability}${truncated ? `, from ${partRead(players)} of the text alone` : ''}.`,
    towards.length > 0
      ? `For it, in ${unit}: ${towards.join(', ')}.`
      : `No ${by} counts for it with a 95% interval that excludes 0.`,
    ...(against ? [`Against it${towards.length > 0 ? '' : `, in ${unit}`}: ${against}.`] : []),
    ...[doubtOf(testAccuracy, model) ?? []].flat(),
    ...(players.some(({ unknown }) => unknown)
      ? ['It cannot spell some words, and reads them all as one unknown token.']
      : []),
  ];
}

/** Answers can agree or differ only among models that choose from the same classes. */
function agreement(predictions: readonly ModelPrediction[]): string[] {
  const classesOf = ({ probabilities }: ModelPrediction): string =>
    JSON.stringify(Object.keys(probabilities).map(plainLabel).sort());
  const groups = Array.from(positionsByKey(predictions.map(classesOf)).values(), (places) =>
    places.map((place) => predictions[place]),
  );
  const differing = groups
    .filter((group) => new Set(group.map(({ label }) => plainLabel(label))).size > 1)
    .map(
      (group) =>
        `${groups.length > 1 ? inWords(group.map(({ model }) => model)) : 'The models'} give different answers.`,
    );
  return [...differing, ...(groups.length > 1 ? ['Models with different classes are not compared.'] : [])];
}

export function composeExplanation(
  predictions: readonly ModelPrediction[],
  attributions: readonly ModelAttribution[],
): string {
  return [
    ...predictions.flatMap((prediction, position) => modelSentences(prediction, attributions[position])),
    ...agreement(predictions),
  ].join(' ');
}
