import { seededRandom } from '../../dist/core/random.js';
import { TINY_BERT } from './files.js';

const WORDS = { sky: ['star', 'comet'], kitchen: ['dough', 'and'], '=digits <b>': ['1', '2'] };

/** Texts whose words give their label away, so that the tiny model can learn them. */
export function easyTexts(count, seed = 0) {
  const random = seededRandom(seed, 'easy texts');
  const labels = Object.keys(WORDS);
  return Array.from({ length: count }, (_, row) => {
    const label = labels[row % labels.length];
    const words = Array.from({ length: 8 + Math.floor(random() * 8) }, () => WORDS[label][Math.floor(random() * 2)]);
    return { id: `${seed}-${row}`, text: words.join(' '), label };
  });
}

export const EASY_TRAINING = { texts: easyTexts(90), model: TINY_BERT, learningRate: 0.01, epochs: 4, threads: 1 };
