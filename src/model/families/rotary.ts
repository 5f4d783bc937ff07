/** The settings of rotary positions in `config.json`, and the frequencies that follow from them. */
import * as z from 'zod';
import { range } from '../../core/arrays.js';

// Dynamic scaling starts only past the model's own limit.
const kind = z.enum(['default', 'dynamic', 'linear', 'llama3']).optional();
const factor = z.number().positive();

const keys = z.object({
  rope_type: kind,
  type: kind,
  rope_theta: factor.optional(),
  partial_rotary_factor: factor.max(1).optional(),
  factor: factor.default(1),
  low_freq_factor: factor.default(1),
  high_freq_factor: factor.default(4),
  original_max_position_embeddings: factor.optional(),
});

/** To Python, an empty object is as good as none. */
export const rotarySchema = z
  .preprocess((given) => (JSON.stringify(given) === '{}' ? null : given), keys.nullable())
  .optional();

interface RotaryDefaults {
  base: number;
  /** How many of a head's coordinates turn. */
  width: number;
  limit: number;
}

/** The frequencies are rounded as PyTorch's are, since a position multiplies their error. */
export function rotaryFrequencies(given: z.infer<typeof rotarySchema>, defaults: RotaryDefaults): number[] {
  const { base, width, limit } = defaults;
  const plain = range(Math.floor(width / 2)).map((pair) =>
    Math.fround(1 / Math.fround((given?.rope_theta ?? base) ** Math.fround((2 * pair) / width))),
  );
  const scaling = given?.rope_type ?? given?.type;
  if (!given || (scaling !== 'linear' && scaling !== 'llama3')) return plain;
  const { factor, low_freq_factor: low, high_freq_factor: high } = given;
  return plain.map((frequency) => {
    // Llama 3 keeps the waves that fit many times into its first context, slows the long ones, and blends between.
    const turns = ((given.original_max_position_embeddings ?? limit) * frequency) / (2 * Math.PI);
    const kept = scaling === 'linear' ? 0 : Math.min(1, Math.max(0, (turns - low) / (high - low)));
    return Math.fround(frequency * (kept + (1 - kept) / factor));
  });
}
