import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { mock } from 'node:test';
import test from 'ava';
import { readTexts } from '../../dist/index.js';
import { askedWait } from '../../dist/io/hub/faults.js';
import { hubSettings } from '../../dist/io/hub/settings.js';
import { HubSnapshot } from '../../dist/io/hub/snapshot.js';
import { SAMPLE, scratch } from '../support/files.js';
import { mockHub } from '../support/hub.js';
import { runCli } from '../support/warm-cli.js';

const open = (hub, env, notes = []) =>
  HubSnapshot.open('test/tiny', ({ message }) => notes.push(message), {
    settings: hubSettings({ ...hub.env, ...env }),
  });
const extract = (t, hub, texts, model) =>
  runCli(['extract', texts, '--sample', 2, '--model', model, '--out', scratch(t), '--quiet'], { env: hub.env });

/** Makes a function of the file system fail, as on a disk that tests cannot have. */
function failing(t, module, name, code) {
  mock.method(module, name, () => {
    const error = Object.assign(new Error(code), { code });
    if (module === fs) throw error;
    return Promise.reject(error);
  });
  syncBuiltinESMExports();
  t.teardown(() => syncBuiltinESMExports(mock.restoreAll()));
}

test('an expired token is dropped for a public model, and named for a private or gated one', async (t) => {
  const [hub, notes, env] = [await mockHub(t), [], { HF_TOKEN: 'hf_expired' }];
  hub.intercept = ({ headers }, response) => headers.authorization && response.writeHead(401).end();
  t.truthy(await (await open(hub, env, notes)).find('model.safetensors'));
  t.is(notes.filter((note) => /refused your token/.test(note)).length, 1);
  t.is(hub.requests.filter(({ headers }) => headers.authorization).length, 1);
  hub.intercept = (_, response) => response.writeHead(401).end();
  await t.throwsAsync(open(hub, env), { message: /private model, renew your token/ });
  for (const status of [401, 403]) {
    hub.intercept = (_, response) => response.writeHead(status, { 'x-error-code': 'GatedRepo' }).end();
    await t.throwsAsync(open(hub), {
      name: 'UserError',
      message: /^test\/tiny is gated\. Ask for access at http.*\/test\/tiny,.*HF_TOKEN/,
    });
  }
  hub.requests.length = 0;
  await t.throwsAsync(open(hub, { ...env, HF_HUB_DISABLE_IMPLICIT_TOKEN: '1' }), {
    message: /unset HF_HUB_DISABLE_IMPLICIT_TOKEN/,
  });
  t.deepEqual(
    hub.requests.map(({ headers }) => headers.authorization),
    [undefined],
  );
});

test('a limit on requests is waited out as the hub asks, unless that is very long', async (t) => {
  const [hub, notes] = [await mockHub(t), []];
  let limited;
  hub.intercept = (_, response) => {
    limited ??= Date.now();
    return Date.now() < limited + 1000 && response.writeHead(429, { ratelimit: '"resolvers";r=0;t=1' }).end();
  };
  await open(hub, {}, notes);
  t.deepEqual([hub.requests.length, notes], [2, ['The hub is busy (HTTP 429). Waiting 1 s, as it asks.']]);
  hub.intercept = (_, response) => response.writeHead(429, { 'retry-after': '7200' }).end();
  await t.throwsAsync(open(hub), { message: /asks for a wait of 2 h/ });
  const waitOf = (status, headers) => askedWait(status, new Headers(headers));
  t.is(Math.round(waitOf(503, { 'retry-after': new Date(Date.now() + 60_000).toUTCString() }) / 10), 6);
  t.is(waitOf(500, { ratelimit: '"api";r=400;t=250' }), undefined);
});

test('a dataset is fetched at a revision, and at the hub’s own Parquet conversion', async (t) => {
  const [hub, asked] = [await mockHub(t), []];
  Object.assign(process.env, hub.env);
  hub.files.set('0000.csv', fs.readFileSync(SAMPLE));
  hub.intercept = ({ url }) =>
    void (url.startsWith('/datasets') && !url.includes(hub.commit) && asked.push(url.split('/')[5]));
  for (const revision of ['v1.0', '~parquet', 'refs/convert/parquet', 'refs%2Fpr%2F3']) {
    t.is((await readTexts(`hf://datasets/test/tiny@${revision}/default/train/0000.csv`)).length, 120);
  }
  t.deepEqual(asked.map(decodeURIComponent), ['v1.0', 'refs/convert/parquet', 'refs/convert/parquet', 'refs/pr/3']);
  t.regex(
    (await extract(t, hub, 'hf://datasets/test/tiny@..%2F../0000.csv', 'test/tiny')).stderr,
    /does not name one file/,
  );
});

test('a model with only pickled weights is given the revision that the hub’s own bot converted', async (t) => {
  const hub = await mockHub(t);
  hub.files.delete('model.safetensors');
  t.regex((await extract(t, hub, SAMPLE, 'test/tiny')).stderr, /Save it as safetensors/);
  const discussions = ['a stranger', 'SFconvertbot'].map((name, place) => ({
    num: place + 6,
    isPullRequest: true,
    status: 'open',
    author: { name },
  }));
  for (const [parent, remedy] of [
    [(await open(hub)).commit, /Use --model test\/tiny@refs\/pr\/7\./],
    ['another commit', /Save it as safetensors/],
  ]) {
    hub.intercept = ({ url }, response) =>
      url.startsWith('/api/models/test/tiny/') &&
      response.end(
        JSON.stringify(url.endsWith('/commits/refs%2Fpr%2F7') ? [{ id: 'a' }, { id: parent }] : { discussions }),
      );
    t.regex((await extract(t, hub, SAMPLE, 'test/tiny')).stderr, remedy);
  }
});

test('a busy hub is waited for if the cache holds only some of the files', async (t) => {
  const hub = await mockHub(t);
  const first = await open(hub);
  await first.find('config.json');
  await first.markComplete();
  for (const [file, reopen] of [
    ['model.safetensors', () => open(hub)],
    ['tokenizer.json', () => HubSnapshot.at('test/tiny', first.commit, () => {}, hubSettings(hub.env))],
  ]) {
    let refusals = 2;
    hub.intercept = (_, response) => refusals-- > 0 && response.writeHead(429, { 'retry-after': '0' }).end();
    t.truthy(await (await reopen()).find(file), file);
  }
});

test.serial('a disk without links gets copies', async (t) => {
  const hub = await mockHub(t);
  failing(t, fs.promises, 'symlink', 'ENOTSUP');
  const path = await (await open(hub)).find('model.safetensors');
  t.true(fs.lstatSync(path).isFile() && fs.readFileSync(path).equals(hub.files.get('model.safetensors')));
});

test.serial('a read-only cache is used as it is, though the hub has a newer commit', async (t) => {
  const hub = await mockHub(t);
  const first = await open(hub);
  await first.find('config.json');
  await first.markComplete();
  hub.publish('d'.repeat(40), {});
  const before = fs.readdirSync(hub.repo, { recursive: true });
  failing(t, fs, 'accessSync', 'EROFS');
  for (const cached of [await open(hub), HubSnapshot.at('test/tiny', first.commit, () => {}, hubSettings(hub.env))]) {
    t.deepEqual(
      [await cached.find('config.json'), await cached.find('vocab.txt')],
      [join(hub.repo, 'snapshots', first.commit, 'config.json'), undefined],
    );
    await cached.markComplete();
  }
  t.deepEqual(fs.readdirSync(hub.repo, { recursive: true }), before);
});
