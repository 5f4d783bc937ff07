/** Chooses the players of a text that a server must explain within seconds. */
import { modestEvaluations } from '../explain/budget.js';
import { atMostSeen, isSeen, type Segment } from '../explain/segments.js';
import { type TextSubject, textSubject } from '../explain/text-game.js';
import type { Tokens } from '../model/tokens.js';

/** A text is explained by word if that takes no more tokens than this: a few seconds of bert-base. */
const TOKENS_FOR_WORDS = 4096;
/** Fewer sentences than this would say next to nothing, so their words get more time, and are joined only beyond that. */
const FEW_SENTENCES = { count: 3, tokens: 8192, leastPlayers: 8 };
/** Each player costs four passes over the text, so more sentences than this are joined with their neighbours. */
const MOST_SENTENCES = 48;

export function quickSubject(
  text: string,
  tokens: Tokens,
  halves: Record<'word' | 'sentence', Segment[][]>,
  unknownId?: number,
): { by: 'word' | 'sentence'; subject: TextSubject } {
  const seenOf = (by: 'word' | 'sentence'): number => halves[by].flat().filter(isSeen).length;
  const costOf = (players: number): number => modestEvaluations(players) * tokens.ids.length;
  const joined = (by: 'word' | 'sentence', most: (own: Segment[]) => number) => ({
    by,
    subject: textSubject(
      text,
      tokens,
      halves[by].flatMap((own) => atMostSeen(own, most(own))),
      unknownId,
    ),
  });
  const words = seenOf('word');
  if (costOf(words) <= TOKENS_FOR_WORDS) return joined('word', () => words);
  if (seenOf('sentence') >= FEW_SENTENCES.count)
    return joined('sentence', () => MOST_SENTENCES / halves.sentence.length);
  let players = words;
  while (players > FEW_SENTENCES.leastPlayers && costOf(players) > FEW_SENTENCES.tokens) players--;
  return joined('word', (own) => Math.ceil((players * own.filter(isSeen).length) / words));
}
