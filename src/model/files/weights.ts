/** Matches a checkpoint's tensors to the weights that the network needs. Nothing is ever left random. */
import { positionsByKey, range } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { type FloatTensor, release } from '../../core/tensor.js';
import { type Heads, type NetworkPart, VOCABULARY, type Weight, weightsOf } from '../parts.js';
import type { ModelConfig } from './config.js';
import { shareOfTensor, storedAs, transposed } from './layout.js';
import { type LazyTensor, SAVE_AGAIN, type StoredTensors } from './stored-tensors.js';

export interface WeightsFile extends Heads {
  /** Reads the weights as float32, under our names. */
  load(): Promise<Record<string, FloatTensor>>;
}

function findHeads({ family, spec, isClassifier, labels }: ModelConfig, tensors: StoredTensors): Heads {
  const possible = weightsOf({ ...spec, bilstm: undefined }, { hasPooler: true, classes: [] });
  const storedOf = (part: NetworkPart): LazyTensor[] =>
    possible.flatMap((weight) => (weight.part === part && tensors.get(storedAs(family, weight).name)) || []);
  const [[classifier], hasPooler] = [storedOf('classifier'), storedOf('pooler').length > 0];
  // Token and multiple-choice models also call their last layer `classifier`, but it does not label whole texts.
  if (!(isClassifier ?? (classifier && (hasPooler || !spec.head.pooler)))) return { hasPooler, classes: undefined };
  const count = classifier?.shape[0] ?? 2;
  // An adapter's classifier may have other classes than those that its base names.
  const names = Object.keys(labels).length === count ? labels : {};
  const classes = range(count).map((index) => names[index] ?? `LABEL_${index}`);
  return { hasPooler: spec.head.pooler !== undefined, classes };
}

/** Biases start at exactly 0 and gains at exactly 1, and any training moves them. */
export function isUntouched({ data }: FloatTensor, start = 0): boolean {
  return data.every((value) => value === start);
}

async function loadWeights(
  { family, spec }: ModelConfig,
  tensors: StoredTensors,
  weights: readonly Weight[],
): Promise<Record<string, FloatTensor>> {
  const loaded: Record<string, FloatTensor> = {};
  for (const [name, positions] of positionsByKey(weights.map((weight) => storedAs(family, weight).name))) {
    const stored = await (tensors.get(name) as LazyTensor).read();
    const { isTransposed, share: isJoined } = storedAs(family, weights[positions[0]]);
    const upright = isTransposed ? transposed(stored) : stored;
    for (const weight of positions.map((position) => weights[position])) {
      const { share } = storedAs(family, weight);
      loaded[weight.name] = share ? shareOfTensor(upright, share, spec) : upright;
    }
    if (isTransposed) release({ stored });
    if (isJoined) release({ upright });
  }
  return Object.fromEntries(weights.map(({ name }) => [name, loaded[name]]));
}

/** Python puts a random classifier on a pretrained encoder, and will save it before any training. */
async function hasFreshClassifier(config: ModelConfig, tensors: StoredTensors, weights: Weight[]): Promise<boolean> {
  const bias = weights.find(({ part, kind }) => part === 'classifier' && kind === 'bias');
  const norm = weights.findLast(({ part }) => part === 'embeddingNorm');
  if (!bias || !norm) return false;
  const values = await loadWeights(config, tensors, [bias, norm]);
  return isUntouched(values[bias.name]) && !isUntouched(values[norm.name], norm.kind === 'gain' ? 1 : 0);
}

function requireStored(
  source: string,
  tensors: StoredTensors,
  { name, shape }: { name: string; shape: number[] },
): void {
  const stored = tensors.get(name);
  if (!stored) throw new UserError(`${source} lacks the tensor ${name}. ${SAVE_AGAIN}`);
  if (stored.shape.join() !== shape.join())
    throw new UserError(
      `${stored.path} has ${name} as [${stored.shape}], but config.json implies [${shape}]. ${SAVE_AGAIN}`,
    );
}

export function lacksLanguageHead(model: string): UserError {
  return new UserError(
    `${model} was saved without its language-model head, so it cannot choose among words. Use the pretrained model that it came from.`,
  );
}

/** The output matrix is loaded only where it is stored apart from the token embeddings. */
export function matchLanguageModel(source: string, given: ModelConfig, tensors: StoredTensors): WeightsFile {
  const { outputLayer, names } = given.family;
  const config = { ...given, family: { ...given.family, names: { ...names, ...outputLayer.transform } } };
  const { vocabulary, width, head } = config.spec;
  const heads = { hasPooler: head.pooler !== undefined, classes: undefined };
  const weights = weightsOf(config.spec, heads);
  const [matrix, bias] = ['weight', 'bias'].map((ending) =>
    [...outputLayer.names.map((name) => `${name}.${ending}`), ending === 'bias' && outputLayer.bias].find(
      (name) => name && tensors.has(name),
    ),
  );
  const lacksTransform = outputLayer.transform && !tensors.has(`${outputLayer.transform.pooler}.weight`);
  if (lacksTransform || !(matrix || config.tiesEmbeddings)) throw lacksLanguageHead(source);
  const outputs = [
    ...(matrix ? [{ name: matrix, ending: 'weight', shape: [vocabulary, width] }] : []),
    ...(bias ? [{ name: bias, ending: 'bias', shape: [vocabulary] }] : []),
  ];
  for (const stored of [...weights.map((weight) => storedAs(config.family, weight)), ...outputs])
    requireStored(source, tensors, stored);
  return {
    ...heads,
    async load() {
      const loaded = await loadWeights(config, tensors, weights);
      for (const { name, ending } of outputs)
        loaded[`${VOCABULARY}.${ending}`] = await (tensors.get(name) as LazyTensor).read();
      return loaded;
    },
  };
}

/** Checks every name and shape from the files' headers, before any weight is read. */
export async function matchWeights(source: string, config: ModelConfig, tensors: StoredTensors): Promise<WeightsFile> {
  const { family, spec } = config;
  const declared = findHeads(config, tensors);
  const weights = weightsOf(spec, declared);
  for (const weight of weights) requireStored(source, tensors, storedAs(family, weight));
  // A pooler that came with a fresh classifier is as random as that.
  const heads = (await hasFreshClassifier(config, tensors, weights))
    ? { hasPooler: spec.head.pooler?.origin !== 'classifier', classes: undefined }
    : declared;
  return { ...heads, load: () => loadWeights(config, tensors, weightsOf(spec, heads)) };
}
