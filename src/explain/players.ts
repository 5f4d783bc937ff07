/** Chooses the players of each text: its words or its sentences. */
import { mean } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import type { FloatTensor } from '../core/tensor.js';
import { counted, quoted } from '../core/words.js';
import type { LabelledText } from '../data/texts.js';
import type { Device } from '../engine/computation.js';
import type { Checkpoint } from '../model/checkpoint.js';
import { createClassifier } from '../model/classifier.js';
import type { TokenizedText } from '../model/tokenizer/tokenizer.js';
import { modestEvaluations, TOKENS_PER_TEXT } from './budget.js';
import type { PlayerKind } from './explanation.js';
import { type Subject, seenPlayers, type TextGames } from './model-game.js';
import { sentencesOf, wordsOf } from './segments.js';
import { maskingGames, type TextSubject, textSubject } from './text-game.js';

export interface Players {
  by: PlayerKind;
  subjects: Subject[];
  /** How much of the network an evaluation runs. */
  shareOfNetwork: number;
  openGames(device: Device, weights: Record<string, FloatTensor>): Promise<TextGames>;
}

/** Chooses words if the budget of tokens pays for a modest sample of their coalitions. */
function chooseKind(words: Subject[], sentences: Subject[], onProgress: ProgressListener): 'word' | 'sentence' {
  const needed = mean(words.map((subject) => modestEvaluations(seenPlayers(subject)) * subject.tokensPerEvaluation));
  const isAffordable = needed <= TOKENS_PER_TEXT;
  const isOneSentence = sentences.every((subject) => seenPlayers(subject) === 1);
  const by = isAffordable || isOneSentence ? 'word' : 'sentence';
  const cost = `words need ${counted(Math.round(needed), 'token')} a text, ${isAffordable ? 'within' : 'over'} the budget of ${counted(TOKENS_PER_TEXT, 'token')}`;
  const reason = isAffordable || !isOneSentence ? cost : 'no text has a second sentence';
  note(onProgress, `Explaining by ${by}: ${reason}. Choose with --by.`);
  return by;
}

/** Without `kind`, the cost decides between words and sentences. */
export function textPlayers(
  { config, tokenizer }: Checkpoint,
  texts: readonly LabelledText[],
  tokenized: readonly TokenizedText[],
  kind: PlayerKind | undefined,
  listener: ProgressListener,
): Players {
  const segmented = texts.map(({ id, text }, row) => {
    const { ids } = tokenized[row];
    const words = wordsOf(text, ids, tokenizer);
    if (words.length === 0)
      throw new UserError(`Text ${quoted(id)} has only invisible characters. Give it at least one word, or delete it.`);
    return { text, ids, words };
  });
  const subjectsBy = (own: PlayerKind): TextSubject[] =>
    segmented.map(({ text, ids, words }) => textSubject(text, ids, own === 'word' ? words : sentencesOf(text, words)));
  const by = kind ?? chooseKind(subjectsBy('word'), subjectsBy('sentence'), listener);
  const subjects = subjectsBy(by);
  return {
    by,
    subjects,
    shareOfNetwork: 1,
    openGames: async (device, constants) =>
      maskingGames(await createClassifier(device, config, { constants }), subjects, tokenizer.maskId as number),
  };
}
