/** Finds a model's files, in a folder or on the hub, and checks them before any long work. */
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import type { ProgressListener } from '../core/progress.js';
import { readJson, sha256OfFiles, statOf } from '../io/files.js';
import { declaresClassifier, type ModelConfig, mostTokens, readConfig } from './config.js';
import { isDecoder } from './families.js';
import type { FindFile } from './tokenizer/settings.js';
import type { Tokenizer } from './tokenizer/tokenizer.js';
import { openWeights, type WeightsFile } from './weights.js';

/** A model that we fine-tuned keeps here the fingerprints of the texts that it learnt from. */
export const SEEN_TEXTS = 'seen-texts.json';

/** A model that is still being fine-tuned keeps its checkpoints in this folder. */
export const UNFINISHED = 'unfinished';

export interface Checkpoint {
  /** This is the hub id or path, as given. */
  name: string;
  isFolder: boolean;
  /** Returns the hub's commit, or for a folder the SHA-256 of its files, which means reading them all. */
  revision(): Promise<string>;
  config: ModelConfig;
  tokenizer: Tokenizer;
  /** The most tokens that the model takes by default, [CLS] and [SEP] included. */
  tokenLimit: number;
  seenTexts: ReadonlySet<string>;
  /** Returns the local path of one of the model's files, if it has it. */
  find(file: string): Promise<string | undefined>;
  /** Downloads the weights if need be, so it comes after all quick checks. */
  openWeights(): Promise<WeightsFile>;
  /** Downloads a sentence encoder's ONNX graph if need be, and returns its path. */
  findOnnx(): Promise<string>;
}

interface ModelFiles {
  isFolder: boolean;
  isCacheOnly(): boolean;
  find(file: string): Promise<string | undefined>;
  revision(): Promise<string>;
  markComplete(): Promise<void>;
}

const ONNX_GRAPH = 'onnx/model.onnx';

/** A folder's revision is the hash of these. Saved runs and detectors hold such hashes, so the list must not change. */
const FOLDER_FILES = [
  'config.json',
  'model.safetensors',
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
  return isFolderRevision(revision) ? basename(model) : model;
}

function folderFiles(folder: string): ModelFiles {
  const present = FOLDER_FILES.map((file) => join(folder, file)).filter((path) => existsSync(path));
  return {
    isFolder: true,
    isCacheOnly: () => false,
    find: async (file) => (existsSync(join(folder, file)) ? join(folder, file) : undefined),
    revision: async () => folderRevision(await sha256OfFiles(present)),
    markComplete: async () => {},
  };
}

async function locate(model: string, listener: ProgressListener, commit?: string): Promise<ModelFiles> {
  const onDisk = await statOf(model);
  if (onDisk?.isDirectory()) return folderFiles(model);
  if (onDisk) throw new UserError(`${model} is a file. Give the folder that holds config.json, or a hub id.`);
  const { HubSnapshot, isHubId } = await import('../io/hub/snapshot.js');
  if (!isHubId(model))
    throw new UserError(`The model folder ${model} does not exist. Check the path, or give a hub id.`);
  const snapshot = commit ? HubSnapshot.at(model, commit, listener) : await HubSnapshot.open(model, listener);
  return {
    isFolder: false,
    isCacheOnly: () => snapshot.isCacheOnly,
    find: (file) => snapshot.find(file),
    revision: async () => snapshot.commit,
    markComplete: async () => (commit ? undefined : snapshot.markComplete()),
  };
}

/** Transformers.js is slow to load, and importing the library should not be. */
async function loadTokenizer(model: string, config: ModelConfig, find: FindFile): Promise<Tokenizer> {
  if (config.model_type === 'bert' || config.model_type === 'distilbert')
    return (await import('./tokenizer/word-pieces.js')).loadWordPieces(model, config, find);
  return (await import('./tokenizer/byte-pairs.js')).loadBytePairs(model, config, find);
}

export function requireEncoder({ name, config }: Checkpoint): void {
  if (!isDecoder(config.model_type)) return;
  throw new UserError(
    `${name} is a GPT-2 model, which can only be swept. To train, predict or explain, use BERT, RoBERTa or DistilBERT.`,
  );
}

/** A hub model is taken at `commit`, or else at its newest. */
export async function openCheckpoint(model: string, listener: ProgressListener, commit?: string): Promise<Checkpoint> {
  const files = await locate(model, listener, commit);
  const required = async (file: string, remedy: string): Promise<string> => {
    const path = await files.find(file);
    if (path) return path;
    if (files.isCacheOnly())
      throw new UserError(`The cache lacks ${file} of ${model}. Run once with the hub in reach.`);
    throw new UserError(`${model} has no ${file}. ${remedy}`);
  };
  if (files.isFolder && (await files.find(UNFINISHED)) && !(await files.find('config.json'))) {
    throw new UserError(`${model} has not finished training. Run its finetune command again: it resumes.`);
  }
  if (files.isFolder && (await files.find('detector.json')))
    throw new UserError(
      `${model} is a detector, not a transformer. It works with predict, explain --by feature and serve.`,
    );
  const remedy =
    commit && !files.isFolder
      ? `It was sought at the recorded commit ${commit}. Name the model that has that commit.`
      : 'Give a folder that save_pretrained wrote.';
  const config = await readConfig(await required('config.json', remedy), model);
  const tokenizer = await loadTokenizer(model, config, files.find);
  const seenPath = declaresClassifier(config) ? await files.find(SEEN_TEXTS) : undefined;
  return {
    name: model,
    isFolder: files.isFolder,
    seenTexts: new Set(seenPath ? await readJson(seenPath, z.array(z.string()), 'Restore it, or delete it.') : []),
    find: files.find,
    revision: files.revision,
    config,
    tokenizer,
    tokenLimit: Math.min(mostTokens(config), tokenizer.maxLength),
    async openWeights(): Promise<WeightsFile> {
      const path = await required('model.safetensors', 'Save it as one safetensors file with save_pretrained.');
      const weights = await openWeights(path, config);
      await files.markComplete();
      return weights;
    },
    async findOnnx(): Promise<string> {
      const path = await required(ONNX_GRAPH, 'Choose an encoder that was exported for Transformers.js.');
      await files.markComplete();
      return path;
    },
  };
}
