/** The parts of a checkpoint's `config.json` that decide what the network computes. */
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { readJson } from '../io/files.js';
import { FAMILIES, MODEL_TYPES, type ModelType } from './families.js';
import { unsupported } from './unsupported.js';

const activation = z.enum(['gelu', 'gelu_new', 'gelu_pytorch_tanh', 'relu']);
const positive = z.int().positive();
const rate = z.number().min(0).lt(1);

/** A head of our own, in place of the pooler. It is unrolled for `steps` tokens. */
const biLstmSchema = z.object({ layers: positive.max(16), width: positive, steps: positive.max(512) });
export type BiLstmConfig = z.infer<typeof biLstmSchema>;

/** Python heeds these keys in every family. */
const commonSchema = z.object({
  tokenizer_class: z.string().nullish(),
  auto_map: unsupported("a model's own Python code", '; delete the key to use the standard model'),
  quantization_config: unsupported('quantisation'),
  pruned_heads: unsupported('pruning attention heads'),
  per_layer_config: unsupported('a block with settings of its own'),
  configuration_files: unsupported('a choice among several config files'),
  transformers_weights: z.literal('model.safetensors').nullish(),
});

/** In DistilBERT and GPT-2, these names of BERT's overrule the family's own. */
const aliases = {
  hidden_size: positive.optional(),
  num_hidden_layers: positive.optional(),
  num_attention_heads: positive.optional(),
};

/** The defaults are those of Hugging Face's `BertConfig`. */
const configSchema = commonSchema.extend({
  model_type: z.enum(MODEL_TYPES).default('bert'),
  architectures: z.array(z.string()).nullish(),
  vocab_size: positive.default(30522),
  hidden_size: positive.default(768),
  num_hidden_layers: positive.default(12),
  num_attention_heads: positive.default(12),
  intermediate_size: positive.default(3072),
  max_position_embeddings: positive.default(512),
  type_vocab_size: positive.default(2),
  pad_token_id: z.int().nullish(),
  layer_norm_eps: z.number().positive().default(1e-12),
  hidden_dropout_prob: rate.default(0.1),
  attention_probs_dropout_prob: rate.default(0.1),
  classifier_dropout: rate.nullish(),
  initializer_range: z.number().nonnegative().default(0.02),
  problem_type: z.string().nullish(),
  hidden_act: activation.default('gelu'),
  position_embedding_type: z.literal('absolute').optional(),
  is_decoder: unsupported('an encoder that is used as a decoder'),
  is_causal: unsupported('causal attention in an encoder'),
  bilstm: biLstmSchema.optional(),
  id2label: z.record(z.string(), z.coerce.string()).nullish(),
});

/** Holds any family's settings, under BERT's names. */
export type ModelConfig = z.infer<typeof configSchema>;

const robertaSchema = configSchema.extend({
  vocab_size: positive.default(50265),
  pad_token_id: z.int().nonnegative().default(1),
});

const distilBertSchema = configSchema
  .extend({
    ...aliases,
    dim: positive.default(768),
    n_layers: positive.default(6),
    n_heads: positive.default(12),
    hidden_dim: positive.default(3072),
    activation: activation.default('gelu'),
    dropout: rate.default(0.1),
    attention_dropout: rate.default(0.1),
    seq_classif_dropout: rate.default(0.2),
  })
  .transform((own) =>
    configWith({
      ...own,
      hidden_size: own.hidden_size ?? own.dim,
      num_hidden_layers: own.num_hidden_layers ?? own.n_layers,
      num_attention_heads: own.num_attention_heads ?? own.n_heads,
      intermediate_size: own.hidden_dim,
      hidden_act: own.activation,
      hidden_dropout_prob: own.dropout,
      attention_probs_dropout_prob: own.attention_dropout,
      classifier_dropout: own.seq_classif_dropout,
      layer_norm_eps: 1e-12,
    }),
  );

const gpt2Schema = commonSchema
  .extend({
    ...aliases,
    max_position_embeddings: positive.optional(),
    is_causal: z.literal(true).optional(),
    vocab_size: positive.default(50257),
    n_embd: positive.default(768),
    n_layer: positive.default(12),
    n_head: positive.default(12),
    n_inner: positive.nullish(),
    n_positions: positive.default(1024),
    activation_function: activation.default('gelu_new'),
    layer_norm_epsilon: z.number().positive().default(1e-5),
    scale_attn_weights: z.literal(true).optional(),
    scale_attn_by_inverse_layer_idx: z.literal(false).optional(),
  })
  .transform((own) =>
    configWith({
      model_type: 'gpt2',
      tokenizer_class: own.tokenizer_class,
      vocab_size: own.vocab_size,
      hidden_size: own.hidden_size ?? own.n_embd,
      num_hidden_layers: own.num_hidden_layers ?? own.n_layer,
      num_attention_heads: own.num_attention_heads ?? own.n_head,
      intermediate_size: own.n_inner ?? 4 * (own.hidden_size ?? own.n_embd),
      max_position_embeddings: own.max_position_embeddings ?? own.n_positions,
      hidden_act: own.activation_function,
      layer_norm_eps: own.layer_norm_epsilon,
    }),
  );

const SCHEMAS: Record<ModelType, z.ZodType<ModelConfig>> = {
  bert: configSchema,
  roberta: robertaSchema,
  distilbert: distilBertSchema,
  gpt2: gpt2Schema,
};

/** Returns BERT-base's config, with some settings changed. */
export function configWith(changes: Partial<ModelConfig>): ModelConfig {
  return configSchema.parse(changes);
}

/** Counts the dense layers' operations in a forward pass. The last block needs only its keys and values. */
export function operationsPerToken({
  hidden_size: width,
  intermediate_size: inner,
  num_hidden_layers: blocks,
}: ModelConfig): number {
  return 2 * ((blocks - 1) * (4 * width + 2 * inner) + 2 * width) * width;
}

/** RoBERTa numbers its positions on from its padding token's id. */
export function mostTokens({ model_type, max_position_embeddings, pad_token_id, bilstm }: ModelConfig): number {
  const positions = max_position_embeddings - (model_type === 'roberta' ? Number(pad_token_id) + 1 : 0);
  return Math.min(positions, bilstm?.steps ?? Infinity);
}

export function headWidth({ bilstm, hidden_size }: ModelConfig): number {
  return bilstm ? 2 * bilstm.width : hidden_size;
}

export async function readConfig(path: string, model: string): Promise<ModelConfig> {
  const remedy = 'Choose a standard BERT, RoBERTa, DistilBERT or GPT-2 model, such as google-bert/bert-base-uncased.';
  const { model_type } = await readJson(path, z.object({ model_type: z.string().default('bert') }), remedy);
  const type = MODEL_TYPES.find((known) => known === model_type);
  if (!type) throw new UserError(`${model} is a ${model_type} model, which is not supported. ${remedy}`);
  const config = await readJson(path, SCHEMAS[type], remedy);
  if (config.hidden_size % config.num_attention_heads !== 0) {
    throw new UserError(`${path} has a width that its number of attention heads does not divide. ${remedy}`);
  }
  return config;
}

/** Tells whether the config says that the model labels whole texts; undefined if it names no architecture. */
export function declaresClassifier({ model_type, architectures, bilstm }: ModelConfig): boolean | undefined {
  if (bilstm) return true;
  if (!architectures?.length) return undefined;
  return architectures.some((name) => name === FAMILIES[model_type].classifierArchitecture);
}
