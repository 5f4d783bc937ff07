/** Computes a text's features: readability, counts, syntax, sentence topology and word categories. */

import { daleChall } from 'dale-chall';
import { syllable } from 'syllable';
import { deviation, positionsByKey, range, sum } from '../core/arrays.js';
import type { Matrix } from '../core/matrix.js';
import { diagramMeasures } from '../topology/measures/summary.js';
import { countFeatures, meanOrZero } from './counts.js';
import { wordsIn } from './prose.js';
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

const FAMILIAR = new Set(daleChall);
/** Above this percentage of unfamiliar words, Dale-Chall adds its penalty. */
const DIFFICULT_TEXT = 5;

/** Each part of a compound has at least one syllable, and so does a number. */
export function syllablesOf(word: string): number {
  return sum(word.split('-').map((part) => Math.max(1, syllable(part))));
}

export function readability(words: readonly string[], sentences: number): Record<string, number> {
  const syllables = words.map(syllablesOf);
  const polysyllables = syllables.filter((count) => count >= 3).length;
  const perWord = (pattern: RegExp): number => (words.join('').match(pattern)?.length ?? 0) / words.length;
  const sentenceLength = words.length / sentences;
  const difficult = (100 * words.filter((word) => !FAMILIAR.has(word.toLowerCase())).length) / words.length;
  return {
    flesch_kincaid_grade: 0.39 * sentenceLength + (11.8 * sum(syllables)) / words.length - 15.59,
    gunning_fog: 0.4 * (sentenceLength + (100 * polysyllables) / words.length),
    coleman_liau_index: 0.0588 * 100 * perWord(/\p{L}/gu) - (0.296 * 100) / sentenceLength - 15.8,
    smog_index: 1.043 * Math.sqrt((30 * polysyllables) / sentences) + 3.1291,
    automated_readability_index: 4.71 * perWord(/[\p{L}\p{N}]/gu) + 0.5 * sentenceLength - 21.43,
    dale_chall_score: 0.1579 * difficult + 0.0496 * sentenceLength + (difficult > DIFFICULT_TEXT ? 3.6365 : 0),
  };
}

/** The entropy is in bits. */
function characterEntropy(text: string): number {
  const characters = [...text];
  const shares = [...positionsByKey(characters).values()].map(({ length }) => length / characters.length);
  return sum(shares.map((share) => share * Math.log2(1 / share)));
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
