/** Chooses the players of each text: its words or its sentences. */
import { mean } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quoted } from '../core/words.js';
import { wholeText } from '../data/pairs.js';
import type { LabelledText } from '../data/texts.js';
import type { Device } from '../engine/computation.js';
import type { Checkpoint } from '../model/checkpoint.js';
import { createClassifier } from '../model/classifier.js';
import type { HeldWeights } from '../model/memory.js';
import { isDecoder } from '../model/spec.js';
import type { TokenizedText } from '../model/tokenizer/frame.js';
import { modestEvaluations, TOKENS_PER_TEXT } from './budget.js';
import type { PlayerKind } from './explanation.js';
import { type Subject, seenPlayers, type TextGames } from './model-game.js';
import { segmentsOf } from './segments.js';
import { type Absence, type TextSubject, textGames, textSubject } from './text-game.js';

export interface Players {
  by: PlayerKind;
  subjects: Subject[];
  /** How much of the network an evaluation runs. */
  shareOfNetwork: number;
  /** For dimensions, gives the mean margin of a class over the background texts. */
  backgroundValue?(target: number): number;
  openGames(device: Device, weights: HeldWeights): Promise<TextGames>;
}

/** Chooses words if the budget of tokens pays for a modest sample of their coalitions. */
function chooseKind(
  words: Subject[],
  sentences: Subject[],
  parts: number,
  onProgress: ProgressListener,
): 'word' | 'sentence' {
  const needed = mean(words.map((subject) => modestEvaluations(seenPlayers(subject)) * subject.tokensPerEvaluation));
  const isAffordable = needed <= TOKENS_PER_TEXT;
  const isOneSentence = sentences.every((subject) => seenPlayers(subject) <= parts);
  const by = isAffordable || isOneSentence ? 'word' : 'sentence';
  const cost = `words need at least ${counted(Math.round(needed), 'token')} a text, ${isAffordable ? 'within' : 'over'} the budget of ${counted(TOKENS_PER_TEXT, 'token')}`;
  const reason = isAffordable || !isOneSentence ? cost : 'no text has a second sentence';
  note(onProgress, `Explaining by ${by}: ${reason}. Choose with --by.`);
  return by;
}

export function absenceIn(checkpoint: Checkpoint): Absence {
  const { maskId, startId = 0 } = checkpoint.tokenizer;
  if (isDecoder(checkpoint.spec)) return { startId };
  if (maskId !== undefined) return { maskId };
  throw new UserError(
    `The tokenizer of ${checkpoint.name} has no "mask_token", which explanations need. Save it with one.`,
  );
}

/** Without `kind`, the cost decides between words and sentences. */
export function textPlayers(
  checkpoint: Checkpoint,
  texts: readonly LabelledText[],
  tokenized: readonly TokenizedText[],
  kind: PlayerKind | undefined,
  listener: ProgressListener,
): Players {
  const absence = absenceIn(checkpoint);
  const segmented = texts.map((text, row) => {
    const segments = segmentsOf(text, tokenized[row], checkpoint.tokenizer);
    if (segments.word.flat().length > 0) return segments;
    throw new UserError(
      `Text ${quoted(text.id)} has only invisible characters. Give it at least one word, or delete it.`,
    );
  });
  const subjectsBy = (own: PlayerKind): TextSubject[] =>
    segmented.map(({ word, sentence }, row) =>
      textSubject(
        wholeText(texts[row]),
        tokenized[row],
        (own === 'word' ? word : sentence).flat(),
        checkpoint.tokenizer.unknownId,
      ),
    );
  const by = kind ?? chooseKind(subjectsBy('word'), subjectsBy('sentence'), tokenized[0].parts.length, listener);
  const subjects = subjectsBy(by);
  return {
    by,
    subjects,
    shareOfNetwork: 1,
    openGames: async (device, weights) =>
      textGames(await createClassifier(device, checkpoint.spec, weights), subjects, absence),
  };
}
