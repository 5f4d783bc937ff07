import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { explain, finetune, predict } from '../../dist/index.js';
import { loadModels } from '../../dist/predict/verdicts.js';
import { stretchesOf } from '../../dist/report/explanation/attributions.js';
import { logitMargin } from '../../dist/stats/softmax.js';
import '../support/blank-figures.js';
import { fixture, ROOT, scratch } from '../support/files.js';
import { bruteForce } from '../support/games.js';
import { assertClose } from '../support/numbers.js';
import { EASY_TRAINING, easyTexts } from '../support/training.js';

const model = join(ROOT, 'test/fixtures/cases/models/left-truncation');
const text = readFileSync(join(ROOT, 'test/fixtures/cases/tables/left-truncation.txt'), 'utf8').trim();
const python = fixture('checkpoints.json').leftTruncation;
const CLASSES = ['low', 'middle', 'high'];

test('predict gives Python’s logits', async (t) => {
  const [{ logits }] = (await predict({ texts: [text], model })).predictions;
  assertClose(t, logits, python.logits, 1e-5);
});

test('explain gives the last words Python’s Shapley values, and shows the start as unseen', async (t) => {
  const { logits, ...options } = python.game;
  const [explanation] = (await explain({ ...options, model, by: 'word' })).explanations;
  const [, unseen, ...rest] = stretchesOf(explanation);
  t.like(unseen, { text: 'dough star. the', player: { unseen: true, shap: 0 } });
  const seen = rest.flatMap(({ player }) => player ?? []);
  t.deepEqual(
    seen.map((player) => player.text),
    ['comet', 'and', 'star'],
  );
  assertClose(
    t,
    seen.map(({ shap }) => shap),
    bruteForce(logits.map((row) => logitMargin(row, CLASSES.indexOf(explanation.target)))),
    1e-5,
  );
});

test('the server’s verdict rests on the end of the text, and says so', async (t) => {
  const verdictOn = await loadModels({
    model: [model],
    encoder: 'none',
    device: 'cpu',
    seed: 0,
    threads: 1,
    onProgress: () => {},
  });
  const { attributions, explanation } = await verdictOn({ text: text });
  const [{ players, value }] = attributions;
  assertClose(t, [value], [logitMargin(python.logits, CLASSES.indexOf('middle'))], 1e-5);
  t.is(players.map((player) => player.text).join(' '), text);
  t.deepEqual(
    players.map(({ unseen, shap }) => [unseen, shap === 0]),
    players.map((player) => [player.text !== 'dough', player.text !== 'dough']),
  );
  t.regex(explanation, /from the end of the text alone/);
});

test('finetune learns from the ends of texts, and its model reads them too', async (t) => {
  const options = { ...EASY_TRAINING, model, maxTokens: 16, epochs: 1 };
  const logitsAfter = async (opening) => {
    const texts = easyTexts(30).map((each) => ({ ...each, text: `${opening} ${`${each.text} `.repeat(14)}` }));
    const tuned = await finetune({ ...options, texts, out: scratch(t) });
    return (await predict({ texts: [`${opening} ${text}`], model: tuned.model })).predictions[0].logits;
  };
  t.deepEqual(await logitsAfter('star'), await logitsAfter('dough'));
});
