import { range } from '../../dist/core/arrays.js';
import { seededRandom, shuffled } from '../../dist/core/random.js';
import { readTexts } from '../../dist/index.js';
import { SAMPLE } from './files.js';

const sentences = (await readTexts(SAMPLE)).map(({ text }) => text);

/** Pairs of texts made of the sample's sentences. A "narrow" one says each of its few things twice, in other words' order. */
export function essays(pairs, seed = 0) {
  const random = seededRandom(seed, 'essays');
  const reworded = (sentence) => `So ${shuffled(sentence.toLowerCase().match(/[a-z]+/g), random).join(' ')}.`;
  return range(pairs).flatMap((pair) => {
    const pool = shuffled(sentences, random);
    const narrow = pool.slice(0, 3).flatMap((sentence) => [sentence, reworded(sentence)]);
    return Object.entries({ narrow, wide: pool.slice(3, 9) }).map(([label, own]) => ({
      id: `${label}-${pair}`,
      label,
      group: `pair ${pair}`,
      text: own.join(' '),
    }));
  });
}
