/** The game of a text's words or sentences: an absent player's tokens become [MASK], so no other token moves. */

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

function masked({ tokens: whole, segments }: TextSubject, coalition: Coalition, maskId: number): Tokens {
  const ids = whole.ids.slice();
  for (const [player, { tokens }] of segments.entries()) if (!coalition[player]) ids.fill(maskId, ...tokens);
  return { ...whole, ids };
}

export function maskingGames(classifier: Classifier, subjects: readonly TextSubject[], maskId: number): TextGames {
  return {
    async open(index): Promise<OpenText> {
      const subject = subjects[index];
      return {
        logits: (await classifier.run([subject.tokens])).logits.data,
        game: (target, onTokens) => ({
          players: subject.segments.length,
          async values(coalitions): Promise<number[]> {
            let reported = 0;
            const texts = coalitions.map((coalition) => masked(subject, coalition, maskId));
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
