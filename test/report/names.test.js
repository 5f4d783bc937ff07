import test from 'ava';
import fc from 'fast-check';
import { range } from '../../dist/core/arrays.js';
import { matrixFromRows } from '../../dist/core/matrix.js';
import { featureName } from '../../dist/detect/feature-names.js';
import { featuresOf } from '../../dist/detect/features.js';
import { labelStyles, styleOf } from '../../dist/report/kit/legend.js';
import { briefP } from '../../dist/report/kit/numbers.js';
import { sidesOf } from '../../dist/report/kit/sides.js';
import { distinctNames, textWidth } from '../../dist/report/kit/text-width.js';
import { composeExplanation } from '../../dist/report/server/verdict-words.js';
import { PROPERTY } from '../support/numbers.js';

test('shortened names stay distinct and within their width, in any script', (t) => {
  const part = fc.string({ unit: 'grapheme', maxLength: 40 });
  fc.assert(
    fc.property(part, fc.uniqueArray(part, { minLength: 2, maxLength: 8 }), part, (start, middles, end) => {
      const names = distinctNames(
        middles.map((middle) => start + middle + end),
        200,
      );
      return new Set(names).size === middles.length && names.every((name) => textWidth(name) <= 200 + textWidth(' #8'));
    }),
    PROPERTY,
  );
  t.is(Math.round(textWidth('日本語') / 11), 3);
});

test('a shortened name keeps the part that tells it from the others', (t) => {
  const names = ['GPT-4', 'Llama'].map(
    (model) => `abstracts that were machine-written (${model}) about physics and chemistry`,
  );
  const [first, second] = distinctNames(names, 160);
  t.regex(first, /^abstract.*GPT-4/);
  t.regex(second, /^abstract.*Llama/);
  const runs = ['lr0.001-seed1', 'lr0.001-seed2', 'lr0.002-seed1', 'lr0.002-seed2'];
  const shown = distinctNames(
    runs.map((run) => `bert-base-uncased-finetuned-run-${run}-checkpoint-final-version`),
    190,
  );
  for (const [place, run] of runs.entries())
    t.true(shown[place].startsWith('bert') && shown[place].endsWith(run), shown[place]);
  t.deepEqual(distinctNames(['فاتورة 2024', 'bill'], 190), ['\u2068فاتورة 2024\u2069', 'bill']);
});

test('48 labels have a mark each, which missing and rarer labels neither take nor shift', (t) => {
  const many = range(48).map((place) => `class ${place}`);
  const styles = labelStyles([...many, ...many, '', '', '', 'A', 'B']);
  t.is(new Set(styles.map(({ colour, shape }) => colour + shape)).size, 50);
  for (const part of ['colour', 'shape']) t.is(new Set(styles.slice(0, 12).map((own) => own[part])).size, 12);
  t.like(styleOf(styles, 'A'), { name: '2 other labels', texts: 2 });
  t.deepEqual(styles.slice(0, 48), labelStyles([...many, ...many]));
  t.is(styleOf(labelStyles([...many, ...many, 'z'], { favoured: ['z'] }), 'z').name, 'z');
});

test('a class has one colour on maps and in explanations, whichever labels the texts have', (t) => {
  const [ai, human] = [sidesOf(['human', 'ai'], 'ai'), sidesOf(['ai', 'human'], 'human')];
  t.deepEqual([ai.towards, ai.against], [human.against, human.towards]);
  const three = ['a', 'b', 'c'].map((target, _, classes) => sidesOf(classes, target));
  t.is(new Set([...three.map(({ towards }) => towards.colour), three[0].against.colour]).size, 4);
  for (const count of [2, 3, 20]) {
    const classes = range(count).map((place) => `c${count - place}`);
    const labels = ['another', ...classes.slice(0, -1)];
    for (const name of labels.slice(1))
      t.is(styleOf(labelStyles(labels, { classes }), name).colour, sidesOf(classes, name).towards.colour);
  }
});

test('no p-value is rounded to 0, or onto the level', (t) => {
  t.deepEqual([0.001, 1 / 300, 0.01, 0.05, 0.0504, 0.054, 0.456, 1].map(briefP), [
    '0.001',
    '0.0033',
    '0.01',
    '0.05',
    '0.0504',
    '0.054',
    '0.46',
    '1.00',
  ]);
});

test('every feature has a plain name of its own, and a definition', (t) => {
  const codes = Object.keys(
    featuresOf({ sentences: ['A dog.'], products: matrixFromRows([[1]]), parses: [undefined] }),
  );
  const named = codes.map(featureName);
  t.is(new Set(named.map(({ name }) => name)).size, 41);
  for (const { name, meaning } of named) t.notRegex(name + meaning, /_|lexicon/);
  t.is(featureName('empath_domestic_work').name, 'Words of “domestic work”');
});

test('models are said to differ only if they choose among the same classes', (t) => {
  const said = (...answers) =>
    composeExplanation(
      answers.map((classes, model) => ({
        model: `m${model}`,
        label: classes[0],
        probabilities: Object.fromEntries(classes.map((name) => [name, 0.5])),
      })),
      answers.map(() => ({ by: 'word', players: [] })),
    );
  t.regex(said(['ai', 'human'], ['Human', 'AI']), /The models give different answers\.$/);
  t.notRegex(said(['ai', 'human'], ['AI', 'Human']), /different/);
  t.notRegex(said(['ai', 'human'], ['cooking', 'stars']), /different answers/);
  t.regex(said(['ai', 'human'], ['cooking', 'stars'], ['human', 'ai']), /m0 and m2 give different answers/);
});
