// Embeds a JSON Lines file of sentences with Transformers.js's pipeline, in batches of like length.
import '../../dist/engine/privacy.js';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from '@huggingface/transformers';
import { inBatches } from '../../dist/core/arrays.js';
import { MINI_LM } from '../../dist/detect/options.js';
import { openCheckpoint } from '../../dist/model/checkpoint.js';

const [path, threads] = process.argv.slice(2);
const folder = dirname(dirname(await (await openCheckpoint(MINI_LM, () => {})).findOnnx()));
const embed = await pipeline('feature-extraction', folder, {
  dtype: 'fp32',
  session_options: { intraOpNumThreads: Number(threads) },
});
const sentences = readFileSync(path, 'utf8')
  .split('\n')
  .map((line) => JSON.parse(line));
const lengths = new Map(sentences.map((sentence) => [sentence, embed.tokenizer.encode(sentence).length]));
for (const batch of inBatches(
  sentences.sort((a, b) => lengths.get(a) - lengths.get(b)),
  32,
))
  await embed(batch, { pooling: 'mean', normalize: true });
