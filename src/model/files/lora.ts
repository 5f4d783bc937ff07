/** Merges a LoRA adapter (Hu et al., 2021), as PEFT saves it, into its base model's tensors while they are read. */
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { type FloatTensor, release } from '../../core/tensor.js';
import { readJson } from '../../io/files.js';
import { weightsOf } from '../parts.js';
import { unsupported } from '../unsupported.js';
import type { ModelConfig } from './config.js';
import { storedAs, transposed } from './layout.js';
import { type LazyTensor, openTensors, type StoredTensors } from './stored-tensors.js';

export const ADAPTER_CONFIG = 'adapter_config.json';
export const ADAPTER_WEIGHTS = 'adapter_model.safetensors';
export const MERGE_IN_PYTHON = 'Merge it in Python with PeftModel.merge_and_unload(), and save that.';

const OTHER_METHODS = [
  'use_dora',
  'use_qalora',
  'use_bdlora',
  'lora_bias',
  'alpha_pattern',
  'layer_replication',
  'target_parameters',
  'trainable_token_indices',
  'alora_invocation_tokens',
  'arrow_config',
  'kasa_config',
  'monteclora_config',
  'ensure_weight_tying',
];

const adapterSchema = z.object({
  ...Object.fromEntries(OTHER_METHODS.map((key) => [key, unsupported('this variant of LoRA')])),
  peft_type: z.literal('LORA'),
  base_model_name_or_path: z.string().min(1),
  revision: z.string().nullish(),
  task_type: z.string().nullish(),
  lora_alpha: z.number().default(8),
  use_rslora: z.boolean().default(false),
  // PiSSA and its kin change the base model's weights too.
  init_lora_weights: z.union([z.boolean(), z.enum(['gaussian', 'eva', 'orthogonal'])]).optional(),
});
export type Adapter = z.infer<typeof adapterSchema>;

export function readAdapter(path: string): Promise<Adapter> {
  return readJson(path, adapterSchema, MERGE_IN_PYTHON);
}

/** Adds `scale` times the product of `left` [rows, rank] and `right` [rank, columns]. */
function addProduct(
  { shape: [rows, columns], data }: FloatTensor,
  scale: number,
  left: FloatTensor,
  right: FloatTensor,
): void {
  const [rank] = right.shape;
  const [factors, directions] = [left.data, right.data.slice()];
  const change = new Float64Array(columns);
  for (let row = 0; row < rows; row++) {
    change.fill(0);
    for (let inner = 0; inner < rank; inner++) {
      const factor = scale * factors[row * rank + inner];
      for (let column = 0; column < columns; column++) change[column] += factor * directions[inner * columns + column];
    }
    for (let column = 0; column < columns; column++) data[row * columns + column] += change[column];
  }
}

/** An embedding table, like GPT-2's dense layers, is stored as [in, out], and so takes the update transposed. */
function adapted(base: LazyTensor, down: LazyTensor, up: LazyTensor, scale: number, isTransposed: boolean): LazyTensor {
  return {
    ...base,
    async read() {
      const [tensor, a, b] = [await base.read(), await down.read(), await up.read()];
      if (isTransposed) addProduct(tensor, scale, transposed(a), transposed(b));
      else addProduct(tensor, scale, b, a);
      release({ a, b });
      return tensor;
    },
  };
}

const LOW_RANK = /\.lora_(?:(A|B)\.weight|embedding_(A|B))$/;

/** Gives the base model's tensors as the adapter at `path` changes them. */
export async function withAdapter(
  { family, spec, tiesEmbeddings }: ModelConfig,
  base: StoredTensors,
  { lora_alpha, use_rslora }: Adapter,
  path: string,
): Promise<StoredTensors> {
  const own = await openTensors([path], family);
  const tensors = new Map(base);
  // Whole tensors, such as a classifier's, replace those of the base.
  for (const [name, tensor] of own) {
    if (LOW_RANK.test(name)) continue;
    if (name.includes('lora_')) throw new UserError(`${path} has ${name}, which plain LoRA lacks. ${MERGE_IN_PYTHON}`);
    tensors.set(name.replace('.base_layer.', '.'), tensor);
  }
  const stored = weightsOf(spec, { hasPooler: true, classes: [] }).map((weight) => storedAs(family, weight));
  for (const name of own.keys()) {
    const [ending, ofDense, ofTable] = LOW_RANK.exec(name) ?? [];
    if (!ending) continue;
    const [module, targetName] = [name.slice(0, -ending.length), name.replace(ending, '.weight')];
    const [down, up] = ['A', 'B'].map((half) => own.get(module + ending.replace(/[AB]/, half)));
    const isTied = tiesEmbeddings && family.outputLayer.names.includes(module);
    const target = tensors.get(targetName) ?? (isTied ? base.get(stored[0].name) : undefined);
    // A base without its language-model head still gives states.
    if (!target && /^(lm_head|embed_out|decoder|cls)\b/.test(module)) continue;
    const isTransposed = Boolean(ofTable) || stored.some((each) => each.name === targetName && each.isTransposed);
    const [outputs, inputs] = (isTransposed ? target?.shape.toReversed() : target?.shape) ?? [];
    const rank = down?.shape[0] ?? 0;
    if (!target || !down || !up || String([down.shape, up.shape]) !== String([rank, inputs, outputs, rank]))
      throw new UserError(
        `${path} adapts ${module}, which does not fit its base model. Check base_model_name_or_path in ${ADAPTER_CONFIG}.`,
      );
    if ((ofDense ?? ofTable) === 'A')
      tensors.set(
        targetName,
        adapted(target, down, up, lora_alpha / (use_rslora ? Math.sqrt(rank) : rank), isTransposed),
      );
  }
  return tensors;
}
