/** How each kind of model names its weights. Inside Bettiscope, every encoder's weights have BERT's names. */

export const MODEL_TYPES = ['bert', 'roberta', 'distilbert', 'gpt2'] as const;
export type ModelType = (typeof MODEL_TYPES)[number];

export interface Family {
  /** This stands before the names of all weights but the classifier's, in a model that has any head. */
  prefix: string;
  /** Hugging Face's class for the bare network. */
  architecture: string;
  /** Hugging Face's class that labels whole texts. A decoder has none that Bettiscope runs. */
  classifierArchitecture?: string;
  /** Hugging Face's classes for its tokenizer, without the ending "Fast". */
  tokenizerClasses: string[];
  /** Parts of BERT's names, and what this family has in their place. They apply in order. */
  renames: [string | RegExp, string][];
}

const WORD_PIECE_CLASSES = ['BertTokenizer', 'DistilBertTokenizer'];

export const FAMILIES: Record<ModelType, Family> = {
  bert: {
    prefix: 'bert.',
    architecture: 'BertModel',
    classifierArchitecture: 'BertForSequenceClassification',
    tokenizerClasses: WORD_PIECE_CLASSES,
    renames: [],
  },
  roberta: {
    prefix: 'roberta.',
    architecture: 'RobertaModel',
    classifierArchitecture: 'RobertaForSequenceClassification',
    tokenizerClasses: ['RobertaTokenizer'],
    // RoBERTa's own pooler is never trained or read: its classifier brings another.
    renames: [
      ['classifier.', 'classifier.out_proj.'],
      ['pooler.', 'classifier.'],
    ],
  },
  distilbert: {
    prefix: 'distilbert.',
    architecture: 'DistilBertModel',
    classifierArchitecture: 'DistilBertForSequenceClassification',
    tokenizerClasses: WORD_PIECE_CLASSES,
    renames: [
      ['encoder.', 'transformer.'],
      [/self\.([qkv])\w+/, '$1_lin'],
      ['attention.output.dense', 'attention.out_lin'],
      ['attention.output.LayerNorm', 'sa_layer_norm'],
      ['intermediate.dense', 'ffn.lin1'],
      ['output.dense', 'ffn.lin2'],
      ['output.LayerNorm', 'output_layer_norm'],
      ['pooler.dense', 'pre_classifier'],
    ],
  },
  gpt2: { prefix: 'transformer.', architecture: 'GPT2Model', tokenizerClasses: ['GPT2Tokenizer'], renames: [] },
};

/** Each token of a decoder sees only those before it, so it has no [CLS] and no [MASK]. */
export function isDecoder(type: ModelType): boolean {
  return type === 'gpt2';
}

/** Returns the family's own name for a weight, without the prefix. */
export function familyName(type: ModelType, name: string): string {
  return FAMILIES[type].renames.reduce((renamed, [part, replacement]) => renamed.replace(part, replacement), name);
}

/** Returns the name that a weight has in a saved classifier. */
export function savedName(type: ModelType, name: string): string {
  const own = familyName(type, name);
  return /^((pre_)?classifier|lstm)\./.test(own) ? own : FAMILIES[type].prefix + own;
}

/** Strips the prefix from a stored weight's name, and brings LayerNorm's old names up to date. */
export function bareName(type: ModelType, stored: string): string {
  const { prefix } = FAMILIES[type];
  return (stored.startsWith(prefix) ? stored.slice(prefix.length) : stored)
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}
