/** The report's tables. */
import { VERSION } from '../core/version.js';
import { counted, rounded } from '../core/words.js';
import { COMPLEX_NAMES, COMPLEXES } from '../topology/diagram.js';
import { bettiNumbers } from '../topology/measures/summary.js';
import { factsTable, html, type Markup } from './html.js';
import { distinctDiagrams, higherDimensions, type Study } from './study.js';

export function bettiTable({ layers, scales, maxDim }: Study): Markup {
  const byComplex = (dimension: number): string[] =>
    COMPLEXES.map((complex) => `${COMPLEX_NAMES[complex]} H${dimension}`);
  const headings = ['H0', ...higherDimensions({ maxDim }).flatMap(byComplex)];
  const rows = layers.map((layer) => {
    const { name, diagrams } = layer;
    const diameters = scales.map((multiple) => multiple * diagrams.scale);
    const counts = distinctDiagrams(layer).map((diagram) => bettiNumbers(diagram, diameters));
    const cells = counts.flat().map((count) => html`<td>${count.toLocaleString('en-US')}</td>`);
    return html`<tr><th scope="row">${name}</th><td>${rounded(diagrams.scale)}</td>${cells}</tr>`;
  });
  return html`<div class="scrolls"><table id="betti-table">
<thead>
<tr><th rowspan="2">Layer</th><th rowspan="2">Mean<br>distance</th>${headings.map((heading) => html`<th colspan="${scales.length}">${heading}</th>`)}</tr>
<tr>${headings.map(() => scales.map((multiple) => html`<th>${multiple}×</th>`))}</tr>
</thead>
<tbody>${rows}</tbody>
</table></div>`;
}

export function settingsTable({ extraction, reduction, labels, maxDim, metric, homologyDevice }: Study): Markup {
  const iterations = reduction.method === 'subspace' ? `, ${counted(reduction.iterations, 'iteration')}` : '';
  const settings = {
    Texts: `${extraction.input}: ${extraction.textsRead} read, ${extraction.texts} extracted, ${labels.length} in the diagrams`,
    Columns: Object.entries(extraction.columns)
      .map(([role, name]) => `${role} “${name}”`)
      .join(', '),
    Model: `${extraction.model} at ${extraction.modelRevision}`,
    States: `${extraction.pooling} pooling, at most ${extraction.maxTokens} tokens (${extraction.truncated} truncated), seed ${extraction.seed}, on ${extraction.device}`,
    Reduction: `${reduction.method}, ${extraction.width} to ${reduction.dims} dimensions${iterations}, seed ${reduction.seed}, on ${reduction.device}`,
    Homology: `Exact, on ${homologyDevice}, up to H${maxDim}, over Z/2, on ${metric === 'chord' ? 'chords between the directions of the reduced states' : 'Euclidean distances'}. Values are diameters: an Alpha value is twice the balls’ radius. Alpha diagrams come from the Čech filtration, which has the same ones.`,
    Software: `Bettiscope ${VERSION}`,
  };
  return factsTable(settings);
}
