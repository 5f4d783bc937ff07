import test from 'ava';
import { predict, serve, trainDetector } from '../../dist/index.js';
import { createApp } from '../../dist/serve/app.js';
import { essays } from '../support/essays.js';
import { scratch, TINY_BERT, TINY_ENCODER } from '../support/files.js';
import { assertClose } from '../support/numbers.js';

const VERDICT = { predictions: [], features: {}, attributions: [], explanation: '', caution: '' };
const post = (url, body, type = 'application/json') =>
  fetch(`${url}/analyze`, { method: 'POST', headers: { 'content-type': type }, body });

test('each loaded model answers as predict does, with attributions that add up', async (t) => {
  const { model } = await trainDetector({
    texts: essays(12),
    encoder: TINY_ENCODER,
    bags: 1,
    out: scratch(t),
    threads: 1,
  });
  const { url, close } = await serve({ model: [TINY_BERT, model], port: 0, threads: 1 });
  t.teardown(close);
  t.regex(url, /^http:\/\/127\.0\.0\.1:/);
  for (const text of ['Stir <b>it</b>.', essays(1, 5)[0].text]) {
    const { predictions, attributions, features, explanation, caution } = await (
      await post(url, JSON.stringify({ text }))
    ).json();
    for (const [position, own] of [TINY_BERT, model].entries()) {
      const [{ label, probabilities }] = (await predict({ texts: [text], model: own, threads: 1 })).predictions;
      assertClose(t, Object.values(predictions[position].probabilities), Object.values(probabilities), 1e-6);
      const { baseValue, players } = attributions[position];
      assertClose(
        t,
        [players.reduce((total, { shap }) => total + shap, baseValue)],
        [Math.log(probabilities[label] / (1 - probabilities[label]))],
        1e-4,
      );
      t.true(explanation.includes(`answers “${label}”`));
    }
    t.true(features.num_sentences >= 1);
    t.regex(caution, /no evidence against a person/);
  }

  const refusals = [
    [400, '{"text": " ! "}'],
    [400, '{"text": 3}'],
    [400, '{'],
    [415, 'text', 'text/plain'],
    [413, JSON.stringify({ text: 'a'.repeat(100_000) })],
  ];
  for (const [status, ...request] of refusals) {
    const response = await post(url, ...request);
    t.deepEqual([response.status, typeof (await response.json()).error], [status, 'string']);
  }
  const { paths } = await (await fetch(`${url}/openapi.json`)).json();
  t.deepEqual(Object.keys(paths['/analyze'].post.responses), ['200', '400', '413', '415', '503']);
  await t.throwsAsync(serve({ model, port: Number(new URL(url).port) }), { name: 'UserError', message: /is in use/ });
  await t.throwsAsync(serve({ model: './nowhere', port: 0 }), { name: 'UserError', message: /does not exist/ });
});

test('a full queue answers 503, /health answers meanwhile, and a failure ends only its own request', async (t) => {
  const started = [];
  const analyze = () => new Promise((resolve, reject) => started.push({ resolve, reject }));
  const app = await createApp({ analyze, host: '127.0.0.1', queue: 1, onProgress: () => {} });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  t.teardown(() => app.close());
  const load = async () => (await (await fetch(`${url}/health`)).json()).requests;
  const accepted = [];
  for (const count of [1, 2]) {
    accepted.push(post(url, '{"text": "a"}'));
    while ((await load()) < count);
  }
  const refused = await post(url, '{"text": "a"}');
  t.deepEqual([refused.status, refused.headers.get('retry-after'), started.length], [503, '1', 1]);
  started[0].reject(new Error('/a/private/path'));
  t.notRegex(await (await accepted[0]).text(), /private/);
  started[1].resolve({ value: VERDICT });
  t.deepEqual([(await accepted[1]).status, await load()], [200, 0]);
  t.is((await app.inject({ url: '/health', headers: { host: 'other.test' } })).statusCode, 403);
});
