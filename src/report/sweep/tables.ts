/** The report's table of Betti numbers. */
import { rounded } from '../../core/words.js';
import { COMPLEX_NAMES, COMPLEXES } from '../../topology/diagram.js';
import { bettiCounts } from '../../topology/measures/summary.js';
import { html, type Markup } from '../kit/html.js';
import { distinctDiagrams, higherDimensions, type Study } from './study.js';

export function bettiTable({ layers, scales, homology }: Study): Markup {
  const byComplex = (dimension: number): string[] =>
    COMPLEXES.map((complex) => `${COMPLEX_NAMES[complex]} H${dimension}`);
  const headings = ['H0', ...higherDimensions(homology).flatMap(byComplex)];
  const rows = layers.map((layer) => {
    const { name, diagrams } = layer;
    const diameters = scales.map((multiple) => multiple * diagrams.scale);
    const counts = distinctDiagrams(layer).map((diagram) => bettiCounts(diagram, diameters));
    const cells = counts.flat().map((count) => html`<td>${count.toLocaleString('en-US')}</td>`);
    return html`<tr><th scope="row">${name}</th><td>${rounded(diagrams.scale)}</td>${cells}</tr>`;
  });
  return html`<div class="scrolls" tabindex="0"><table id="betti-table">
<thead>
<tr><th rowspan="2">Layer</th><th rowspan="2">Mean<br>distance</th>${headings.map((heading) => html`<th colspan="${scales.length}">${heading}</th>`)}</tr>
<tr>${headings.map(() => scales.map((multiple) => html`<th>${multiple}×</th>`))}</tr>
</thead>
<tbody>${rows}</tbody>
</table></div>`;
}
