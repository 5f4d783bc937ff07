/** Gemma 3 (Gemma Team, 2025) normalises each head's queries and keys in place of a cap, and turns faster in blocks with a window. */
import * as z from 'zod';
import { range } from '../../core/arrays.js';
import type { Spec } from '../spec.js';
import { epsilon, type Family, size } from './family.js';
import { gemma2, gemmaKeys, gemmaSpec, scoreCap } from './gemma2.js';
import { qwen3 } from './qwen3.js';
import { rotaryFrequencies } from './rotary.js';

const rotarySettings = gemmaKeys.shape.rope_scaling;

const textKeys = gemmaKeys.omit({ attn_logit_softcapping: true }).extend({
  vocab_size: size.default(262_208),
  max_position_embeddings: size.default(131_072),
  final_logit_softcapping: scoreCap.default(null),
  sliding_window_pattern: size.default(6),
  rope_theta: epsilon.default(1_000_000),
  rope_local_base_freq: epsilon.default(10_000),
  rope_parameters: z.object({ full_attention: rotarySettings, sliding_attention: rotarySettings }).nullish(),
});

function textSpec({ rope_parameters: byType, ...own }: z.output<typeof textKeys>): Spec {
  const spec = gemmaSpec({ ...own, attn_logit_softcapping: null }, own.sliding_window_pattern);
  const sizes = { width: own.head_dim, limit: own.max_position_embeddings };
  const base = byType?.full_attention?.rope_theta ?? own.rope_theta;
  const far = rotaryFrequencies(own.rope_scaling ?? byType?.full_attention, { ...sizes, base });
  const near = rotaryFrequencies(byType?.sliding_attention, { ...sizes, base: own.rope_local_base_freq });
  const rotary = range(spec.blocks).map((block) => (spec.attention.reaches?.[block] === undefined ? far : near));
  return { ...spec, norm: { ...spec.norm, onHeads: true }, positions: { ...spec.positions, rotary } };
}

export const gemma3Text: Family = {
  ...gemma2,
  type: 'gemma3_text',
  architecture: 'Gemma3Text',
  config: textKeys.transform(textSpec),
  names: { ...qwen3.names, ...gemma2.names },
};

/** Of a model that also sees images, only the language model is read. There, Python caps no logit. */
export const gemma3: Family = {
  ...gemma3Text,
  type: 'gemma3',
  architecture: 'Gemma3',
  config: z
    .object({ text_config: textKeys })
    .transform(({ text_config }) => textSpec({ ...text_config, final_logit_softcapping: null })),
  wrapper: /^(model\.)?language_model\./,
};
