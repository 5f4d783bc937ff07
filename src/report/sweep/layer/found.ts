/** Lets the reader colour and list a layer's texts by what its tests found: their angles, and their clusters. */

import { anglesIn, type Lead, leadWithAngles } from '../../../analysis/details.js';
import type { LayerAnalysis } from '../../../analysis/results.js';
import { range } from '../../../core/arrays.js';
import { capitalised } from '../../kit/findings/sentences.js';
import { angleWords, leadWords } from '../../kit/findings/shape-words.js';
import { labelStyles } from '../../kit/legend.js';
import type { PageBar } from '../page-data.js';
import type { Colouring } from './map-figure.js';

/** This is a loop's colouring in the page's address, and its column in a figure's table. */
function angleKey(loop: number): string {
  return `angle${loop > 0 ? loop + 1 : ''}`;
}

export function foundColourings(layer: LayerAnalysis): Record<string, Colouring> {
  const found = anglesIn(layer).map((angles, loop): Colouring => {
    const name = `angle on ${loop > 0 ? `loop ${loop + 1}` : 'the loop'}`;
    const values = angles.map((angle) => Number(angle.toFixed(3)));
    return { name, kind: 'angle', heading: angleKey(loop), title: 'Angle in radians', values };
  });
  if (layer.clusters) {
    const values = layer.clusters.members.map((own) => (own < 0 ? '' : String(own + 1)));
    const styles = labelStyles(values, { lacking: 'no cluster' });
    found.push({ name: 'cluster found', kind: 'classes', heading: 'cluster', values, styles });
  }
  return Object.fromEntries(found.map((own) => [own.heading, own]));
}

export function angleBars(layer: LayerAnalysis): PageBar[] {
  const lead = leadWithAngles(layer) as Lead;
  return anglesIn(layer).map((angles, loop) => ({
    name: `Leading loop${loop > 0 ? ` ${loop + 1}` : ''}, by angle`,
    verdict: `${capitalised(leadWords(lead))}. ${angleWords(layer, loop + 1)} All texts follow, in the order of their angles.`,
    isCycle: false,
    colouring: angleKey(loop),
    texts: range(angles.length).sort((a, b) => angles[a] - angles[b]),
  }));
}
