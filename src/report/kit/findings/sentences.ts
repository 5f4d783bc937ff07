/** Makes sentences of the tests' words. */

import { asClaimed, claimsOf, openingIn } from '../../../analysis/claims.js';
import type { Analysis } from '../../../analysis/results.js';
import { TEST_NAMES, TESTS, type TestName } from '../../../analysis/tests.js';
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
  return over === 'cycle' || over === 'numbers' ? '' : overUnits(over === 'label' ? units : lengthUnits);
}

export function caveatOf(analysis: Analysis, name: TestName): string {
  const caveat = WORDS[name].caveat?.(analysis);
  return caveat ? `; ${caveat}` : '';
}

/** One sentence with the finding's layers, units and size. Some layer must pass the test. */
export function findingSentence(analysis: Analysis, name: TestName, withP = false): string {
  const [{ layers }, { claim, size }] = [analysis, WORDS[name]];
  const best = bestOf(layers, name);
  const at = passing(layers, name).length > 1 ? `at layer ${best?.layer}, ` : '';
  const extent = best && size ? `: ${at}${size(best, analysis)}` : '';
  const chance = withP ? ` (${smallestP(layers, name)})` : '';
  return `${capitalised(claim(analysis, passing(layers, name)))} ${whereFound(layers, name)}${overWhat(analysis, name)}${chance}${extent}${caveatOf(analysis, name)}.`;
}

/** Adds the claims that the summary opens with. */
export function withClaims(analysis: Analysis): Analysis & Required<Pick<Analysis, 'claims'>> {
  const claimed = asClaimed(analysis);
  const claims = claimsOf(analysis.layers).map((own) => ({ ...own, sentence: findingSentence(claimed, own.test) }));
  return { ...analysis, claims };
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

const FEW_DRAWS =
  'An earlier release drew these tests, perhaps too few times to bear the correction across them: run analyze with --force.';

/** Says which opening tests were not made or show nothing. Neighbours in the list that have the same units name them once. */
export function unclaimedSentences(analysis: Analysis): string[] {
  const unshown = unshownOf(asClaimed(analysis), openingIn(analysis.layers));
  const units = unshown.map((name) => overWhat(analysis, name));
  const after = (name: TestName, place = unshown.indexOf(name)): string =>
    units[place] === units[place + 1] ? '' : units[place];
  return [
    ...openingIn(analysis.layers).flatMap((name) =>
      wasTested(analysis.layers, name) ? [] : (WORDS[name].untested?.(analysis) ?? []),
    ),
    ...(unshown.length > 0 ? [`${capitalised(unshownClause(analysis, unshown, after))}.`] : []),
    ...(analysis.outdated && unshown.some((name) => whereFound(analysis.layers, name)) ? [FEW_DRAWS] : []),
  ];
}

/** Says all that one test found. A lesser test that found nothing is left to `verdicts`. */
export function verdictOf(analysis: Analysis, name: TestName): string {
  const { untested, more, leftOut } = WORDS[name];
  const isFound = passing(analysis.layers, name).length > 0;
  const outcome = !wasTested(analysis.layers, name)
    ? untested?.(analysis)
    : isFound
      ? findingSentence(analysis, name, true)
      : TESTS[name].opens && unshownSentence(analysis, [name]);
  const doubt =
    isFound && !whereFound(asClaimed(analysis).layers, name) && 'With the correction across tests, that is not shown.';
  return [outcome, doubt, ...(more?.(analysis) ?? []), ...(leftOut?.(analysis) ?? [])].filter(Boolean).join(' ');
}

/** Says what was done to the texts before any test. */
export function textNotes({ within, duplicates }: Analysis): string[] {
  const leftOut = within?.leftOut
    ? ` That leaves out ${counted(within.leftOut, 'text')} with no value there, or one that no other text has.`
    : '';
  return [
    ...(within ? [`All this is after taking out the mean of each value of ${named(within.column)}.${leftOut}`] : []),
    ...(duplicates.length > 0
      ? [
          `Left out of the analysis: ${counted(duplicates.length, 'text')} with the same states as an earlier one, to rounding. Different texts get the same if they differ only past the token limit, or in words that the model cannot spell.`,
        ]
      : []),
  ];
}

const EACH_ALONE =
  'Each of these tests is corrected across layers, but not for the other tests, so in pure noise one in twenty passes.';

export const NO_SHAPE = 'All texts are one point in every layer, so there is no shape to measure.';

export function verdicts(analysis: Analysis): string[] {
  if (analysis.layers.length === 0) return [NO_SHAPE];
  const lesser = unshownOf(analysis).filter((name) => !TESTS[name].opens);
  return [
    ...(TEST_NAMES.some((name) => wasTested(analysis.layers, name)) ? [EACH_ALONE] : []),
    ...TEST_NAMES.flatMap((name) => verdictOf(analysis, name) || []),
    ...(lesser.length > 0 ? [unshownSentence(analysis, lesser)] : []),
    ...textNotes(analysis),
  ];
}
