/** The game of a text's words or sentences. An encoder's absent tokens become [MASK], so no other token moves. A decoder's are left out. */

import { rowOf } from '../core/matrix.js';
import type { Classifier } from '../model/classifier.js';
import type { Tokens } from '../model/tokens.js';
import { logitMargin } from '../stats/softmax.js';
import type { Coalition } from './game.js';
import type { OpenText, Subject, TextGames } from './model-game.js';
import { isSeen, type Segment } from './segments.js';

export interface TextSubject extends Subject {
  /** Only the players that the model has seen have a segment. */
  segments: Segment[];
}

export function textSubject(
  text: string,
  tokens: Tokens,
  segments: readonly Segment[],
  unknownId?: number,
): TextSubject {
  const seen = segments.filter(isSeen);
  const players = [...seen, ...segments.filter((segment) => !isSeen(segment))].map((segment) => {
    const { start, end } = segment;
    const ids = tokens.ids.slice(...segment.tokens);
    const unknown = ids.every((id) => id === unknownId) ? ('whole' as const) : ('part' as const);
    return {
      text: text.slice(start, end),
      start,
      end,
      unseen: !isSeen(segment),
      ...(ids.some((id) => id === unknownId) && { unknown }),
    };
  });
  return { tokens, players, segments: seen, tokensPerEvaluation: tokens.ids.length };
}

/** A decoder cannot read nothing, so a text with no token left is its `startId` alone. */
export type Absence = { maskId: number } | { startId: number };

const LEFT_OUT = -1;

function textOf({ tokens: whole, segments }: TextSubject, coalition: Coalition, absence: Absence): Tokens {
  const [ids, standIn] = [whole.ids.slice(), 'maskId' in absence ? absence.maskId : LEFT_OUT];
  for (const [player, { tokens }] of segments.entries()) if (!coalition[player]) ids.fill(standIn, ...tokens);
  if ('maskId' in absence) return { ...whole, ids };
  const kept = ids.filter((id) => id !== LEFT_OUT);
  return { ids: kept.length > 0 ? kept : Int32Array.of(absence.startId) };
}

export function textGames(classifier: Classifier, subjects: readonly TextSubject[], absence: Absence): TextGames {
  return {
    async open(index): Promise<OpenText> {
      const subject = subjects[index];
      const whole = await classifier.run([subject.tokens]);
      return {
        logits: whole.logits.data,
        share: (await classifier.sharesOf?.(whole.head))?.[0],
        game: (target, onTokens) => ({
          players: subject.segments.length,
          async values(coalitions): Promise<number[]> {
            let reported = 0;
            const texts = coalitions.map((coalition) => textOf(subject, coalition, absence));
            const { logits } = await classifier.run(texts, (done) => {
              onTokens(done - reported);
              reported = done;
            });
            return coalitions.map((_, row) => logitMargin(rowOf(logits, row), target));
          },
        }),
      };
    },
    dispose: classifier.dispose,
  };
}
