/** The few sentences that open the page. */

import type { Analysis } from '../../../analysis/results.js';
import { OPENING_TESTS } from '../../../analysis/tests.js';
import type { Interventions } from '../../../intervene/results.js';
import { capitalised, findingSentence, NO_SHAPE, unshownClause, unshownOf } from '../../kit/findings/sentences.js';
import { WORDS } from '../../kit/findings/test-words.js';
import { MOST_HEADLINES, wasTested, whereFound } from '../../kit/layer-words.js';
import type { Study } from '../study.js';
import { useHeadline } from '../use/verdicts.js';

function isUsed({ layers }: Interventions): boolean {
  return layers.some(({ used }) => used);
}

function useSentence(results: Interventions, analysis: Analysis): string {
  const sentence = useHeadline(results, analysis);
  return ['confounded', 'none'].includes(results.control.kind) && isUsed(results)
    ? `${sentence.slice(0, -1)}, unless it only goes together with the label that the model learnt.`
    : sentence;
}

/** What was found comes first. A ring says more than its order, and takes its place. */
export function headlines({ analysis, interventions }: Study): string[] {
  const { layers } = analysis;
  if (layers.length === 0) return [NO_SHAPE];
  const found = OPENING_TESTS.filter(
    (name) => whereFound(layers, name) && !(name === 'order' && whereFound(layers, 'ring')),
  );
  const [uses, unshown] = [Object.values(interventions), unshownOf(analysis, OPENING_TESTS)];
  const untested = OPENING_TESTS.filter((name) => !wasTested(layers, name) && (name !== 'probe' || analysis.units));
  return [
    ...uses.filter(isUsed).map((results) => useSentence(results, analysis)),
    ...found.map((name) => findingSentence(analysis, name)),
    ...uses.filter((results) => !isUsed(results)).map((results) => useSentence(results, analysis)),
    ...untested.flatMap((name) => WORDS[name].untested?.(analysis) ?? []),
    ...(unshown.length > 0 ? [`${capitalised(unshownClause(analysis, unshown))}.`] : []),
  ].slice(0, MOST_HEADLINES);
}
