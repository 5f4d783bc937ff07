/** The table of tests. The sweep, `compare`, trajectories and the matrix of controls all read it, in this order. */

import { betweenClassesTest, shapeTest, spreadTest } from './class-tests.js';
import { clustersTest } from './clusters.js';
import { lengthTest } from './length-test.js';
import { leadingLoopTest } from './loops/leading-loop.js';
import { orderTest, ringTest } from './loops/ring.js';
import { longestLoopTest } from './null-model.js';
import { periodsTest } from './numbers/periods.js';
import { trendTest } from './numbers/trend.js';
import { probeTest } from './probes.js';
import type { TestMethod } from './test-method.js';
import { transferTest } from './transfer.js';

const TABLE = {
  trend: trendTest,
  periods: periodsTest,
  order: orderTest,
  ring: ringTest,
  leadingLoop: leadingLoopTest('rips'),
  leadingAlphaLoop: leadingLoopTest('alpha'),
  probe: probeTest,
  transfer: transferTest('better'),
  inversion: transferTest('worse'),
  betweenClasses: betweenClassesTest,
  ripsLoop: longestLoopTest('rips'),
  alphaLoop: longestLoopTest('alpha'),
  clusters: clustersTest,
  spread: spreadTest,
  shapeH0: shapeTest('rips', 0),
  shapeRips: shapeTest('rips', 1),
  shapeAlpha: shapeTest('alpha', 1),
  length: lengthTest,
};

export type TestName = keyof typeof TABLE;
export type TestMeasure<Name extends TestName = TestName> = (typeof TABLE)[Name]['measures'][number];
export const TESTS: Record<TestName, TestMethod<TestMeasure>> = TABLE;
export const TEST_NAMES = Object.keys(TABLE) as TestName[];
export const LEAD_TESTS = { rips: 'leadingLoop', alpha: 'leadingAlphaLoop' } as const;

export function openingTests(isMade: (name: TestName) => boolean): TestName[] {
  const yields = (name: TestName): boolean =>
    TEST_NAMES.some((other) => other === TESTS[name].yieldsTo && isMade(other));
  return TEST_NAMES.filter((name) => TESTS[name].opens && !yields(name));
}
