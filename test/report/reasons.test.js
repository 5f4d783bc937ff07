import test from 'ava';
import { sum } from '../../dist/core/arrays.js';
import { matrixFromRows } from '../../dist/core/matrix.js';
import { explainByFeature } from '../../dist/detect/detector.js';
import { lackingFeatures } from '../../dist/detect/feature-names.js';
import { featuresOf } from '../../dist/detect/features.js';
import { explain } from '../../dist/index.js';
import { testAccuracyOf } from '../../dist/predict/test-accuracy.js';
import { strongestFirst } from '../../dist/report/explanation/attributions.js';
import { renderExplanations } from '../../dist/report/explanation/page.js';
import { composeExplanation } from '../../dist/report/server/verdict-words.js';
import { TINY_BERT } from '../support/files.js';

const saidOf = (attribution, more) =>
  composeExplanation([{ model: 'm', label: 'b', probabilities: { a: 0.1, b: 0.9 }, ...more }], [attribution]);

test('a feature that a text lacks is no reason, and its share goes to the count that says why', (t) => {
  const sentences = ['The telescope caught a faint galaxy.'];
  const measured = featuresOf({ sentences, products: matrixFromRows([[1]]), parses: [undefined] });
  const features = Object.keys(measured);
  const term = (code, score) => ({ axes: [{ feature: features.indexOf(code), cuts: [1] }], scores: [score, 0] });
  const terms = [term('mean_sentence_distance', 3), term('num_sentences', 0.5), term('average_entity_length', 1)];
  const attribution = explainByFeature({ classes: ['a', 'b'], features, intercept: -1, terms }, measured);
  t.like(strongestFirst(attribution), [
    { text: 'num_sentences', shap: 3.5 },
    { text: 'num_entities', shap: 1 },
  ]);
  t.deepEqual([attribution.value, sum(attribution.players.map(({ shap }) => shap))], [3.5, 4.5]);
  t.regex(saidOf({ by: 'feature', ...attribution }), /For it, in log odds: Sentences = 1 \(\+3\.50\), Names = 0 /);
  // Of the zeros that are left, each counts something.
  const lacking = lackingFeatures(measured);
  t.true([...lacking].every(([code, count]) => measured[code] === 0 && !lacking.has(count)));
  for (const code of features.filter((own) => measured[own] === 0 && !lacking.has(own)))
    t.regex(code, /^(num|total|unique)_/);
});

test('a word that the model cannot spell is marked wherever it is given as a reason', async (t) => {
  const { explanations, classes } = await explain({ text: 'star 🙂 dough', model: TINY_BERT, threads: 1 });
  const [{ players }] = explanations;
  t.deepEqual(
    players.map(({ unknown }) => unknown),
    [undefined, 'whole', undefined],
  );
  t.regex(saidOf({ by: 'word', players }), /an unknown token in place of “🙂”.*cannot spell some words/);
  const study = { by: 'word', layer: null, classes, explanations, doubt: 'It may be noise.' };
  const { html, figures } = await renderExplanations(study);
  t.regex(html, /<li>It may be noise\.<\/li><li>The model cannot spell some words of 1 text/);
  t.regex(html, /class="player unknown"[^>]*>🙂/);
  for (const { svg } of figures) t.notRegex(svg, /(?<!\[unknown\] )🙂/);
  t.true(figures.at(-1).table.some(({ player }) => player === '[unknown] 🙂'));
});

test('a model that was not shown to beat chance says so with its answer', (t) => {
  const tested = (groups, low) => ({ groups, chance: 0.5, balancedAccuracy: { value: 0.9, interval: [low, 1] } });
  const doubts = [tested(40, 0.45), tested(2, 0.6), tested(40, 0.6), undefined].map((comparisons) => {
    const testAccuracy = testAccuracyOf({ accuracy: 0.9, accuracyInterval: [0.6, 1], texts: 40, comparisons });
    return /not shown to beat chance/.test(saidOf({ by: 'word', players: [] }, { testAccuracy }));
  });
  t.deepEqual(doubts, [true, true, false, false]);
});
