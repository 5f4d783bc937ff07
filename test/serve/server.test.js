import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as textOf } from 'node:stream/consumers';
import test from 'ava';
import { predict, serve, trainDetector } from '../../dist/index.js';
import { composeExplanation } from '../../dist/report/server/verdict-words.js';
import { createApp } from '../../dist/serve/app.js';
import { ModelProcess } from '../../dist/serve/model-process.js';
import '../support/blank-figures.js';
import { essays } from '../support/essays.js';
import { CLI, scratch, TINY_BERT, TINY_ENCODER } from '../support/files.js';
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
    t.regex(caution, /^A detector’s answer is no evidence against a person/);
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
  t.regex((await (await post(url, '{')).json()).error, /not valid JSON/);
  t.regex((await (await post(url, '{"txet": "a"}')).json()).error, /body\/text/);
  const { paths } = await (await fetch(`${url}/openapi.json`)).json();
  t.deepEqual(Object.keys(paths['/analyze'].post.responses), ['200', '400', '413', '415', '503']);
  await t.throwsAsync(serve({ model, port: Number(new URL(url).port) }), { name: 'UserError', message: /is in use/ });
  await t.throwsAsync(serve({ model: './nowhere', port: 0 }), { name: 'UserError', message: /does not exist/ });
});

test('Ctrl-C during a request ends the server with status 0 and no message', async (t) => {
  const env = { ...process.env, HF_HUB_OFFLINE: '1' };
  const flags = ['--model', TINY_BERT, '--encoder', 'none', '--port', '0', '--threads', '1', '--json', '--quiet'];
  const server = spawn(process.execPath, [CLI, 'serve', ...flags], { env, detached: true });
  t.teardown(() => server.kill());
  const [errors, ended] = [textOf(server.stderr), once(server, 'exit')];
  const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
  const request = post(url, JSON.stringify({ text: 'The star rose. '.repeat(150) })).catch(() => 'dropped');
  while ((await (await fetch(`${url}/health`)).json()).requests === 0);
  // A terminal signals the whole group.
  process.kill(-server.pid, 'SIGINT');
  t.deepEqual([await ended, await errors, await request], [[0, null], '', 'dropped']);
});

test('after the models’ process has crashed, the next text is answered', async (t) => {
  const models = new ModelProcess({ model: [TINY_BERT], encoder: 'none', device: 'cpu', threads: 1 });
  t.teardown(() => models.close());
  await models.load();
  const lost = models.analyze({ text: 'The star rose. '.repeat(150) });
  models.child.kill('SIGKILL');
  await t.throwsAsync(lost, { message: /process ended \(SIGKILL\)/ });
  t.is((await models.analyze({ text: 'The star.' })).value.predictions.length, 1);
});

test('a reason is named only if its 95% interval excludes 0', (t) => {
  const prediction = { model: 'm', label: 'yes', probabilities: { yes: 0.8 }, truncated: false };
  const sentenceFor = (...values) => {
    const players = values.map(([text, shap, standardError]) => ({ text, shap, standardError }));
    return composeExplanation([prediction], [{ by: 'word', players }]).replace(/^.*?0\.80\. /, '');
  };
  const unclear = [
    ['large', 1.9, 1],
    ['contrary', -1.9, 1],
  ];
  t.is(sentenceFor(...unclear), 'No word counts for it with a 95% interval that excludes 0.');
  t.is(
    sentenceFor(...unclear, ['small', 0.2, 0.1], ['not', -0.5, 0.05]),
    'For it, in log odds with 95% intervals: “small” (+0.200 ± 0.20). Against it: “not” (-0.500 ± 0.098).',
  );
  t.is(sentenceFor(['exact', 0.01, 0], ['idle', 0, 0]), 'For it, in log odds: “exact” (+0.0100).');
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
