/** The parts of a checkpoint's `config.json` that decide what the network computes. */
import * as z from 'zod';
import { UserError } from '../core/errors.js';
import { readJson } from '../io/files.js';

export const ACTIVATIONS = ['gelu', 'gelu_new', 'gelu_pytorch_tanh', 'relu'] as const;

const positive = z.int().positive();
const rate = z.number().min(0).lt(1);

/** The defaults are those of Hugging Face's `BertConfig`. */
const configSchema = z.object({
  architectures: z.array(z.string()).nullish(),
  vocab_size: positive.default(30522),
  hidden_size: positive.default(768),
  num_hidden_layers: positive.default(12),
  num_attention_heads: positive.default(12),
  intermediate_size: positive.default(3072),
  max_position_embeddings: positive.default(512),
  type_vocab_size: positive.default(2),
  layer_norm_eps: z.number().positive().default(1e-12),
  hidden_dropout_prob: rate.default(0.1),
  attention_probs_dropout_prob: rate.default(0.1),
  classifier_dropout: rate.nullish(),
  initializer_range: z.number().nonnegative().default(0.02),
  problem_type: z.string().nullish(),
  hidden_act: z.enum(ACTIVATIONS).default('gelu'),
  position_embedding_type: z.literal('absolute').optional(),
  is_decoder: z.literal(false).optional(),
  id2label: z.record(z.string(), z.coerce.string()).nullish(),
});

export type BertConfig = z.infer<typeof configSchema>;

/** BERT-base's, with some settings changed. */
export function configWith(changes: Partial<BertConfig>): BertConfig {
  return configSchema.parse(changes);
}

/** Floating-point operations of the dense layers in a forward pass. The last block needs only its keys and values. */
export function operationsPerToken({
  hidden_size: width,
  intermediate_size: inner,
  num_hidden_layers: blocks,
}: BertConfig): number {
  return 2 * ((blocks - 1) * (4 * width + 2 * inner) + 2 * width) * width;
}

export async function readConfig(path: string, model: string): Promise<BertConfig> {
  const remedy = 'Choose a standard BERT model, such as google-bert/bert-base-uncased.';
  const { model_type } = await readJson(path, z.object({ model_type: z.string().default('bert') }), remedy);
  if (model_type !== 'bert')
    throw new UserError(`${model} is a ${model_type} model, which is not supported. ${remedy}`);
  const config = await readJson(path, configSchema, remedy);
  if (config.hidden_size % config.num_attention_heads !== 0) {
    throw new UserError(`${path} has a hidden_size that num_attention_heads does not divide. ${remedy}`);
  }
  return config;
}

export const CLASSIFIER_ARCHITECTURE = 'BertForSequenceClassification';

/** Whether the config says that the model labels whole texts; undefined if it names no architecture. */
export function declaresClassifier({ architectures }: BertConfig): boolean | undefined {
  return architectures?.length ? architectures.includes(CLASSIFIER_ARCHITECTURE) : undefined;
}
