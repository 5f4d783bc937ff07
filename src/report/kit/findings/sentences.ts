/** Makes sentences of the tests' words. */

import type { Analysis } from '../../../analysis/results.js';
import { OPENING_TESTS, TEST_NAMES, TESTS, type TestName } from '../../../analysis/tests.js';
import { counted } from '../../../core/words.js';
import { bestOf, named, passing, smallestP, wasTested, whereFound } from '../layer-words.js';
import { overUnits } from '../unit-words.js';
import { WORDS } from './test-words.js';

export function capitalised(clause: string): string {
  return clause[0].toUpperCase() + clause.slice(1);
}

/** Gives a phrase such as ", over 12 values of “word”". A claim about a cycle counts its values itself. */
export function overWhat({ rows, units, lengthUnits }: Analysis, name: TestName): string {
  const { over } = TESTS[name];
  if (over === 'texts') return `, over ${counted(rows.length, 'text')}`;
  return over === 'cycle' ? '' : overUnits(over === 'label' ? units : lengthUnits);
}

export function caveatOf(analysis: Analysis, name: TestName): string {
  const caveat = WORDS[name].caveat?.(analysis);
  return caveat ? `; ${caveat}` : '';
}

/** One sentence with the finding's layers, units and size. Some layer must pass the test. */
export function findingSentence(analysis: Analysis, name: TestName, withP = false): string {
  const [{ layers }, { claim, size }] = [analysis, WORDS[name]];
  const best = bestOf(layers, name);
  const extent = best && size ? `: at layer ${best.layer}, ${size(best, analysis)}` : '';
  const chance = withP ? ` (${smallestP(layers, name)})` : '';
  return `${capitalised(claim(analysis))} ${whereFound(layers, name)}${overWhat(analysis, name)}${chance}${extent}${caveatOf(analysis, name)}.`;
}

/** Gives those of the tests that were made, and that no layer passes. */
export function unshownOf({ layers }: Analysis, names: readonly TestName[] = TEST_NAMES): TestName[] {
  return names.filter((name) => wasTested(layers, name) && passing(layers, name).length === 0);
}

/** Gives a clause such as "in no layer is it shown that A, or that B". It never says that they are false. */
export function unshownClause(analysis: Analysis, names: readonly TestName[], after = (_: TestName) => ''): string {
  return `in no layer is it shown ${names.map((name) => `that ${WORDS[name].claim(analysis)}${after(name)}`).join(', or ')}`;
}

function unshownSentence(analysis: Analysis, names: readonly TestName[]): string {
  const evidence = (name: TestName): string => ` (${smallestP(analysis.layers, name)}${overWhat(analysis, name)})`;
  return `${capitalised(unshownClause(analysis, names, evidence))}.`;
}

/** Says all that one test found. A lesser test that found nothing is left to `verdicts`. */
export function verdictOf(analysis: Analysis, name: TestName): string {
  const { untested, more } = WORDS[name];
  const outcome = !wasTested(analysis.layers, name)
    ? untested?.(analysis)
    : passing(analysis.layers, name).length > 0
      ? findingSentence(analysis, name, true)
      : OPENING_TESTS.includes(name) && unshownSentence(analysis, [name]);
  return [outcome, ...(more?.(analysis) ?? [])].filter(Boolean).join(' ');
}

function withinNote({ within }: Analysis): string[] {
  if (!within) return [];
  const leftOut =
    within.leftOut > 0
      ? ` That leaves out ${counted(within.leftOut, 'text')} with no value there, or one that no other text has.`
      : '';
  return [`All this is after taking out the mean of each value of ${named(within.column)}.${leftOut}`];
}

export const NO_SHAPE = 'All texts are one point in every layer, so there is no shape to measure.';

export function verdicts(analysis: Analysis): string[] {
  if (analysis.layers.length === 0) return [NO_SHAPE];
  const lesser = unshownOf(analysis).filter((name) => !OPENING_TESTS.includes(name));
  return [
    ...TEST_NAMES.flatMap((name) => verdictOf(analysis, name) || []),
    ...(lesser.length > 0 ? [unshownSentence(analysis, lesser)] : []),
    ...withinNote(analysis),
    ...(analysis.duplicates.length > 0
      ? [
          `Left out of the analysis: ${counted(analysis.duplicates.length, 'text')} with the same states as an earlier one, to rounding. Different texts get the same if they differ only past the token limit, or in words that the model cannot spell.`,
        ]
      : []),
  ];
}
