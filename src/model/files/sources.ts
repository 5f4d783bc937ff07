/** Says where each part of a checkpoint comes from. An adapter has a base model, and a Trainer's checkpoint may borrow a tokenizer. */
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { sha256OfFiles, sha256OfJson, statOf } from '../../io/files.js';
import { type ModelConfig, readConfig } from './config.js';
import { folderFiles, folderRevision, locateModel, type ModelFiles, trainerCheckpoints } from './locate.js';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, type Adapter, MERGE_IN_PYTHON, readAdapter, withAdapter } from './lora.js';
import { withSettingsHash } from './revision.js';
import { readSentenceSettings } from './sentence-transformers.js';
import {
  openTensors,
  SAVE_AGAIN,
  SHARD_INDEX,
  type StoredTensors,
  shardNames,
  WEIGHTS_FILE,
} from './stored-tensors.js';

export interface Sources {
  config: ModelConfig;
  configPath: string;
  /** These are the files that the user named. */
  own: ModelFiles;
  tokenizer: ModelFiles;
  revision(): Promise<string>;
  /** Lists every file in a local folder that the model is read from, without hashing or downloading any. */
  files(): Promise<string[]>;
  /** Downloads the weights if need be. `path` names them in messages. */
  openTensors(): Promise<{ path: string; tensors: StoredTensors }>;
}

/** This joins a hub adapter's commit and its base's into one revision. */
const ON_BASE = '+';

/** A model that is still being fine-tuned keeps its checkpoints in this folder. */
export const UNFINISHED = 'unfinished';

/** A model that we fine-tuned keeps here the fingerprints of the texts that it learnt from. */
export const SEEN_TEXTS = 'seen-texts.json';
export const TRAINING_RECORD = 'training.json';

const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json', 'vocab.txt'];
const OLDER_TOKENIZER_FILES = ['special_tokens_map.json', 'added_tokens.json'];

async function refuseOtherFolders({ name, find }: ModelFiles): Promise<void> {
  if (await find('detector.json'))
    throw new UserError(
      `${name} is a detector, not a transformer. It works with predict, explain --by feature and serve.`,
    );
  if ((await find('config.json')) || (await find(ADAPTER_CONFIG))) return;
  if (await find(UNFINISHED))
    throw new UserError(`${name} has not finished training. Run its finetune command again: it resumes.`);
  const last = trainerCheckpoints(name).at(-1);
  if (last)
    throw new UserError(`${name} holds a Trainer's checkpoints, and no model of its own. Name one, such as ${last}.`);
}

/** A relative path is tried from here, as in Python, and then from beside the adapter. */
async function locateBase(
  own: ModelFiles,
  adapter: Adapter,
  listener: ProgressListener,
  commit?: string,
): Promise<ModelFiles> {
  // As in Python, only a folder can be its own base. Weights beside an adapter on the hub may have it merged in already.
  if (own.isFolder && ((await own.find(WEIGHTS_FILE)) ?? (await own.find(SHARD_INDEX)))) return own;
  const { base_model_name_or_path: name, revision } = adapter;
  const folders = own.isFolder ? [name, join(own.name, '..', name)] : [];
  for (const folder of folders) if ((await statOf(folder))?.isDirectory()) return folderFiles(folder);
  try {
    return await locateModel(revision ? `${name}@${revision}` : name, listener, commit);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `${own.name} is a LoRA adapter of ${name}, which cannot be opened: ${error.message} Or mend base_model_name_or_path in its ${ADAPTER_CONFIG}. ${MERGE_IN_PYTHON.replace('Merge', 'Or merge')}`,
    );
  }
}

async function hasTokenizer({ find }: ModelFiles): Promise<boolean> {
  return Boolean((await find('tokenizer.json')) ?? (await find('vocab.txt')));
}

/** A Trainer saves no tokenizer unless it is given one. It may then be in the folder above, or with the model that was trained. */
async function locateTokenizer(
  own: ModelFiles,
  base: ModelFiles,
  { origin }: ModelConfig,
  listener: ProgressListener,
): Promise<ModelFiles> {
  if (await hasTokenizer(own)) return own;
  if (!own.isFolder || !(await own.find('trainer_state.json'))) return base;
  const above = folderFiles(dirname(resolve(own.name)));
  if (await hasTokenizer(above)) return above;
  return base === own && origin ? locateModel(origin, listener) : base;
}

