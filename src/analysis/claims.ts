/** Corrects the tests that a summary opens with for each other, as Holm (1979) does. */

import { LEVEL, type Test } from '../stats/significance.js';
import { openingTests, TESTS, type TestName } from './tests.js';

/** `p` is that of the clearest of its layers, corrected across layers and tests. */
export interface Claim {
  test: TestName;
  layers: string[];
  p: number;
}

interface Tested {
  tests: Partial<Record<TestName, Test>>;
}

/** Lists the tests that open a summary of these layers, whether they were made or not. */
export function openingIn(layers: readonly Tested[]): TestName[] {
  return openingTests((name) => layers.some(({ tests }) => tests[name]));
}

export function leastP(layers: readonly Tested[], name: TestName): number {
  return Math.min(...layers.map(({ tests }) => tests[name]?.correctedP ?? 1));
}

/** Gives the layers with each opening test's `correctedP` and `significant` corrected across those tests too. */
function acrossTests<Own extends Tested>(layers: readonly Own[]): Own[] {
  const left = new Set(openingIn(layers).filter((name) => layers.some(({ tests }) => tests[name])));
  const corrected = layers.map((layer) => ({ ...layer, tests: { ...layer.tests } }));
  for (let floor = 0; left.size > 0; ) {
    const rivals = [...left].filter((name) => !left.has(TESTS[name].after as TestName));
    const name = rivals.reduce((best, own) => (leastP(layers, own) < leastP(layers, best) ? own : best));
    // Rounding keeps five times 0.01 at the level.
    const adjusted = (p: number): number => Math.min(1, Math.max(floor, Number((rivals.length * p).toPrecision(12))));
    for (const { tests } of corrected) {
      const test = tests[name];
      const correctedP = Math.max(
        adjusted(test?.correctedP ?? 1),
        tests[TESTS[name].after as TestName]?.correctedP ?? 0,
      );
      if (test) tests[name] = { ...test, correctedP, significant: correctedP <= LEVEL };
    }
    floor = adjusted(leastP(layers, name));
    left.delete(name);
  }
  return corrected;
}

export function asClaimed<Own extends { layers: Tested[] }>(analysis: Own): Own {
  return { ...analysis, layers: acrossTests(analysis.layers) };
}

export function claimsOf(layers: readonly (Tested & { layer: string })[]): Claim[] {
  const corrected = acrossTests(layers);
  return openingIn(layers).flatMap((test) => {
    const found = corrected.filter(({ tests }) => tests[test]?.significant);
    return found.length > 0 ? [{ test, layers: found.map(({ layer }) => layer), p: leastP(found, test) }] : [];
  });
}
