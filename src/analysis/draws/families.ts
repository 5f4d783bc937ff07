/** Joins the layers' statistics into families, whose error rate is controlled over all their tests in all layers. */
import { positionsByKey } from '../../core/arrays.js';
import {
  drawsWanted,
  type FamilyRule,
  LEVEL,
  type Statistic,
  type Test,
  testFamily,
} from '../../stats/significance.js';
import type { TextFacts } from '../design.js';
import { FEWEST_TESTED } from '../limits.js';
import type { AnalysisSettings } from '../settings.js';
import { type Findings, NOT_DRAWN, type Observation } from '../test-method.js';
import { openingTests, TEST_NAMES, TESTS, type TestName } from '../tests.js';

/** One layer's observation by each test that applies. */
export type LayerObservations = Partial<Record<TestName, Observation>>;
/** How many draws are planned for each test. One with none is only measured. */
export type Plan = Record<TestName, number>;

/** These tests have `from` draws, and need `to`. */
export interface Due {
  tests: TestName[];
  from: number;
  to: number;
}

export function planOf({ design, regression, groups, cycle, numbers }: TextFacts, settings: AnalysisSettings): Plan {
  const labelled = design ?? regression;
  const hasUnits = {
    label: labelled && !labelled.units.tooFew,
    texts: groups.length >= FEWEST_TESTED,
    cycle,
    numbers,
    length: true,
  };
  const askedOf = (name: TestName): number => {
    const { over, plan, needs } = TESTS[name];
    if (needs && !settings[needs]) return 0;
    return hasUnits[over] ? (typeof plan === 'number' ? plan : settings[plan]) : 0;
  };
  const opening = openingTests((name) => askedOf(name) > 0);
  // With fewer draws than these, no p-value could bear the correction across the opening tests.
  const least = opening.filter((name) => askedOf(name) > 0 && !TESTS[name].after).length / LEVEL - 1;
  const planned = TEST_NAMES.map((name) => [
    name,
    askedOf(name) && Math.max(askedOf(name), opening.includes(name) ? least : 0),
  ]);
  return Object.fromEntries(planned);
}

interface Family {
  members: (Statistic & { layer: number; name: TestName })[];
  rule: FamilyRule;
}

function familiesOf(layers: readonly LayerObservations[], plan: Plan): Family[] {
  const all = layers.flatMap((own, layer) =>
    TEST_NAMES.filter((name) => plan[name] > 0).flatMap((name) =>
      (own[name]?.statistics ?? []).map((statistic, place) => ({ ...statistic, layer, name, place })),
    ),
  );
  const keys = all.map(({ name, place }) => `${TESTS[name].family ?? name} ${TESTS[name].areApart && place}`);
  return Array.from(positionsByKey(keys).values(), (places) => {
    const { name } = all[places[0]];
    const planned = typeof TESTS[name].plan === 'number' ? undefined : plan[name];
    return { members: places.map((place) => all[place]), rule: { studentise: TESTS[name].studentise, planned } };
  });
}

/** Where all are rivals, no draw could change the verdict. */
function isOpen({ members }: Family): boolean {
  return members.some(({ isRival }) => !isRival);
}

export function drawsDue(layers: readonly LayerObservations[], plan: Plan): Due[] {
  return familiesOf(layers, plan)
    .filter(isOpen)
    .map(({ members, rule }) => ({
      tests: [...new Set(members.map(({ name }) => name))],
      from: members[0].drawn.length,
      to: drawsWanted(members, rule),
    }))
    .filter(({ from, to }) => to > from);
}

/** No draws may be due. */
export function findingsOf(layers: readonly LayerObservations[], plan: Plan): Findings[] {
  const verdicts = familiesOf(layers, plan).flatMap((family) => {
    const tests = isOpen(family) ? testFamily(family.members, family.rule) : [];
    return family.members.map(({ layer, name, observed }, member) => ({
      layer,
      name,
      test: tests[member] ?? { ...NOT_DRAWN, observed },
    }));
  });
  return layers.map((observations, layer) => {
    const found: Findings = { measures: {}, tests: {} };
    for (const name of TEST_NAMES.filter((own) => observations[own])) {
      const { measures, details, kept } = observations[name] as Observation;
      Object.assign(Object.assign(found, details).measures, measures);
      const tests: Test[] = verdicts.flatMap((own) => (own.layer === layer && own.name === name ? own.test : []));
      if (tests.length === 0) continue;
      const concluded = TESTS[name].conclude?.(tests, kept, found, layers.filter((own) => own[name]).length) ?? {
        test: tests[0],
      };
      Object.assign(Object.assign(found, concluded.details).measures, concluded.measures);
      found.tests[name] = concluded.test;
    }
    return found;
  });
}
