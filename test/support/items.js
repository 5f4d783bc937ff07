// Words in templates, with a label that belongs to the words.
import { deviation, mean, range } from '../../dist/core/arrays.js';
import { gaussian, shuffled } from '../../dist/core/random.js';

const WIDTH = 32;

/**
 * A state is its word's vector, its template's, and noise of half their length. With `shared`, the classes' means differ
 * by that many such vectors, as do numbers two deviations apart. A text is missing with the chance `gaps`, and has the other class with the chance `slips`.
 * A number has noise of `loose` deviations in each text. With `categories`, one more column sorts the words into so many.
 */
export function wordsInTemplates(
  random,
  { items, templates, kind = 'classes', shared = 0, gaps = 0, slips = 0, loose = 0, categories = 0 },
) {
  const vector = () => range(WIDTH).map(() => gaussian(random));
  const drawn =
    kind === 'classes' ? shuffled(range(items), random).map((rank) => rank % 2) : range(items).map(() => random());
  const [centre, spread] = [mean(drawn), deviation(drawn)];
  const cells = range(items * templates)
    .filter(() => random() >= gaps)
    .map((row) => ({ word: row % items, template: Math.floor(row / items) }));
  const layer = () => {
    const [words, frames, direction] = [range(items).map(vector), range(templates).map(vector), vector()];
    const stateOf = ({ word, template }) =>
      vector().map(
        (noise, axis) =>
          words[word][axis] +
          frames[template][axis] +
          noise / 2 +
          (shared * direction[axis] * (drawn[word] - centre)) / (2 * spread),
      );
    return cells.map(stateOf);
  };
  const [ofWords, ofTemplates] = [
    range(items).map(() => Number(random() < 0.3)),
    range(templates).map(() => 6 + Math.floor(8 * random())),
  ];
  return {
    layers: [layer(), layer()],
    kind,
    labels: cells.map(
      ({ word }) => (random() < slips ? 1 - drawn[word] : drawn[word]) + loose * spread * gaussian(random),
    ),
    columns: {
      word: cells.map(({ word }) => `w${word}`),
      template: cells.map(({ template }) => `t${template}`),
      ...(categories > 0 && { category: cells.map(({ word }) => `c${word % categories}`) }),
    },
    lengths: cells.map(({ word, template }) => ofWords[word] + ofTemplates[template]),
  };
}
