/** The report's tables. */
import { VERSION } from '../core/version.js';
import { counted, rounded } from '../core/words.js';
import { COMPLEXES } from '../topology/diagram.js';
import { bettiNumbers } from '../topology/measures.js';
import { COMPLEX_NAMES } from './figure.js';
import { factsTable, html, type Markup } from './html.js';
import type { Study } from './study.js';

export function bettiTable({ layers, scales, maxDim }: Study): Markup {
  // The two complexes have the same H0.
  const headings = ['H0', ...(maxDim > 0 ? COMPLEXES.map((complex) => `${COMPLEX_NAMES[complex]} H1`) : [])];
  const rows = layers.map(({ name, diagrams }) => {
    const diameters = scales.map((multiple) => multiple * diagrams.scale);
    const counts = [...diagrams.rips, ...diagrams.alpha.slice(1)].map((diagram) => bettiNumbers(diagram, diameters));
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

export function settingsTable({ extraction, reduction, labels, maxDim }: Study): Markup {
  const iterations = reduction.method === 'subspace' ? `, ${counted(reduction.iterations, 'iteration')}` : '';
  const settings = {
    Texts: `${extraction.input}: ${extraction.textsRead} read, ${extraction.texts} extracted, ${labels.length} in the diagrams`,
    Columns: Object.entries(extraction.columns)
      .map(([role, name]) => `${role} “${name}”`)
      .join(', '),
    Model: `${extraction.model} at ${extraction.modelRevision}`,
    States: `${extraction.pooling} pooling, at most ${extraction.maxTokens} tokens (${extraction.truncated} truncated), seed ${extraction.seed}, on ${extraction.device}`,
    Reduction: `${reduction.method}, ${extraction.width} to ${reduction.dims} dimensions${iterations}, seed ${reduction.seed}`,
    Homology: `Exact, up to H${maxDim}, over Z/2, on Euclidean distances. Values are diameters: an Alpha value is twice the balls’ radius. Alpha diagrams come from the Čech filtration, which has the same ones.`,
    Software: `Bettiscope ${VERSION}`,
  };
  return factsTable(settings);
}
