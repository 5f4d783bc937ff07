/** Joins the layers' statistics and their draws into tests that are corrected across layers. */
import { type Statistic, testFamily } from '../stats/significance.js';
import type { LayerDescription } from './layer.js';
import { LAYER_MEASURES, MEASURES, type Measure } from './measures/layer-measures.js';
import type { DrawnStatistics } from './null-model.js';
import type { LayerAnalysis } from './results.js';
import { NULL_TESTS, SHAPE_TESTS, type TestName } from './test-names.js';

/** Each family's error rate is controlled over all its tests in all layers. */
const FAMILIES: (readonly TestName[])[] = [
  ['ripsLoop'],
  ['alphaLoop'],
  ['clusters'],
  ['spread'],
  SHAPE_TESTS,
  ['betweenClasses'],
  ['length'],
];

/** `draws` is indexed by draw and then by layer. */
export function testLayers(
  layers: readonly Pick<LayerDescription, 'measures' | 'statistics'>[],
  draws: readonly DrawnStatistics[][],
): LayerAnalysis['tests'][] {
  const statistics = layers.map(({ measures, statistics: shuffled }, layer): Partial<Record<TestName, Statistic>> => {
    const againstNull = NULL_TESTS.map((name) => {
      const measure = MEASURES.find((own) => LAYER_MEASURES[own].test === name) as Measure;
      return [name, { observed: measures[measure], drawn: draws.flatMap((draw) => draw[layer][name] ?? []) }];
    });
    return { ...Object.fromEntries(againstNull), ...shuffled };
  });
  const tests = layers.map((): LayerAnalysis['tests'] => ({}));
  for (const names of FAMILIES) {
    const members = statistics.flatMap((own, layer) =>
      names.flatMap((name) => (own[name]?.drawn.length ? [{ layer, name, ...own[name] }] : [])),
    );
    const outcomes = testFamily(members, { studentise: !names.includes('clusters') });
    for (const [member, { layer, name }] of members.entries()) tests[layer][name] = outcomes[member];
  }
  return tests;
}
