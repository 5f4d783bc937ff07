import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { hubSettings, mayHaveToken } from '../../dist/io/hub/settings.js';
import { HubSnapshot } from '../../dist/io/hub/snapshot.js';
import { bettiscope, readJson, SAMPLE, scratch, scratchFile, TINY_BERT } from '../support/files.js';
import { mockHub } from '../support/hub.js';
import { runCli } from '../support/warm-cli.js';

const WEIGHTS = 'model.safetensors';
const open = (hub, env, repo = 'test/tiny', listener = () => {}) =>
  HubSnapshot.open(repo, listener, { settings: hubSettings({ ...hub.env, ...env }) });
const downloads = (hub) => hub.requests.filter(({ server }) => server === 'store');
const isDownload = (request) => request.url === `/${WEIGHTS}`;

function extract(t, hub, env, model = 'test/tiny', run = runCli) {
  const out = join(scratch(t), 'run');
  return run(['extract', SAMPLE, '--sample', 4, '--model', model, '--out', out, '--quiet'], {
    env: { ...hub.env, ...env },
  }).then((result) => ({ ...result, out }));
}

test('a model lands in Python’s cache layout, and then works without the hub', async (t) => {
  const hub = await mockHub(t);
  const { status, out } = await extract(t, hub);
  t.is(status, 0);
  t.is(readJson(out, 'run.json').stages.extract.settings.modelRevision, hub.commit);
  t.is(readFileSync(join(hub.repo, 'refs/main'), 'utf8'), hub.commit);
  const blob = realpathSync(join(hub.repo, 'snapshots', hub.commit, WEIGHTS));
  t.regex(basename(blob), /^[0-9a-f]{64}$/);
  t.is(readdirSync(join(hub.repo, 'blobs')).length, hub.files.size);

  hub.requests.length = 0;
  t.is((await extract(t, hub, { HF_HUB_OFFLINE: '1' })).status, 0);
  t.deepEqual(hub.requests, []);
  hub.close();
  t.is((await extract(t, hub)).status, 0);
});

test('a broken download resumes where it stopped, within a process and in the next', async (t) => {
  const hub = await mockHub(t);
  const bytes = hub.files.get(WEIGHTS);
  hub.intercept = (request, response) => {
    if (!isDownload(request)) return false;
    if (request.headers.range) return response.writeHead(403).end();
    return (
      response
        .writeHead(200, { 'content-length': bytes.length })
        .write(bytes.subarray(0, 20_000), () => setTimeout(() => response.destroy(), 200)) || true
    );
  };
  await t.throwsAsync((await open(hub)).find(WEIGHTS));
  t.false(existsSync(join(hub.repo, 'snapshots', hub.commit, WEIGHTS)));
  hub.intercept = () => false;
  t.deepEqual(readFileSync(await (await open(hub)).find(WEIGHTS)), bytes);
  t.deepEqual(
    downloads(hub).map(({ headers }) => headers.range),
    [undefined, 'bytes=20000-', 'bytes=20000-'],
  );
});

test('a server that ignores the range starts the file afresh', async (t) => {
  const hub = await mockHub(t);
  const bytes = hub.files.get(WEIGHTS);
  const partial = join(hub.repo, 'blobs', `${createHash('sha256').update(bytes).digest('hex')}.bettiscope.incomplete`);
  mkdirSync(dirname(partial), { recursive: true });
  writeFileSync(partial, bytes.subarray(0, 100));
  hub.intercept = (request, response) => isDownload(request) && response.end(bytes);
  t.deepEqual(readFileSync(await (await open(hub)).find(WEIGHTS)), bytes);
  t.deepEqual(
    downloads(hub).map(({ headers }) => headers.range),
    ['bytes=100-'],
  );
});

