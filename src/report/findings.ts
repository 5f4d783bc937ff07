/** The report's opening sentences, computed from the results. They describe, and claim no significance. */
import { maximum, median } from '../core/arrays.js';
import { counted, percent, rounded } from '../core/words.js';
import { barCount, COMPLEX_NAMES, type Complex, type Diagram, jungRatio } from '../topology/diagram.js';
import { measureDiagram } from '../topology/measures/summary.js';
import { HOLE_NAMES } from './figure.js';
import { hasShape, higherDimensions, type LayerResults, type Study } from './study.js';

function span(counts: number[]): string {
  const [least, most] = [Math.min(...counts), maximum(counts)].map((count) => count.toLocaleString('en-US'));
  return least === most ? least : `${least} to ${most}`;
}

function barsAbove(ratio: number, diagram: Diagram): number {
  let count = 0;
  for (let bar = 0; bar < barCount(diagram); bar++) if (diagram[2 * bar + 1] > ratio * diagram[2 * bar]) count++;
  return count;
}

function longestHole(layers: LayerResults[], complex: Complex, dimension: number): string {
  const lengths = layers.map(
    ({ diagrams }) => measureDiagram(diagrams[complex][dimension]).longestPersistence / diagrams.scale,
  );
  const longest = maximum(lengths);
  const hole = HOLE_NAMES[dimension];
  if (longest === 0) return `${COMPLEX_NAMES[complex]} has no ${hole} in any layer.`;
  const { name } = layers[lengths.indexOf(longest)];
  return `The longest ${COMPLEX_NAMES[complex]} ${hole} is at layer ${name} and lasts ${rounded(longest, 2)} mean distances (median over layers: ${rounded(median(lengths), 2)}).`;
}

function holeFindings(layers: LayerResults[], dimension: number): string[] {
  const jung = jungRatio(dimension);
  const counts = (count: (diagram: Diagram) => number, complex: Complex): string =>
    span(layers.map(({ diagrams }) => count(diagrams[complex][dimension])));
  const caution =
    ' In high dimension Alpha finds many short bars in pure noise too, so its larger count is no sign of structure.';
  return [
    `${longestHole(layers, 'rips', dimension)} ${longestHole(layers, 'alpha', dimension)}`,
    `Per layer, Rips has ${counts(barCount, 'rips')} H${dimension} bars and Alpha has ${counts(barCount, 'alpha')}. Of Alpha’s, ${counts((diagram) => barsAbove(jung, diagram), 'alpha')} live past ${jung.toFixed(3)} times their birth.${dimension === 1 ? caution : ''}`,
  ];
}

function sizeFinding(layers: LayerResults[]): string {
  const bySize = layers.toSorted((a, b) => a.diagrams.scale - b.diagrams.scale);
  const [smallest, largest] = [bySize[0], bySize[bySize.length - 1]].map(
    ({ name, diagrams }) => `${rounded(diagrams.scale)} at layer ${name}`,
  );
  return `The mean distance between texts runs from ${smallest} to ${largest}. Figures divide by it, so that layers can be compared.`;
}

function distortionFinding({ layers, reduction, extraction }: Study): string[] {
  const measured = layers.flatMap(({ distortion }) => distortion ?? []);
  if (reduction.method === 'none' || measured.length === 0) return [];
  const error = median(measured.map(({ rescaledError }) => rescaledError));
  const kept = median(measured.map(({ neighboursKept }) => neighboursKept));
  return [
    `Reducing ${extraction.width} dimensions to ${reduction.dims} by ${reduction.method} changes a typical distance by ${percent(error)} after rescaling, and keeps ${percent(kept)} of the ten nearest neighbours (medians over layers).`,
  ];
}

function textFindings({ extraction: { truncated, texts, maxTokens, trained } }: Study): string[] {
  const learnt = `${counted(trained.texts, 'text')} that the model learnt from, or of the same groups`;
  return [
    ...(trained.texts === 0
      ? []
      : [
          trained.excluded
            ? `The model was not trained on these texts: ${learnt}, were left out.`
            : `The input has ${learnt}. They were not left out, and flatter the model.`,
        ]),
    ...(truncated === 0
      ? []
      : [
          `Truncated to ${maxTokens} tokens: ${truncated} of ${counted(texts, 'text')}. The model never saw the rest of them.`,
        ]),
  ];
}

export function findings(study: Study): string[] {
  const shaped = study.layers.filter(hasShape);
  if (shaped.length === 0)
    return ['All texts are one point in every layer, so there is no shape to measure.', ...textFindings(study)];
  return [
    ...higherDimensions(study).flatMap((dimension) => holeFindings(shaped, dimension)),
    sizeFinding(shaped),
    ...distortionFinding(study),
    ...textFindings(study),
  ];
}
