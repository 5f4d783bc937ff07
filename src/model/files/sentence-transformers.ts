/** The pooling and the token limit that a sentence-transformers model was trained with. */
import * as z from 'zod';
import { readJson } from '../../io/files.js';
import type { FindFile } from '../tokenizer/definition.js';

const REMEDY = 'Save the model again with sentence-transformers.';

const modulesSchema = z.array(z.object({ path: z.string().regex(/^\w*$/), type: z.string() }));
const limit = z.int().min(3).nullish();
const tokenizerLimit = z.object({ model_max_length: limit }).nullish();
const callLimit = z.object({ max_length: limit }).nullish();
const limitsSchema = z.object({
  max_seq_length: limit,
  do_lower_case: z.boolean().default(false),
  tokenizer_args: tokenizerLimit,
  processor_kwargs: tokenizerLimit,
  processing_kwargs: z.object({ text: callLimit, common: callLimit }).nullish(),
});
/** Early versions named the file of limits after the family. */
const LIMIT_FILES = ['bert', 'roberta', 'distilbert', 'xlm-roberta'].map((family) => `sentence_${family}_config.json`);
/** Version 6 names the modes, and earlier versions have a switch for each. */
const poolingSchema = z.looseObject({ pooling_mode: z.union([z.string(), z.array(z.string())]).optional() });

const MODE_NAMES: Record<string, string> = { cls_token: 'cls', mean_tokens: 'mean', lasttoken: 'last' };

export interface SentenceSettings {
  /** It may be one that Bettiscope lacks, such as `max`, or several joined by "and". */
  pooling?: string;
  limit?: number;
  lowersCase?: boolean;
  /** The files that were looked for, whether they are there or not. */
  sought: string[];
}

export async function readSentenceSettings(find: FindFile): Promise<SentenceSettings> {
  const sought: string[] = [];
  const read = async <Value>(file: string, schema: z.ZodType<Value>): Promise<Value | undefined> => {
    sought.push(file);
    const path = await find(file);
    return path ? readJson(path, schema, REMEDY) : undefined;
  };
  const modules = await read('modules.json', modulesSchema);
  if (!modules) return { sought };
  let limits: z.infer<typeof limitsSchema> | undefined;
  for (const file of LIMIT_FILES) limits ??= await read(file, limitsSchema);
  const { text, common } = limits?.processing_kwargs ?? {};
  const ofTokenizer = (limits?.processor_kwargs ?? limits?.tokenizer_args)?.model_max_length;
  const pooler = modules.find(({ type }) => type.endsWith('.Pooling'));
  const saved = pooler && (await read(`${pooler.path}/config.json`, poolingSchema));
  const switched = Object.keys(saved ?? {}).filter((key) => key.startsWith('pooling_mode_') && saved?.[key]);
  const modes = [saved?.pooling_mode ?? switched.map((key) => key.replace('pooling_mode_', ''))].flat();
  return {
    pooling: modes.map((mode) => MODE_NAMES[mode] ?? mode).join(' and ') || undefined,
    limit: text?.max_length ?? common?.max_length ?? ofTokenizer ?? limits?.max_seq_length ?? undefined,
    lowersCase: limits?.do_lower_case,
    sought,
  };
}
