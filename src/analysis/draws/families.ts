/** Joins the layers' statistics into families, whose error rate is controlled over all their tests in all layers. */
import { drawsWanted, type FamilyRule, type Statistic, testFamily } from '../../stats/significance.js';
import type { LayerAnalysis } from '../results.js';
import type { AnalysisSettings } from '../settings.js';
import { SHAPE_TESTS, type TestName } from '../test-names.js';

export type Statistics = Partial<Record<TestName, Statistic>>;
/** Each test's drawn values in one layer. */
export type Drawn = Partial<Record<TestName, number[]>>;
type Plan = Pick<AnalysisSettings, 'draws' | 'alphaDraws' | 'permutations'>;

/** Each family has the setting that plans its draws. */
const FAMILIES: [readonly TestName[], keyof Plan][] = [
  [['ripsLoop'], 'draws'],
  [['alphaLoop'], 'alphaDraws'],
  [['clusters'], 'draws'],
  [['spread'], 'permutations'],
  [SHAPE_TESTS, 'permutations'],
  [['probe'], 'permutations'],
  [['betweenClasses'], 'permutations'],
  [['length'], 'permutations'],
];

interface Family {
  members: (Statistic & { layer: number; name: TestName })[];
  rule: FamilyRule;
}

function familiesOf(layers: readonly Statistics[], plan: Plan): Family[] {
  return FAMILIES.flatMap(([names, setting]) => {
    const members = layers.flatMap((own, layer) =>
      names.flatMap((name) => (own[name] ? [{ layer, name, ...own[name] }] : [])),
    );
    const rule = { studentise: !names.includes('clusters'), planned: plan[setting] };
    return members.length > 0 && rule.planned > 0 ? [{ members, rule }] : [];
  });
}

/** Lists the tests that need more draws, with how many they have and how many to have next. */
export function drawsDue(layers: readonly Statistics[], plan: Plan): { tests: TestName[]; from: number; to: number }[] {
  return familiesOf(layers, plan)
    .map(({ members, rule }) => ({
      tests: [...new Set(members.map(({ name }) => name))],
      from: members[0].drawn.length,
      to: drawsWanted(members, rule),
    }))
    .filter(({ from, to }) => to > from);
}

/** No draws may be due. */
export function testLayers(layers: readonly Statistics[], plan: Plan): LayerAnalysis['tests'][] {
  const tests = layers.map((): LayerAnalysis['tests'] => ({}));
  for (const { members, rule } of familiesOf(layers, plan)) {
    const outcomes = testFamily(members, rule);
    for (const [member, { layer, name }] of members.entries()) tests[layer][name] = outcomes[member];
  }
  return tests;
}