async function weightPaths(files: ModelFiles): Promise<{ path: string; shards: string[] }> {
  const index = (await files.find(WEIGHTS_FILE)) ? undefined : await files.find(SHARD_INDEX);
  const path = index ?? (await files.require(WEIGHTS_FILE, 'Save it as safetensors with save_pretrained.'));
  const shards = index ? [] : [path];
  for (const name of index ? await shardNames(index) : []) shards.push(await files.require(name, SAVE_AGAIN));
  return { path, shards };
}

async function localFiles({ isFolder, find }: ModelFiles, names: readonly string[]): Promise<string[]> {
  return isFolder ? (await Promise.all(names.map(find))).filter((path) => path !== undefined) : [];
}

/** Lists the local files, beside the main ones, that decide a text's tokens and how they are pooled. */
async function settingsFiles(own: ModelFiles, tokenizer: ModelFiles): Promise<string[]> {
  const sought = own.isFolder ? (await readSentenceSettings(own.find)).sought : [];
  return [...(await localFiles(tokenizer, OLDER_TOKENIZER_FILES)), ...(await localFiles(own, sought))];
}

async function filesOf(own: ModelFiles, base: ModelFiles, tokenizer: ModelFiles): Promise<string[]> {
  const lists = await Promise.all([
    ...[own, base].flatMap((files) => [files.mainFiles(), localFiles(files, [SHARD_INDEX])]),
    localFiles(tokenizer, TOKENIZER_FILES),
    settingsFiles(own, tokenizer),
    localFiles(own, [SEEN_TEXTS, TRAINING_RECORD]),
  ]);
  return [...new Set(lists.flat())];
}

async function revisionOf(own: ModelFiles, base: ModelFiles, tokenizer: ModelFiles): Promise<string> {
  const revisions = [await own.revision(), ...(base === own ? [] : [await base.revision()])];
  if (tokenizer !== own && tokenizer !== base) {
    const paths = await Promise.all(TOKENIZER_FILES.map(tokenizer.find));
    revisions.push(await sha256OfFiles(paths.filter((path) => path !== undefined)));
  }
  if (!own.isFolder) return revisions.join(ON_BASE);
  const settings = (await settingsFiles(own, tokenizer)).map(async (path) => [
    basename(path),
    await sha256OfFiles([path]),
  ]);
  const main = revisions.length > 1 ? folderRevision(sha256OfJson(revisions)) : revisions[0];
  return withSettingsHash(main, sha256OfJson(await Promise.all(settings)));
}

/** `recorded` is the revision of a hub model, as an earlier run noted it. */
export async function findSources(model: string, listener: ProgressListener, recorded?: string): Promise<Sources> {
  const [commit, baseCommit] = recorded?.split(ON_BASE) ?? [];
  const own = await locateModel(model, listener, commit);
  if (own.isFolder) await refuseOtherFolders(own);
  // A recorded revision tells whether its results were made with an adapter.
  const hadNoAdapter = !own.isFolder && commit && !baseCommit && (await own.find('config.json'));
  const adapterPath = hadNoAdapter ? undefined : await own.find(ADAPTER_CONFIG);
  const adapter = adapterPath ? await readAdapter(adapterPath) : undefined;
  const base = adapter ? await locateBase(own, adapter, listener, baseCommit) : own;
  const remedy =
    commit && !own.isFolder
      ? `It was sought at the recorded commit ${commit}. Name the model that has that commit.`
      : 'Give a folder that save_pretrained wrote.';
  // A config beside an adapter gives its classes their names.
  const configPath = (await own.find('config.json')) ?? (await base.require('config.json', remedy));
  const read = await readConfig(configPath, base.name);
  const config = adapter?.task_type === 'SEQ_CLS' ? { ...read, isClassifier: true } : read;
  if (config.isClassifier && base !== own && !(await own.find('config.json')))
    note(
      listener,
      `${model} is an adapter, so any names of classes are its base's. For others, put a config.json with id2label beside it.`,
    );
  const tokenizer = await locateTokenizer(own, base, config, listener);
  return {
    config,
    configPath,
    own,
    tokenizer,
    revision: () => revisionOf(own, base, tokenizer),
    files: () => filesOf(own, base, tokenizer),
    async openTensors() {
      const { path, shards } = await weightPaths(base);
      let tensors = await openTensors(shards, config.family, config.tiesEmbeddings);
      if (adapter)
        tensors = await withAdapter(config, tensors, adapter, await own.require(ADAPTER_WEIGHTS, MERGE_IN_PYTHON));
      for (const files of new Set([own, base, tokenizer])) await files.markComplete();
      return { path: adapter ? model : path, tensors };
    },
  };
}
