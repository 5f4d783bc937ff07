/** Opens a model, in a folder or on the hub, and checks it before any long work. */
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import type { ProgressListener } from '../core/progress.js';
import { readJson } from '../io/files.js';
import type { ModelConfig } from './files/config.js';
import { ONNX_GRAPH } from './files/locate.js';
import { readSentenceSettings } from './files/sentence-transformers.js';
import { findSources, SEEN_TEXTS, type Sources, TRAINING_RECORD } from './files/sources.js';
import { matchLanguageModel, matchWeights, type WeightsFile } from './files/weights.js';
import { isDecoder, mostTokens, type Spec } from './spec.js';
import type { FindFile } from './tokenizer/definition.js';
import type { Tokenizer } from './tokenizer/tokenizer.js';

export { SEEN_TEXTS, TRAINING_RECORD };

const recordSchema = z.object({
  columns: z.object({ pair: z.string().optional() }).optional(),
  comparisons: z.unknown().optional(),
  scores: z.object({ model: z.unknown() }).optional(),
});

/** Attention's cost grows with the square of the length, so a longer context is used only when it is asked for. */
const USUAL_MOST_TOKENS = 1024;

export interface Checkpoint extends ModelConfig {
  /** This is the hub id or path, as given. */
  name: string;
  isFolder: boolean;
  /** Returns the hub's commit, or for a folder the SHA-256 of its files, which means reading them all. */
  revision(): Promise<string>;
  files: Sources['files'];
  tokenizer: Tokenizer;
  /** The most tokens that the model takes by default, [CLS] and [SEP] included. */
  tokenLimit: number;
  /** A sentence-transformers model names the pooling that it was trained with. */
  ownPooling: string | undefined;
  /** This is the refusal for work that names no pooling, if the cache cannot tell whether the model has its own. */
  poolingRefusal?: string;
  seenTexts: ReadonlySet<string>;
  /** Whether we fine-tuned it on pairs. */
  learntPairs: boolean;
  /** If we fine-tuned it, these are its scores on its test texts, as they were recorded. */
  testScores?: unknown;
  /** Returns the local path of `config.json` or of one of the tokenizer's files, if there is one. */
  find: FindFile;
  /** Downloads the weights if need be, so it comes after all quick checks. */
  openWeights(): Promise<WeightsFile>;
  /** The same for the language model that `spec` describes. */
  openLanguageModel(spec: Spec): Promise<WeightsFile>;
  /** Downloads a sentence encoder's ONNX graph if need be, and returns its path. */
  findOnnx(): Promise<string>;
}

/** `work` is what only an encoder can do, as in "be fine-tuned". */
export function requireEncoder({ name, spec }: Checkpoint, work: string): void {
  if (isDecoder(spec))
    throw new UserError(`${name} is a decoder, which cannot ${work}. Use an encoder, such as BERT or ModernBERT.`);
}

/** Half of each pair would get answers that look sound. Whoever means single texts says so by `pairColumn`. */
export function requirePairsIfLearnt(
  { name, learntPairs }: Checkpoint,
  texts: readonly { textPair?: string }[],
  pairColumn?: string,
): void {
  if (!learntPairs || pairColumn !== undefined || texts.some(({ textPair }) => textPair !== undefined)) return;
  throw new UserError(
    `${name} was trained on pairs, but there is no second text. Give it by --pair-column, --text-pair or text_pair, or for single texts give a file and --pair-column none.`,
  );
}

/** A hub model is taken at the `recorded` revision, if there is one. */
export async function openCheckpoint(
  model: string,
  listener: ProgressListener,
  recorded?: string,
): Promise<Checkpoint> {
  const sources = await findSources(model, listener, recorded);
  const { config, configPath, own } = sources;
  const { loadTokenizer } = await import('./tokenizer/tokenizer.js');
  const tokenizer = await loadTokenizer(model, config, sources.tokenizer.find);
  const sentence = await readSentenceSettings(own.find);
  if (sentence.lowersCase && String(tokenizer.pieces('The')) !== String(tokenizer.pieces('the')))
    throw new UserError(
      `The sentence_bert_config.json of ${model} has "do_lower_case", which its tokenizer lacks. Turn it off, and put the texts in lower case.`,
    );
  const seenPath = config.isClassifier ? await own.find(SEEN_TEXTS) : undefined;
  const recordPath = seenPath && (await own.find(TRAINING_RECORD));
  const record = recordPath ? await readJson(recordPath, recordSchema, 'Restore it, or delete it.') : {};
  let hidden: string | undefined;
  // Python's `AutoModel` fetches none of these files, so a cache that it filled says nothing about them.
  for (const file of config.isClassifier ? [] : sentence.sought) if (await own.mayHide(file)) hidden ??= file;
  const saved = Math.min(mostTokens(config.spec), sentence.limit ?? tokenizer.maxLength);
  return {
    ...config,
    name: model,
    isFolder: own.isFolder,
    seenTexts: new Set(seenPath ? await readJson(seenPath, z.array(z.string()), 'Restore it, or delete it.') : []),
    learntPairs: record.columns?.pair !== undefined,
    testScores: record.scores && { ...(record.scores.model as object), comparisons: record.comparisons },
    find: async (file) => (file === 'config.json' ? configPath : sources.tokenizer.find(file)),
    revision: sources.revision,
    files: sources.files,
    tokenizer,
    // A model that we fine-tuned keeps the limit that it was trained with.
    tokenLimit: seenPath ? saved : Math.min(saved, USUAL_MOST_TOKENS),
    ownPooling: sentence.pooling,
    poolingRefusal:
      hidden &&
      `The cache does not tell whether ${model} has ${hidden}, where sentence-transformers keeps a model's pooling and token limit. Run once with the hub in reach, or give --pooling and any --max-tokens.`,
    async openWeights(): Promise<WeightsFile> {
      const { path, tensors } = await sources.openTensors();
      return matchWeights(path, config, tensors);
    },
    async openLanguageModel(spec): Promise<WeightsFile> {
      return matchLanguageModel(model, { ...config, spec }, (await sources.openTensors()).tensors);
    },
    async findOnnx(): Promise<string> {
      const path = await own.require(ONNX_GRAPH, 'Choose an encoder that was exported for Transformers.js.');
      await own.markComplete();
      return path;
    },
  };
}
