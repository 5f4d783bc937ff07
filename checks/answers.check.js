// Real language models against PyTorch with hooks.
import test from 'ava';
import { openDevice } from '../dist/engine/device.js';
import { assertAnswers } from '../test/support/answers.js';
import { answersByPython } from './python.js';

const ANSWERS = ['January', 'April', 'June', 'October'];
/** They begin alike and differ in length, and the last span is a decoder's last word. */
const ROWS = [
  ['The month after March is', 'March'],
  ['The month after late September is called', 'late September'],
  ['The month before', 'before'],
];

for (const model of ['google-bert/bert-base-uncased', 'openai-community/gpt2', 'HuggingFaceTB/SmolLM2-135M']) {
  test.serial(`${model}: answers, their share, the lens, both sites and steered logits are PyTorch’s`, async (t) => {
    const reference = await answersByPython(t, model, ANSWERS, ROWS);
    const gaps = await assertAnswers(t, await openDevice('cpu', 1), model, reference);
    t.log(
      Object.entries(gaps)
        .map(([name, gap]) => `${name} ${gap.toExponential(1)}`)
        .join(', '),
    );
  });
}
