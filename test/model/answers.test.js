import test from 'ava';
import { openDevice } from '../../dist/engine/device.js';
import { FAMILIES } from '../../dist/model/families/list.js';
import { ANSWER_REFERENCES, assertAnswers, tinyLanguageModel } from '../support/answers.js';

const cpu = await openDevice('cpu', 1);

for (const { type } of FAMILIES) {
  test(`${type}: answers, their share, the lens, both sites and steered logits are PyTorch’s`, async (t) => {
    await assertAnswers(t, cpu, await tinyLanguageModel(t, type), ANSWER_REFERENCES[type]);
  });
}
