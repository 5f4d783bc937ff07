/** Picks layers by their tests and measures, and names them in sentences. */

import { leastP } from '../../analysis/claims.js';
import type { LayerAnalysis, Measure } from '../../analysis/results.js';
import { TESTS, type TestName } from '../../analysis/tests.js';
import { positionsByKey } from '../../core/arrays.js';
import { inWords, shortened } from '../../core/words.js';
import { pValue } from './numbers.js';

/** A page opens with at most this many sentences, unless it has more findings. */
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

/** The layer with the most of a measure, or with a `sign` of -1 the least, and how much. */
export function peakOf(
  layers: readonly LayerAnalysis[],
  measure: Measure,
  sign = 1,
): (LayerAnalysis & { value: number }) | undefined {
  const measured = layers.flatMap((layer) => {
    const value = layer.measures[measure];
    return value === undefined ? [] : [{ ...layer, value }];
  });
  return measured.sort((a, b) => sign * (b.value - a.value))[0];
}

/** Gives the measure that is the test's effect size in these layers. */
export function effectMeasure(layers: readonly LayerAnalysis[], name: TestName): Measure | undefined {
  return TESTS[name].measures.find((own) => layers.some(({ measures }) => measures[own] !== undefined));
}

/** Gives the layer with the best effect, among those that pass if any does. */
export function bestOf(layers: readonly LayerAnalysis[], name: TestName): ReturnType<typeof peakOf> {
  const [measure, found] = [effectMeasure(layers, name), passing(layers, name)];
  if (!measure) return undefined;
  const [highest, lowest] = [1, -1].map((sign) => peakOf(found.length > 0 ? found : layers, measure, sign));
  const { measures, isLowBest, isSigned } = TESTS[name];
  const isLow = isSigned ? Number(highest?.value) + Number(lowest?.value) < 0 : isLowBest;
  return measure === measures[0] && isLow ? lowest : highest;
}

export function wasTested(layers: readonly LayerAnalysis[], name: TestName): boolean {
  return layers.some(({ tests }) => tests[name]);
}

export function passing(layers: readonly LayerAnalysis[], name: TestName): LayerAnalysis[] {
  return layers.filter(({ tests }) => tests[name]?.significant);
}

/** Gives a phrase such as "at layers 03 to 07", or nothing if no layer passes the test. */
export function whereFound(layers: readonly LayerAnalysis[], name: TestName): string | undefined {
  const found = passing(layers, name);
  return found.length > 0 ? `at ${layerList(found, layers)}` : undefined;
}

/** Gives a phrase such as "smallest corrected p = 0.010", over these layers. */
export function smallestP(layers: readonly LayerAnalysis[], name: TestName): string {
  return `smallest corrected ${pValue(leastP(layers, name))}`;
}

/** Long names often differ only at their ends, so it is the middle that goes. */
export function named(name: string): string {
  const characters = [...shortened(name, 400)];
  return `“${(characters.length > 70 ? characters.toSpliced(40, characters.length - 65, '…') : characters).join('')}”`;
}
