/** Computes a text's features: readability, counts, syntax, sentence topology and word categories. */
import { deviation, range } from '../core/arrays.js';
import type { Matrix } from '../core/matrix.js';
import { diagramMeasures } from '../topology/measures/summary.js';
import { countFeatures, meanOrZero } from './counts.js';
import { wordsIn } from './prose.js';
import { characterEntropy, readability } from './readability.js';
import { cosines, pairDistances, sentenceDiagrams, sentenceDistances } from './sentence-cloud.js';
import { type Tree, treeFeatures } from './trees.js';

export type Features = Record<string, number>;

/** Features are computed from these. If an optional field is absent, so are its features. */
export interface FeatureInputs {
  /** The sentences must be tidied, and have at least one word among them. */
  sentences: readonly string[];
  /** These are the dot products of the sentences' SBERT vectors. */
  products?: Matrix;
  parses?: readonly (Tree | undefined)[];
  categoryShares?(words: readonly string[]): Features;
}

function meaningFeatures(products: Matrix): Features {
  const { rows: size, data } = cosines(products);
  const flow = range(size - 1).map((sentence) => data[sentence * size + sentence + 1]);
  const distances = sentenceDistances({ sbert: products }, { embedding: 'sbert', smoothed: false, complex: 'rips' });
  const topology = sentenceDiagrams(distances, 'rips').flatMap((diagram, dimension) => {
    const { bars, totalPersistence, longestPersistence, entropy } = diagramMeasures(diagram);
    const named = { bars, total_persistence: totalPersistence, longest_bar: longestPersistence, entropy };
    return Object.entries(named).map(([name, value]) => [`h${dimension}_${name}`, value]);
  });
  return {
    semantic_flow_variability: flow.length > 0 ? deviation(flow) : 0,
    mean_sentence_distance: meanOrZero(pairDistances(distances)),
    ...Object.fromEntries(topology),
  };
}

export function featuresOf({ sentences, products, parses, categoryShares }: FeatureInputs): Features {
  const text = sentences.join(' ');
  const words = wordsIn(text);
  return {
    ...readability(words, sentences.length),
    textual_entropy: characterEntropy(text),
    ...countFeatures(sentences),
    ...(parses && treeFeatures(parses)),
    ...(products && meaningFeatures(products)),
    ...categoryShares?.(words),
  };
}
