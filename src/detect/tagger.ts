/** English tokens with their lemmas and parts of speech, by winkNLP. */
import model from 'wink-eng-lite-web-model';
import winkNlp, { type ItsFunction, type WinkMethods } from 'wink-nlp';

export interface Token {
  text: string;
  /** The lemma is in lower case. */
  lemma: string;
  /** One of Universal Dependencies' tags. */
  tag: string;
  isWord: boolean;
}

/** The part of winkNLP's core model that holds the words it knows. */
interface Lexemes {
  list: string[];
  hash: Record<string, number>;
}

/** After this many new words the tagger is replaced, since their entries cannot be freed. */
const MOST_NEW_WORDS = 50_000;
// Loading this part again would double its size each time.
const patterns = (model.metaCER as () => unknown)();

function newTagger(): { nlp: WinkMethods; lexemes: Lexemes; known: number } {
  const core = (model.core as () => { features: { lexeme: Lexemes } })();
  const nlp = winkNlp({ ...model, core: () => core, metaCER: () => patterns }, ['pos']);
  return { nlp, lexemes: core.features.lexeme, known: core.features.lexeme.list.length };
}

let tagger = newTagger();

export function tokensOf(sentence: string): Token[] {
  if (tagger.lexemes.list.length > tagger.known + MOST_NEW_WORDS) tagger = newTagger();
  const { nlp, lexemes } = tagger;
  const before = lexemes.list.length;
  const tokens = nlp.readDoc(sentence).tokens();
  const [lemmas, tags] = [nlp.its.lemma, nlp.its.pos].map(
    (property) => tokens.out(property as ItsFunction<string>) as string[],
  );
  const tagged = tokens.out().map((text, position) => ({
    text,
    lemma: (lemmas[position] ?? text).toLowerCase(),
    tag: tags[position],
    isWord: /[\p{L}\p{N}]/u.test(text),
  }));
  // winkNLP learns each new word, and would then split later sentences differently.
  for (const word of lexemes.list.slice(before)) delete lexemes.hash[word];
  lexemes.list.fill('', before);
  return tagged;
}
