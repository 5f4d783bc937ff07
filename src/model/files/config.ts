/** Reads a checkpoint's `config.json`. */
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { readJson } from '../../io/files.js';
import { type Family, size } from '../families/family.js';
import { FAMILIES } from '../families/list.js';
import { isDecoder, type Spec } from '../spec.js';
import { unsupported } from '../unsupported.js';

/** Python heeds these keys in every family, apart from `bilstm`, which is our own. */
const commonSchema = z.object({
  model_type: z.string().default('bert'),
  architectures: z.array(z.string()).nullish(),
  id2label: z.record(z.string(), z.coerce.string()).nullish(),
  problem_type: z.string().nullish(),
  tokenizer_class: z.string().nullish(),
  _name_or_path: z.string().nullish(),
  is_causal: z.boolean().nullish(),
  tie_word_embeddings: z.boolean().nullish(),
  tie_last_hidden_states: z.boolean().nullish(),
  bilstm: z.object({ layers: size.max(16), width: size, steps: size.max(512) }).optional(),
  auto_map: unsupported("a model's own Python code", '; delete the key to use the standard model'),
  quantization_config: unsupported('quantisation'),
  pruned_heads: unsupported('pruning attention heads'),
  per_layer_config: unsupported('a block with settings of its own'),
  configuration_files: unsupported('a choice among several config files'),
  transformers_weights: z.enum(['model.safetensors', 'model.safetensors.index.json']).nullish(),
});

export interface ModelConfig {
  family: Family;
  spec: Spec;
  /** Whether the model labels whole texts. It is undefined if the config names no architecture. */
  isClassifier: boolean | undefined;
  labels: Record<string, string>;
  picksOneClass: boolean;
  tiesEmbeddings: boolean;
  tokenizerClass: string | undefined;
  /** Older versions of Python note which model this one was loaded from. */
  origin: string | undefined;
}

export async function readConfig(path: string, model: string): Promise<ModelConfig> {
  const remedy = `Choose a standard model of one of the types ${FAMILIES.map(({ type }) => type).join(', ')}.`;
  const { model_type } = await readJson(path, commonSchema.pick({ model_type: true }), remedy);
  const family = FAMILIES.find(({ type }) => type === model_type);
  if (!family) throw new UserError(`${model} is a ${model_type} model, which is not supported. ${remedy}`);
  const { architectures, bilstm, ...common } = await readJson(path, commonSchema, remedy);
  const spec = { ...(await readJson(path, family.config, remedy)), bilstm };
  if (common.tie_last_hidden_states === false) spec.norm = { ...spec.norm, isFinalInHead: true };
  const { heads, keyHeads, headWidth } = spec.attention;
  if (!Number.isInteger(headWidth))
    throw new UserError(`${path} has a width that its number of attention heads does not divide. ${remedy}`);
  if (heads % keyHeads !== 0)
    throw new UserError(`${path} has a "num_key_value_heads" that does not divide its number of heads. ${remedy}`);
  if ((common.is_causal ?? isDecoder(spec)) !== isDecoder(spec))
    throw new UserError(`${path} has an "is_causal" that its family does not have. ${remedy}`);
  const classifier = `${family.architecture}ForSequenceClassification`;
  return {
    family,
    spec,
    isClassifier: bilstm ? true : architectures?.length ? architectures.includes(classifier) : undefined,
    labels: common.id2label ?? {},
    picksOneClass: (common.problem_type ?? 'single_label_classification') === 'single_label_classification',
    tiesEmbeddings: common.tie_word_embeddings ?? family.outputLayer.isTied,
    tokenizerClass: common.tokenizer_class || undefined,
    origin: common._name_or_path || undefined,
  };
}
