/** The few sentences that open the page. */

import type { Claim } from '../../../analysis/claims.js';
import type { Analysis } from '../../../analysis/results.js';
import type { TestName } from '../../../analysis/tests.js';
import type { Interventions } from '../../../intervene/results.js';
import { NO_SHAPE, unclaimedSentences, withClaims } from '../../kit/findings/sentences.js';
import { WORDS } from '../../kit/findings/test-words.js';
import { MOST_HEADLINES } from '../../kit/layer-words.js';
import { taskSentences } from '../../kit/task-words.js';
import type { Study } from '../study.js';
import { ringHeadline } from '../use/ring-verdicts.js';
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

/** In the same layers, a ring says more than its order, and one complex's loop says as much as the other's. */
const IMPLIED_BY: Partial<Record<TestName, TestName>> = { order: 'ring', leadingAlphaLoop: 'leadingLoop' };

/** What was found comes first, and is never cut. */
export function headlines({ analysis, interventions, ringUses }: Study): string[] {
  if (analysis.layers.length === 0) return [NO_SHAPE];
  const [{ claims }, uses] = [withClaims(analysis), Object.values(interventions)];
  const hasAngles = analysis.layers.some(({ leads }) => leads?.alpha?.angles);
  const isImplied = ({ test, layers }: Claim): boolean =>
    !(test === 'leadingAlphaLoop' && hasAngles) &&
    claims.some((other) => other.test === IMPLIED_BY[test] && layers.every((layer) => other.layers.includes(layer)));
  const rings = Object.values(ringUses);
  const found = [
    // Whatever rests on a language model's answers follows how well it does their task.
    ...new Set([...rings, ...uses].flatMap(({ task }) => taskSentences(task))),
    ...rings.map(ringHeadline),
    ...uses.filter(isUsed).map((results) => useSentence(results, analysis)),
    ...claims.filter((claim) => !isImplied(claim)).map(({ sentence }) => sentence),
    ...uses.filter((results) => !isUsed(results)).map((results) => useSentence(results, analysis)),
  ];
  // Whoever gave no labels need not be told so first.
  const obvious = analysis.units ? undefined : WORDS.probe.untested?.(analysis);
  const rest = unclaimedSentences(analysis).filter((sentence) => sentence !== obvious);
  // An order or its use would be read as a ring, unless the page says that none is shown.
  const isOpen = analysis.cycle && !claims.some(({ test }) => test === 'ring');
  return [...found, ...rest].slice(0, isOpen ? undefined : Math.max(MOST_HEADLINES, found.length));
}
