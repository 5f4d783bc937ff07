/** Counts of sentences, tokens, lemmas, entities and noun chunks. */
import compromise from 'compromise';
import { mean } from '../core/arrays.js';
import { type Token, tokensOf } from './tagger.js';

const MEANING_BEARING = new Set(['NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV']);

/** One letter for each token, so that a chunk is a pattern. */
const CHUNK_LETTERS: Record<string, string> = { DET: 'D', ADJ: 'A', NUM: 'A', NOUN: 'N', PROPN: 'N', PRON: 'P' };
const POSSESSIVE = /^(my|your|his|her|its|our|their|whose)$/i;
const NOUN_CHUNK = /D?[AN]*N|P/g;

/** A sentence of ordinary prose has at most this many characters and punctuation marks. */
const ORDINARY = { characters: 4000, marks: 400 };
/** Up to 300 characters of a tidied text, ending if possible at a comma, and else at a space. */
const PART = /.{1,300}$|.{150,300}[,;] |.{1,300} |.{1,300}/gu;
const NAME_TAGS = '(#Person|#Place|#Organization|#Acronym)';

/** A mean over nothing is 0. The count beside it tells the two apart. */
export function meanOrZero(values: readonly number[]): number {
  return values.length > 0 ? mean(values) : 0;
}

function meanLength(texts: readonly string[]): number {
  return meanOrZero(texts.map((text) => [...text].length));
}

function nounChunks(tokens: readonly Token[]): string[] {
  const letters = tokens.map(({ text, tag }) => (POSSESSIVE.test(text) ? 'D' : (CHUNK_LETTERS[tag] ?? '-'))).join('');
  return Array.from(letters.matchAll(NOUN_CHUNK), ({ index, 0: { length } }) =>
    tokens
      .slice(index, index + length)
      .map(({ text }) => text)
      .join(' '),
  );
}

/**
 * compromise takes time for each clause, and more the more clauses a sentence has. So a sentence far beyond any in prose
 * is read in parts, and a part without a name is not searched.
 */
function passagesOf(sentence: string): ReturnType<typeof compromise>[] {
  const marks = sentence.match(/[^\p{L}\p{M}\p{N} ]/gu)?.length ?? 0;
  if (sentence.length <= ORDINARY.characters && marks <= ORDINARY.marks) return [compromise(sentence)];
  return (sentence.match(PART) ?? []).map((part) => compromise(part)).filter((part) => part.has(NAME_TAGS));
}

/** Finds the names of people, places and organisations. */
function entitiesIn(sentence: string): string[] {
  const names: string[] = passagesOf(sentence).flatMap((passage) => passage.topics().out('array'));
  return names.map((name) => name.replace(/^\P{L}+|(?<=\p{L})\P{L}+$/gu, ''));
}

export function countFeatures(sentences: readonly string[]): Record<string, number> {
  const bySentence = sentences.map(tokensOf);
  const tokens = bySentence.flat();
  const words = tokens.filter(({ isWord }) => isWord);
  const [chunks, entities] = [bySentence.flatMap(nounChunks), sentences.flatMap(entitiesIn)];
  return {
    semantic_density: meanOrZero(words.map(({ tag }) => Number(MEANING_BEARING.has(tag)))),
    num_sentences: sentences.length,
    num_tokens: tokens.length,
    num_unique_lemmas: new Set(words.map(({ lemma }) => lemma)).size,
    average_token_length: meanLength(tokens.map(({ text }) => text)),
    average_sentence_length: tokens.length / sentences.length,
    num_entities: entities.length,
    num_noun_chunks: chunks.length,
    num_pos_tags: new Set(tokens.map(({ tag }) => tag)).size,
    num_distinct_entities: new Set(entities.map((name) => name.toLowerCase())).size,
    average_entity_length: meanLength(entities),
    average_noun_chunk_length: meanLength(chunks),
  };
}
