import { bert } from './bert.js';
import { distilbert } from './distilbert.js';
import type { Family } from './family.js';
import { gemma2 } from './gemma2.js';
import { gemma3, gemma3Text } from './gemma3.js';
import { gptNeox } from './gpt-neox.js';
import { gpt2 } from './gpt2.js';
import { llama } from './llama.js';
import { mistral } from './mistral.js';
import { modernbert } from './modernbert.js';
import { mpnet } from './mpnet.js';
import { qwen2 } from './qwen2.js';
import { qwen3 } from './qwen3.js';
import { roberta } from './roberta.js';
import { xlmRoberta } from './xlm-roberta.js';

export const FAMILIES: Family[] = [
  bert,
  distilbert,
  roberta,
  xlmRoberta,
  mpnet,
  modernbert,
  gpt2,
  gptNeox,
  llama,
  mistral,
  qwen2,
  qwen3,
  gemma2,
  gemma3Text,
  gemma3,
];
