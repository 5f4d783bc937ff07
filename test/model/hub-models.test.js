// A model from the hub is the same with the hub in reach and without, or else is refused.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { extract } from '../../dist/index.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';
import { savedCase } from '../support/cases.js';
import { readJson, scratch, TINY_BERT } from '../support/files.js';
import { mockHub } from '../support/hub.js';

function open(hub, env, model = 'test/tiny', recorded = undefined) {
  Object.assign(process.env, hub.env, env);
  return openCheckpoint(model, () => {}, recorded);
}

test.serial('offline, a cache that cannot tell a model’s pooling is not taken to say that it has none', async (t) => {
  const hub = await mockHub(t);
  const config = { ...readJson(TINY_BERT, 'config.json'), architectures: ['BertModel'] };
  hub.files.set('config.json', Buffer.from(JSON.stringify(config)));
  await (await open(hub)).openWeights();
  const offline = () => open(hub, { HF_HUB_OFFLINE: '1' });
  t.is((await offline()).poolingRefusal, undefined);

  // This is the cache as AutoModel leaves it.
  rmSync(join(hub.repo, '.no_exist'), { recursive: true });
  const options = { texts: ['A star.'], model: 'test/tiny', out: scratch(t), threads: 1 };
  await t.throwsAsync(extract(options), { message: /does not tell whether test\/tiny has modules\.json.*--pooling/ });
  await extract({ ...options, pooling: 'cls' });
  mkdirSync(join(hub.repo, 'trees'));
  for (const file of ['README.md', 'modules.json']) {
    const tree = { format_version: 1, files: { [file]: { size: 1, blob_id: 'a' } } };
    writeFileSync(join(hub.repo, 'trees', `${hub.commit}.json`), JSON.stringify(tree));
    t.is((await offline()).poolingRefusal !== undefined, file === 'modules.json');
  }
});

test.serial(
  'an adapter beside a config on the hub is merged into its base, unless a run was made without',
  async (t) => {
    const hub = await mockHub(t);
    const [base, lora] = [hub.commit, savedCase('models/lora')];
    const adapter = { ...readJson(lora, 'adapter_config.json'), base_model_name_or_path: 'test/tiny', revision: base };
    hub.publish('d'.repeat(40), {
      'adapter_config.json': JSON.stringify(adapter),
      'adapter_model.safetensors': readFileSync(join(lora, 'adapter_model.safetensors')),
    });
    const weightsOf = async (checkpoint) => (await checkpoint.openWeights()).load();
    const merged = await weightsOf(await open(hub));
    t.is(await (await open(hub)).revision(), `${hub.commit}+${base}`);
    const plain = await weightsOf(await open(hub, {}, TINY_BERT));
    t.notDeepEqual(merged, plain);
    t.deepEqual(await weightsOf(await open(hub, {}, 'test/tiny', hub.commit)), plain);
    hub.intercept = ({ url }, response) =>
      url.endsWith(`${hub.commit}/model.safetensors`) && response.writeHead(404).end();
    rmSync(hub.repo, { recursive: true });
    t.deepEqual(await weightsOf(await open(hub)), merged);
  },
);