test('a download needs no truncation, which Windows refuses on a file that is open for appending', async (t) => {
  const refusing = `import { open } from 'node:fs/promises';
    const file = await open(process.execPath);
    file.constructor.prototype.truncate = () => Promise.reject(new Error('EPERM'));
    await file.close();`;
  const NODE_OPTIONS = `--import ${pathToFileURL(scratchFile(t, 'windows.mjs', refusing))}`;
  t.like(await extract(t, await mockHub(t), { NODE_OPTIONS }, 'test/tiny', bettiscope), { status: 0, stderr: '' });
});

test('explain opens the commit that a run recorded, from the cache or the hub, and not the newest', async (t) => {
  const hub = await mockHub(t);
  const { out } = await extract(t, hub);
  const explain = async (env) => {
    const flags = ['--sample', 1, '--by', 'sentence', '--force', '--json', '--quiet'];
    const { stdout, stderr } = await runCli(['explain', out, ...flags], { env: { ...hub.env, ...env } });
    t.is(stderr, '');
    return JSON.parse(stdout).explanations;
  };
  const expected = await explain();
  const recorded = hub.commit;
  hub.publish('d'.repeat(40), {
    'config.json': JSON.stringify({ ...readJson(TINY_BERT, 'config.json'), hidden_act: 'relu' }),
  });
  t.is(readJson((await extract(t, hub)).out, 'run.json').stages.extract.settings.modelRevision, hub.commit);
  t.deepEqual(await explain({ HF_HUB_OFFLINE: '1' }), expected);
  rmSync(join(hub.repo, 'snapshots', recorded), { recursive: true });
  t.deepEqual(await explain(), expected);
  t.is(readFileSync(join(hub.repo, 'refs/main'), 'utf8'), hub.commit);
  hub.close();
  t.deepEqual(await explain(), expected);
});

test('busy answers and corrupt bytes are retried', async (t) => {
  const hub = await mockHub(t);
  const bytes = hub.files.get(WEIGHTS);
  const faults = [(response) => response.writeHead(429).end(), (response) => response.end(Buffer.alloc(bytes.length))];
  hub.intercept = (request, response) => isDownload(request) && faults.shift()?.(response);
  t.deepEqual(readFileSync(await (await open(hub)).find(WEIGHTS)), bytes);
  t.is(downloads(hub).length, 3);
});

test('two downloads at once fetch the file once, with progress', async (t) => {
  const hub = await mockHub(t);
  hub.files.set(WEIGHTS, Buffer.alloc(2e6, 'weights'));
  const events = [];
  await Promise.all(
    [1, 2].map(async () => (await open(hub, {}, 'test/tiny', (event) => events.push(event))).find(WEIGHTS)),
  );
  t.is(downloads(hub).length, 1);
  t.like(
    events.findLast(({ kind }) => kind === 'progress'),
    { task: 'download', done: 2e6, total: 2e6 },
  );
});

test('the token goes to the hub alone, and a renamed model is followed', async (t) => {
  const hub = await mockHub(t);
  await (await open(hub, { HF_TOKEN: 'secret' }, 'old-name')).find(WEIGHTS);
  t.deepEqual(
    [...new Set(hub.requests.map(({ server, headers }) => `${server} ${headers.authorization}`))],
    ['hub Bearer secret', 'store undefined'],
  );
});

test('a mirror’s redirects are followed without its token, and their own lengths are not the file’s', async (t) => {
  const [hub, mirror] = [await mockHub(t), await mockHub(t)];
  const body = { 'content-length': 5, etag: '"moved"' };
  mirror.intercept = ({ url }, response) =>
    response.writeHead(307, { ...body, 'x-repo-commit': hub.commit, location: hub.env.HF_ENDPOINT + url }).end('Moved');
  const snapshot = await open(mirror, { HF_TOKEN: 'hf_secret' });
  for (const file of ['config.json', WEIGHTS])
    t.deepEqual(readFileSync(await snapshot.find(file)), hub.files.get(file));
  const tokensAt = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];
  t.deepEqual([tokensAt(mirror), tokensAt(hub)], [['Bearer hf_secret'], [undefined]]);

  const gets = (address, HF_TOKEN) => mayHaveToken(new URL(address), hubSettings({ ...mirror.env, HF_TOKEN }));
  t.true(gets('https://huggingface.co/a', 'hf_secret'));
  t.false(gets('https://huggingface.co/a', 'the mirror’s own'));
  for (const other of ['http://huggingface.co', 'https://huggingface.co:8443', 'https://cdn.hf.co'])
    t.false(gets(other, 'hf_secret'), other);
});

