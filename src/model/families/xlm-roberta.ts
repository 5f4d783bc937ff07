/** XLM-RoBERTa (Conneau et al., 2020) is RoBERTa with a Unigram tokenizer. */
import { type Family, size } from './family.js';
import { roberta, robertaKeys, robertaSpec } from './roberta.js';

export const xlmRoberta: Family = {
  ...roberta,
  type: 'xlm-roberta',
  architecture: 'XLMRoberta',
  config: robertaKeys.extend({ vocab_size: size.default(30522) }).transform(robertaSpec),
  tokenizer: { name: 'XLMRobertaTokenizer' },
};
