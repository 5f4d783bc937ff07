/** The pooling and the token limit that a sentence-transformers model was trained with. */
import * as z from 'zod';
import { readJson } from '../../io/files.js';
import type { FindFile } from '../tokenizer/definition.js';

const REMEDY = 'Save the model again with sentence-transformers.';

const modulesSchema = z.array(z.object({ path: z.string().regex(/^\w*$/), type: z.string() }));
const limitsSchema = z.object({ max_seq_length: z.int().min(3).nullish(), do_lower_case: z.boolean().default(false) });
/** Version 6 names the modes, and earlier versions have a switch for each. */
const poolingSchema = z.looseObject({ pooling_mode: z.union([z.string(), z.array(z.string())]).optional() });

const MODE_NAMES: Record<string, string> = { cls_token: 'cls', mean_tokens: 'mean', lasttoken: 'last' };

export interface SentenceSettings {
  /** It may be one that Bettiscope lacks, such as `max`, or several joined by "and". */
  pooling?: string;
  limit?: number;
  lowersCase?: boolean;
}

export async function readSentenceSettings(find: FindFile): Promise<SentenceSettings> {
  const read = async <Value>(file: string, schema: z.ZodType<Value>): Promise<Value | undefined> => {
    const path = await find(file);
    return path ? readJson(path, schema, REMEDY) : undefined;
  };
  const modules = await read('modules.json', modulesSchema);
  if (!modules) return {};
  const limits = await read('sentence_bert_config.json', limitsSchema);
  const pooler = modules.find(({ type }) => type.endsWith('.Pooling'));
  const saved = pooler && (await read(`${pooler.path}/config.json`, poolingSchema));
  const switched = Object.keys(saved ?? {}).filter((key) => key.startsWith('pooling_mode_') && saved?.[key]);
  const modes = [saved?.pooling_mode ?? switched.map((key) => key.replace('pooling_mode_', ''))].flat();
  return {
    pooling: modes.map((mode) => MODE_NAMES[mode] ?? mode).join(' and ') || undefined,
    limit: limits?.max_seq_length ?? undefined,
    lowersCase: limits?.do_lower_case,
  };
}