test('a failed update leaves the cached model usable offline', async (t) => {
  const hub = await mockHub(t);
  await extract(t, hub);
  hub.commit = 'd'.repeat(40);
  hub.files.set(WEIGHTS, Buffer.from('newer'));
  hub.intercept = (request, response) => isDownload(request) && response.writeHead(403).end();
  t.not((await extract(t, hub)).status, 0);
  t.is((await extract(t, hub, { HF_HUB_OFFLINE: '1' })).status, 0);
});

test('unknown and unsupported models are refused before any weights are fetched', async (t) => {
  const hub = await mockHub(t);
  hub.files.set('config.json', Buffer.from('{"model_type": "t5"}'));
  const refusals = [
    [await extract(t, hub, {}, 'no/such-model'), /"no\/such-model" is neither a folder nor a model/],
    [await extract(t, hub, { HF_HUB_OFFLINE: '1' }), /not in the cache, and HF_HUB_OFFLINE is set/],
    [await extract(t, hub), /is a t5 model/],
  ];
  for (const [{ status, stderr, out }, message] of refusals) {
    t.is(status, 2);
    t.regex(stderr, message);
    t.false(existsSync(out));
  }
  t.deepEqual(downloads(hub), []);
});

test('a passing 404 is not remembered, and a lock from a machine that fell silent is taken over', async (t) => {
  const hub = await mockHub(t);
  hub.intercept = (_, response, file) => file === WEIGHTS && response.writeHead(404).end();
  t.is(await (await open(hub)).find(WEIGHTS), undefined);
  hub.intercept = () => false;
  const lock = join(
    hub.repo,
    'blobs',
    `${createHash('sha256').update(hub.files.get(WEIGHTS)).digest('hex')}.download-lock`,
  );
  mkdirSync(dirname(lock), { recursive: true });
  writeFileSync(lock, 'process 1 on elsewhere');
  utimesSync(lock, 0, 0);
  t.deepEqual(readFileSync(await (await open(hub)).find(WEIGHTS)), hub.files.get(WEIGHTS));
});

test('a model without optional files works offline', async (t) => {
  const hub = await mockHub(t);
  hub.files.delete('tokenizer_config.json');
  t.deepEqual([(await extract(t, hub)).status, (await extract(t, hub, { HF_HUB_OFFLINE: '1' })).status], [0, 0]);
});

test('the cache follows the standard variables', (t) => {
  t.is(hubSettings({ XDG_CACHE_HOME: '/x' }).cache, join('/x', 'huggingface', 'hub'));
  t.is(hubSettings({ XDG_CACHE_HOME: '/x', HF_HOME: '/home' }).cache, join('/home', 'hub'));
  t.is(hubSettings({ HF_HOME: '/home', HF_HUB_CACHE: '/cache' }).cache, '/cache');
  t.is(hubSettings({ HF_HOME: '$SCRATCH/hf', SCRATCH: '/s' }).cache, join('/s', 'hf', 'hub'));
  t.is(hubSettings({ HF_HUB_CACHE: `\${SCRATCH}/$UNSET`, SCRATCH: '/s' }).cache, '/s/$UNSET');
  t.is(hubSettings({ HUGGING_FACE_HUB_TOKEN: 'old' }).token, 'old');
  t.is(hubSettings({ HUGGING_FACE_HUB_TOKEN: 'old', HF_TOKEN: 'new' }).token, 'new');
  t.is(hubSettings({ HF_HOME: '/home', HF_HUB_ETAG_TIMEOUT: '1e12' }).lookupTimeoutMs, 2 ** 31 - 1);
});
