import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { finetune, predict } from '../dist/index.js';
import { bettiscope, runProgram, SAMPLE, scratch } from '../test/support/files.js';
import { bruteForce } from '../test/support/games.js';
import { assertClose } from '../test/support/numbers.js';
import { EASY_TRAINING } from '../test/support/training.js';
import { openPage } from './browser.js';
import { resultOf } from './support.js';

const LOAD_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
model, loading = AutoModelForSequenceClassification.from_pretrained(sys.argv[1], output_loading_info=True)
batch = AutoTokenizer.from_pretrained(sys.argv[1])(sys.argv[2:], padding=True, truncation=True, return_tensors="pt")
print(json.dumps({
    "faults": [str(fault) for faults in loading.values() for fault in faults],
    "classes": list(model.config.id2label.values()),
    "logits": model.eval()(**batch).logits.flatten().tolist(),
}))`;

const MASK_WITH_PYTHON = `
import json, sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
model = AutoModelForSequenceClassification.from_pretrained(sys.argv[1]).eval()
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
words = [tokenizer(word, add_special_tokens=False).input_ids for word in sys.argv[3:]]
rows = [
    [tokenizer.cls_token_id]
    + [piece if kept >> index & 1 else tokenizer.mask_token_id for index, word in enumerate(words) for piece in word]
    + [tokenizer.sep_token_id]
    for kept in range(2 ** len(words))
]
with torch.inference_mode():
    logits = model(torch.tensor(rows)).logits
target = model.config.label2id[sys.argv[2]]
print(json.dumps((logits[:, target] - logits[:, 1 - target]).tolist()))`;

async function python(t, script, ...args) {
  const { stdout, stderr } = await runProgram(process.env.PYTHON ?? 'python3', ['-c', script, ...args]);
  t.not(stdout, '', stderr);
  return JSON.parse(stdout);
}

const folder = mkdtempSync(join(tmpdir(), 'bettiscope-'));
test.after.always(() => rmSync(folder, { recursive: true, force: true }));
const trained = resultOf('finetune', SAMPLE, '--epochs', 1, '--max-tokens', 20, '--out', join(folder, 'model'));

test('a real classifier’s Shapley values equal those of PyTorch by brute force', async (t) => {
  const { model } = await trained;
  const words = ['Naïve', 'stargazers', 'over-salt', 'the', 'minestrone', 'at', 'dusk'];
  const [found] = (await resultOf('explain', '--text', words.join(' '), '--model', model)).explanations;
  const table = await python(t, MASK_WITH_PYTHON, model, found.target, ...words);
  const ours = [found.baseValue, found.value, ...found.players.map(({ shap }) => shap)];
  t.log('largest difference', assertClose(t, ours, [table[0], table.at(-1), ...bruteForce(table)], 1e-3));
});

test('bert-base learns the bundled topics, and Python loads it whole and gives the same logits', async (t) => {
  const { model, scores, classes } = await trained;
  t.true(scores.model.accuracy > 0.85);
  const texts = ['Mars is bright tonight.', 'Stir the soup, and then stir it again. '.repeat(9)];
  const { predictions } = await predict({ texts, model });
  const { logits, ...loaded } = await python(t, LOAD_WITH_PYTHON, model, ...texts);
  t.deepEqual(loaded, { faults: [], classes });
  t.log(
    'largest difference',
    assertClose(
      t,
      predictions.flatMap((prediction) => prediction.logits),
      logits,
      1e-3,
    ),
  );
});

test('predict refuses the base model', async (t) => {
  const { status, stderr } = await bettiscope(['predict', SAMPLE, '--model', 'google-bert/bert-base-uncased']);
  t.is(status, 2);
  t.regex(stderr, /has no trained head/);
});

test('the training report opens offline and shows labels literally', async (t) => {
  const { report, classes, scores } = await finetune({ ...EASY_TRAINING, out: scratch(t) });
  const { page, faults } = await openPage(t, report);
  t.is(await page.locator('figure svg').count(), 3);
  t.deepEqual(await page.locator('#confusion tbody th').allTextContents(), classes);
  t.deepEqual((await page.locator('#confusion td').allTextContents()).map(Number), scores.model.confusion.flat());
  t.deepEqual(faults, []);
});
