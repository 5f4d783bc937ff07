/** Picks layers by their tests and measures, and names them in sentences. */

import type { Measure } from '../../analysis/measures/layer-measures.js';
import { whyUnmeasured } from '../../analysis/measures/stand-ins.js';
import type { LayerAnalysis } from '../../analysis/results.js';
import type { TestName } from '../../analysis/test-names.js';
import { positionsByKey } from '../../core/arrays.js';
import { inWords, shortened } from '../../core/words.js';
import { fixed, pValue } from './numbers.js';

/** A page opens with at most this many sentences. */
export const MOST_HEADLINES = 4;

/** Gives "layer 04" or "layers 01, 03 to 07 and head". A range stands for three or more neighbours among `all`. */
export function layerList(layers: readonly { layer: string }[], all: readonly { layer: string }[]): string {
  const order = all.map(({ layer }) => layer);
  const runs = positionsByKey(layers.map(({ layer }, place) => order.indexOf(layer) - place));
  const names = [...runs.values()].flatMap((places) => {
    const own = places.map((place) => layers[place].layer);
    return own.length > 2 ? [`${own[0]} to ${own.at(-1)}`] : own;
  });
  return `layer${layers.length === 1 ? '' : 's'} ${inWords(names)}`;
}

/** The layer with the most of a measure, and how much. */
export function peakOf(
  layers: readonly LayerAnalysis[],
  measure: Measure,
): (LayerAnalysis & { value: number }) | undefined {
  const measured = layers.flatMap((layer) => {
    const value = layer.measures[measure];
    return value === undefined ? [] : [{ ...layer, value }];
  });
  return measured.sort((a, b) => b.value - a.value)[0];
}

/** A table's cell for a measure, which has words where the ratio has nothing to divide by. */
export function measureText({ measures }: Pick<LayerAnalysis, 'measures'>, measure: Measure): string {
  return whyUnmeasured(measures, measure) ?? fixed(measures[measure]);
}

export function passing(layers: readonly LayerAnalysis[], name: TestName): LayerAnalysis[] {
  return layers.filter(({ tests }) => tests[name]?.significant);
}

/** Gives a phrase such as "at layers 03 to 07", or nothing if no layer passes any of the tests. */
export function whereFound(layers: readonly LayerAnalysis[], ...names: TestName[]): string | undefined {
  const found = layers.filter(({ tests }) => names.some((name) => tests[name]?.significant));
  return found.length > 0 ? `at ${layerList(found, layers)}` : undefined;
}

/** Gives a phrase such as "smallest corrected p = 0.010", over these layers and tests. */
export function smallestP(layers: readonly LayerAnalysis[], ...names: TestName[]): string {
  const values = layers.flatMap(({ tests }) => names.map((name) => tests[name]?.correctedP ?? 1));
  return `smallest corrected ${pValue(Math.min(...values))}`;
}

/** What each test of shape compares between the classes. */
export const SHAPE_STATISTICS = {
  shapeH0: { name: 'total H0 persistence', heading: 'total H0' },
  shapeRips: { name: 'Rips’s Betti-1 curve', heading: 'Rips Betti-1' },
  shapeAlpha: { name: 'Alpha’s Betti-1 curve', heading: 'Alpha Betti-1' },
};

/** Tables have these columns only for runs that measured them. */
export const OPTIONAL_COLUMNS: [heading: string, Measure, TestName][] = [
  ['probe R²', 'probeR2', 'probe'],
  ['order', 'orderliness', 'order'],
  ['ring', 'windingLifetime', 'ring'],
  ['Rips lead', 'ripsLeadRatio', 'leadingLoop'],
];

/** Long names often differ only at their ends, so it is the middle that goes. */
export function named(name: string): string {
  const characters = [...shortened(name, 400)];
  return `“${(characters.length > 70 ? characters.toSpliced(40, characters.length - 65, '…') : characters).join('')}”`;
}
