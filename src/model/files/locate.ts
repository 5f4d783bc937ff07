/** Finds a model's files, in a folder or on the hub. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UserError } from '../../core/errors.js';
import type { ProgressListener } from '../../core/progress.js';
import { sha256OfFiles, statOf } from '../../io/files.js';
import type { FindFile } from '../tokenizer/definition.js';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from './lora.js';
import { SHARD_INDEX, shardNames, WEIGHTS_FILE } from './stored-tensors.js';

export interface ModelFiles {
  name: string;
  isFolder: boolean;
  find: FindFile;
  /** Whether the model may have a file that `find` cannot give without the hub. */
  mayHide(file: string): Promise<boolean>;
  /** Refuses a model that lacks the file. */
  require(file: string, remedy: string): Promise<string>;
  revision(): Promise<string>;
  /** Lists the local files that the revision is the hash of. */
  mainFiles(): Promise<string[]>;
  markComplete(): Promise<void>;
}

export const ONNX_GRAPH = 'onnx/model.onnx';

/** A folder's revision is the hash of these. Saved runs and detectors hold such hashes, so the list must not change. */
const FOLDER_FILES = [
  'config.json',
  WEIGHTS_FILE,
  'tokenizer.json',
  'tokenizer_config.json',
  'vocab.txt',
  'added_tokens.json',
  ONNX_GRAPH,
];

const FOLDER_REVISION = 'sha256:';

/** A folder has no commit, so the hash of its files stands for one. */
export function folderRevision(hash: string): string {
  return FOLDER_REVISION + hash;
}

export function isFolderRevision(revision: string): boolean {
  return revision.startsWith(FOLDER_REVISION);
}

/** A report is passed around, so it names a model's folder and not the folders above it. */
export function shareableName(model: string, revision: string): string {
  return isFolderRevision(revision) ? basename(model) : model.replace(`@${revision}`, '');
}

/** Lists the checkpoints that Hugging Face's Trainer has left in a folder, in order of their steps. */
export function trainerCheckpoints(folder: string): string[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const names = readdirSync(folder).filter((name) => /^checkpoint-\d+$/.test(name));
  return names.sort(compare).map((name) => join(folder, name));
}

export function folderFiles(folder: string): ModelFiles {
  const find: FindFile = async (file) => (existsSync(join(folder, file)) ? join(folder, file) : undefined);
  const mainFiles = async (): Promise<string[]> => {
    const index = (await find(WEIGHTS_FILE)) ? undefined : await find(SHARD_INDEX);
    const files = [...FOLDER_FILES, ...(index ? await shardNames(index) : []), ADAPTER_CONFIG, ADAPTER_WEIGHTS];
    return files.map((file) => join(folder, file)).filter(existsSync);
  };
  return {
    name: folder,
    isFolder: true,
    find,
    mayHide: async () => false,
    require: async (file, remedy) =>
      (await find(file)) ?? Promise.reject(new UserError(`${folder} has no ${file}. ${remedy}`)),
    revision: async () => folderRevision(await sha256OfFiles(await mainFiles())),
    mainFiles,
    markComplete: async () => {},
  };
}

/** A hub model is taken at `commit`, or else at the revision after an @ in its name, or else at its newest. */
export async function locateModel(model: string, listener: ProgressListener, commit?: string): Promise<ModelFiles> {
  const onDisk = await statOf(model);
  if (onDisk?.isDirectory()) return folderFiles(model);
  if (onDisk) throw new UserError(`${model} is a file. Give the folder that holds config.json, or a hub id.`);
  const { FILL_THE_CACHE, HubSnapshot, parseHubName } = await import('../../io/hub/snapshot.js');
  const named = parseHubName(model);
  if (!named) throw new UserError(`The model folder ${model} does not exist. Check the path, or give a hub id.`);
  const snapshot = commit
    ? HubSnapshot.at(named.repo, commit, listener)
    : await HubSnapshot.open(named.repo, listener, {
        revision: named.revision,
        knownFiles: ['config.json', ADAPTER_CONFIG],
      });
  return {
    name: model,
    isFolder: false,
    find: (file) => snapshot.find(file),
    mayHide: (file) => snapshot.mayHide(file),
    async require(file, remedy) {
      const path = await snapshot.find(file);
      if (path) return path;
      if (snapshot.isCacheOnly) throw new UserError(`The cache lacks ${file} of ${model}. ${FILL_THE_CACHE}`);
      const converted = file === WEIGHTS_FILE ? await snapshot.convertedRevision() : undefined;
      const better =
        converted && `The hub has converted its weights in another revision. Use --model ${named.repo}@${converted}.`;
      throw new UserError(`${model} has no ${file}. ${better ?? remedy}`);
    },
    revision: async () => snapshot.commit,
    mainFiles: async () => [],
    markComplete: () => snapshot.markComplete(),
  };
}
