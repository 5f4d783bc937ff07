/** A text as a cloud of its sentences. An embedding is known by the dot products of the sentences' vectors. */
import { range } from '../core/arrays.js';
import { type Matrix, rowProducts, zeros } from '../core/matrix.js';
import type { Complex, Diagram } from '../topology/diagram.js';
import { metricOfDistances } from '../topology/metric.js';
import { homologyOf } from '../topology/persistence.js';

export const EMBEDDINGS = ['bow', 'sbert', 'mix-0.3', 'mix-0.5', 'mix-0.8'] as const;
export type Embedding = (typeof EMBEDDINGS)[number];
export const DIMENSIONS = [0, 1, 2] as const;

/** [sentences, sentences] */
export type Products = Record<'bow' | 'sbert', Matrix>;

export interface CloudSetting {
  embedding: Embedding;
  smoothed: boolean;
  complex: Complex;
}

const NEIGHBOUR_WEIGHT = 0.5;
/** A cosine this close to 1 is that of two equal vectors. */
const PARALLEL = 1e-12;

/** Gives the dot products of the sentences' bags of words. */
export function bagProducts(sentences: readonly string[][]): Matrix {
  const vocabulary = new Map(Array.from(new Set(sentences.flat()), (word, position) => [word, position]));
  const bags = zeros(sentences.length, vocabulary.size);
  for (const [row, words] of sentences.entries())
    for (const word of words) bags.data[row * bags.columns + (vocabulary.get(word) as number)]++;
  return rowProducts(bags, bags);
}

/** Gives the dot products after adding half of each neighbouring sentence's vector to each vector. */
function smoothedProducts(products: Matrix): Matrix {
  const weights = zeros(products.rows, products.rows);
  for (const row of range(products.rows)) {
    weights.data[row * products.rows + row] = 1;
    if (row > 0)
      weights.data[row * products.rows + row - 1] = weights.data[(row - 1) * products.rows + row] = NEIGHBOUR_WEIGHT;
  }
  return rowProducts(rowProducts(weights, products), weights);
}

/** Empty vectors are at right angles to all but each other. */
export function cosines({ rows: size, data }: Matrix): Matrix {
  const cosineAt = (row: number, column: number): number => {
    const [own, other] = [data[row * size + row], data[column * size + column]];
    if (own === 0 || other === 0) return Number(own === other);
    const cosine = data[Math.max(row, column) * size + Math.min(row, column)] / Math.sqrt(own * other);
    return cosine > 1 - PARALLEL ? 1 : cosine;
  };
  return { rows: size, columns: size, data: data.map((_, cell) => cosineAt(Math.floor(cell / size), cell % size)) };
}

/** For Rips, angles from 0 to 1, where 1 is a right angle or more. For Alpha, chords from 0 to 2. */
export function sentenceDistances(products: Partial<Products>, { embedding, smoothed, complex }: CloudSetting): Matrix {
  const distancesOf = (name: keyof Products): Matrix => {
    const own = products[name] as Matrix;
    const { data } = cosines(smoothed ? smoothedProducts(own) : own);
    const distanceOf = (cosine: number): number =>
      complex === 'alpha' ? Math.sqrt(2 - 2 * cosine) : Math.acos(Math.max(0, cosine)) / (Math.PI / 2);
    return { ...own, data: data.map(distanceOf) };
  };
  if (embedding === 'bow' || embedding === 'sbert') return distancesOf(embedding);
  const share = Number(embedding.slice('mix-'.length));
  const [bow, sbert] = [distancesOf('bow'), distancesOf('sbert')];
  return { ...bow, data: bow.data.map((distance, cell) => share * distance + (1 - share) * sbert.data[cell]) };
}

/** Each pair's distance, once. */
export function pairDistances({ rows: size, data }: Matrix): number[] {
  return [...data.filter((_, cell) => cell % size < Math.floor(cell / size))];
}

export function sentenceDiagrams(distances: Matrix, complex: Complex): Diagram[] {
  return homologyOf(metricOfDistances(distances), { complex, maxDim: 2 }).diagrams;
}
