/** Ranks the interactions of two players, and says which stand out from their errors. */
import { counted, rounded, shortened, signed } from '../../core/words.js';
import { asRead, type Explanation, type Interaction } from '../../explain/explanation.js';
import { LEVEL } from '../../stats/significance.js';
import { criticalT } from '../../stats/student.js';
import { named } from '../kit/layer-words.js';
import type { ExplanationStudy } from './attributions.js';

/** Student's t is as good as normal from here on. */
const MANY_DEGREES = 1000;

export interface NamedPair extends Interaction {
  texts: [string, string];
}

/** The player at `start` gets its count if the text repeats it, as in "the #2". */
export function occurrence({ players }: Explanation, start?: number | null): string {
  const player = players.find((own) => start != null && own.start === start);
  const same = players.filter(({ text }) => text === player?.text);
  return player && same.length > 1 ? ` #${same.indexOf(player) + 1}` : '';
}

function playerName(explanation: Explanation, player: number): string {
  const own = explanation.players[player];
  return asRead(own) + occurrence(explanation, own.start);
}

/** The pairs with the largest values in either direction. */
export function strongestPairs(explanation: Explanation, count: number): NamedPair[] {
  return (explanation.interactions ?? [])
    .toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value))
    .slice(0, count)
    .map((pair) => ({
      ...pair,
      texts: [playerName(explanation, pair.players[0]), playerName(explanation, pair.players[1])],
    }));
}

export function pairName({ texts }: NamedPair, length: number): string {
  return texts.map((text) => shortened(text, length)).join(' × ');
}

/** The strongest pair was picked from all, so its interval must hold for them all together. */
export function pairVerdicts({ explanations, by }: ExplanationStudy): string[] {
  const all = explanations.flatMap(({ interactions }) => interactions ?? []);
  if (all.length === 0) return [];
  const reach = criticalT(MANY_DEGREES, LEVEL / all.length);
  const isClear = ({ value, standardError }: Interaction): boolean => Math.abs(value) > reach * standardError;
  const [strongest] = explanations
    .flatMap((own) =>
      strongestPairs({ ...own, interactions: own.interactions?.filter(isClear) }, 1).map((pair) => ({ own, pair })),
    )
    .sort((a, b) => Math.abs(b.pair.value) - Math.abs(a.pair.value));
  const pairs = `${counted(all.length, 'pair')} of ${by}s`;
  if (!strongest)
    return [
      `None of the ${pairs} is shown to interact.${all.some(({ standardError }) => standardError > 0) ? ' More --evaluations would narrow their intervals.' : ''}`,
    ];
  const { own, pair } = strongest;
  const { value, standardError, texts } = pair;
  const error = standardError > 0 ? `, give or take ${rounded(reach * standardError, 2)} (95%, over all pairs)` : '';
  return [
    `Of the ${pairs}, the strongest ${all.some((other) => other.standardError > 0) ? 'that is shown to interact ' : ''}is ${texts.map(named).join(' with ')}${explanations.length > 1 ? `, in text ${own.id}` : ''}. Beyond their separate effects, together they add ${signed(value)} to the margin of ${own.target}${error}.`,
  ];
}
