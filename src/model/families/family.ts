/** What describes a family of models, and the pieces of `config.json` that several share. */
import * as z from 'zod';
import type { NetworkPart } from '../parts.js';
import type { Activation, AttentionSpec, Spec } from '../spec.js';

/** A part that is not stored as a tensor of its own in PyTorch's layout, [out, in]. */
export interface StoredPart {
  name: string;
  /** The tensor holds `count` parts of one size, and this is the one at `index`. */
  share?: { index: number; count: number; isByHead?: boolean };
  isTransposed?: boolean;
}

export interface Family {
  /** The `model_type` in `config.json`. */
  type: string;
  /** Hugging Face's classes are named by this, followed by `Model` or `ForSequenceClassification`. */
  architecture: string;
  /** Reads `config.json`, with Hugging Face's defaults. */
  config: z.ZodType<Spec>;
  /** This stands before the base model's names, in a model that has any head. */
  prefix: string;
  /** Where the model is one part of a larger one, this stands before the prefix. */
  wrapper?: RegExp;
  /** The stored names that differ from ours, with # for the block. */
  names: Partial<Record<NetworkPart, string | StoredPart>>;
  outputLayer: {
    /** The language model's last layer, and whether by default it shares its weights with the token embeddings. */
    names: string[];
    isTied: boolean;
    /** Its bias may be stored under this name alone. */
    bias?: string;
    /** An encoder has a dense layer and a norm before it. */
    transform?: Record<'pooler' | 'poolerNorm', string>;
  };
  /** Python takes this class where a checkpoint names none, or if `isForced`, whatever it names. */
  tokenizer: {
    name: string;
    isForced?: boolean;
    /** A class that `tokenizer/classes.ts` lacks is built as this one is. */
    like?: string;
  };
}

export const size = z.int().positive();
export const dropoutRate = z.number().min(0).lt(1);
export const epsilon = z.number().positive();
export const initialSpread = z.number().nonnegative().default(0.02);

const ACTIVATION_NAMES = {
  gelu: 'gelu',
  gelu_new: 'geluTanh',
  gelu_fast: 'geluTanh',
  gelu_pytorch_tanh: 'geluTanh',
  relu: 'relu',
  silu: 'silu',
  swish: 'silu',
} as const;
type ActivationName = keyof typeof ACTIVATION_NAMES;

export function activation(usual: ActivationName): z.ZodType<Activation, ActivationName | undefined> {
  return z
    .enum(Object.keys(ACTIVATION_NAMES) as ActivationName[])
    .default(usual)
    .transform((name) => ACTIVATION_NAMES[name]);
}

/** Every head has its own keys, and the heads share out the width. */
export function plainAttention(width: number, heads: number, isCausal: boolean, hasBias = true): AttentionSpec {
  return { heads, keyHeads: heads, headWidth: width / heads, isCausal, hasInputBias: hasBias, hasOutputBias: hasBias };
}

/** An encoder's language model transforms the mask's state before it looks for words. */
export function maskedHead(activation: Activation, hasBias = true): Spec['languageHead'] {
  return { pooler: { activation, hasBias, isNormalised: true, origin: 'pretraining' } };
}

/** Names the queries, keys and values that one tensor holds. */
export function joinedAttention(stored: StoredPart, isByHead = false): Family['names'] {
  const [query, key, value] = [0, 1, 2].map((index) => ({ ...stored, share: { index, count: 3, isByHead } }));
  return { query, key, value };
}

export const layerTypes = z.array(z.enum(['full_attention', 'sliding_attention'])).nullish();
