/** A plain name and a definition for each feature. Files and programs know a feature by its code alone. */

export interface FeatureName {
  name: string;
  meaning: string;
}

const GRADE = 'The school year needed to read the text';

const NAMED: Record<string, [name: string, meaning: string]> = {
  flesch_kincaid_grade: ['Flesch-Kincaid grade', `${GRADE}, from words per sentence and syllables per word`],
  gunning_fog: [
    'Gunning fog index',
    `${GRADE}, from words per sentence and the share of words with three syllables or more`,
  ],
  coleman_liau_index: ['Coleman-Liau index', `${GRADE}, from letters per word and words per sentence`],
  smog_index: ['SMOG index', `${GRADE}, from the words of three syllables or more per sentence`],
  automated_readability_index: ['Automated readability', `${GRADE}, from characters per word and words per sentence`],
  dale_chall_score: [
    'Dale-Chall score',
    'Difficulty, from the share of words outside a list of familiar ones, and words per sentence',
  ],
  textual_entropy: ['Variety of characters', 'The entropy of the text’s characters, in bits'],
  semantic_density: ['Share of content words', 'Nouns, main verbs, adjectives and adverbs, over all words'],
  num_sentences: ['Sentences', 'How many sentences the text has'],
  num_tokens: ['Tokens', 'How many words and punctuation marks it has'],
  num_unique_lemmas: ['Distinct words', 'How many different words it has, with all forms of a word as one'],
  average_token_length: ['Mean token length', 'Characters per word or punctuation mark'],
  average_sentence_length: ['Mean sentence length', 'Words and punctuation marks per sentence'],
  num_entities: ['Names', 'How often it names a person, a place or an organisation'],
  num_distinct_entities: ['Distinct names', 'How many different people, places and organisations it names'],
  average_entity_length: ['Mean name length', 'Characters per name of a person, a place or an organisation'],
  num_noun_chunks: ['Noun phrases', 'How many pronouns it has, and nouns with the words that qualify them'],
  average_noun_chunk_length: ['Mean noun phrase length', 'Characters per noun phrase'],
  num_pos_tags: ['Parts of speech', 'How many different parts of speech it uses'],
  max_depth: ['Deepest parse', 'The depth of its deepest parse tree'],
  depth_variability: ['Spread of parse depths', 'The standard deviation of its parse trees’ depths'],
  avg_branching_factor: ['Mean branching', 'Parts per phrase in its parse trees'],
  total_nodes: ['Parse nodes', 'How many phrases and words its parse trees have'],
  total_leaves: ['Parsed words', 'How many words its parse trees have'],
  unique_rules: ['Distinct phrase patterns', 'How many different ways its phrases are built'],
  tree_complexity: ['Parse nodes per word', 'The nodes of its parse trees, over their words'],
  unparsed_sentences: ['Unparsed sentences', 'How many sentences the grammar rejects, or are too long to parse'],
  semantic_flow_variability: [
    'Unevenness of flow',
    'The standard deviation of the likeness in meaning between one sentence and the next',
  ],
  h0_bars: ['Distinct sentences', 'The number of its sentences that differ in meaning, which is that of its H0 bars'],
  mean_sentence_distance: ['Mean sentence distance', 'How far apart two of its sentences are in meaning, from 0 to 1'],
};

const HOLES = ['cluster', 'loop', 'void'];

function ofTopology(dimension: number, measure: string): FeatureName {
  const hole = HOLES[dimension];
  const among = `${hole}s (H${dimension} bars) among its sentences, placed by their meaning`;
  const names: Record<string, FeatureName> = {
    bars: { name: `Sentence ${hole}s`, meaning: `The number of ${among}` },
    total_persistence: { name: `Total life of ${hole}s`, meaning: `The summed lifetimes of the ${among}` },
    longest_bar: { name: `Longest-lived ${hole}`, meaning: `The longest finite lifetime of the ${among}` },
    entropy: { name: `Entropy of ${hole}s’ lives`, meaning: `How evenly lifetime is shared by many ${among}` },
  };
  return names[measure];
}

export function featureName(code: string): FeatureName {
  if (Object.hasOwn(NAMED, code)) return { name: NAMED[code][0], meaning: NAMED[code][1] };
  const [, dimension, measure] = /^h([012])_(.+)$/.exec(code) ?? [];
  if (dimension) return ofTopology(Number(dimension), measure);
  const category = code.replace(/^empath_/, '').replaceAll('_', ' ');
  return {
    name: `Words of “${category}”`,
    meaning: `The share of its words that the lexicon lists under “${category}”`,
  };
}

/** These features exist only where a count reaches a least number. Rips needs four points for a loop, and six for a void. */
const NEEDS: [features: RegExp, count: string, least: number][] = [
  [/^(mean_sentence_distance|h0_(total|longest|entropy))/, 'num_sentences', 2],
  [/^semantic_flow_variability$/, 'num_sentences', 3],
  [/^h1_/, 'num_sentences', 4],
  [/^h2_/, 'num_sentences', 6],
  [/^h0_(?!bars)/, 'h0_bars', 2],
  [/^h1_(?!bars)/, 'h1_bars', 1],
  [/^h2_(?!bars)/, 'h2_bars', 1],
  [/^average_entity_length$/, 'num_entities', 1],
  [/^average_noun_chunk_length$/, 'num_noun_chunks', 1],
  [/^(max_depth|avg_branching_factor|tree_complexity|depth_variability)$/, 'total_leaves', 1],
  [/^depth_variability$/, 'num_sentences', 2],
];

/** Maps each feature that a text does not have, and that is stored as 0, to the count that says why. */
export function lackingFeatures(features: Record<string, number>): Map<string, string> {
  return new Map(
    Object.keys(features).flatMap((code) => {
      const unmet = NEEDS.find(([own, count, least]) => own.test(code) && features[count] < least);
      return unmet ? [[code, unmet[1]]] : [];
    }),
  );
}
