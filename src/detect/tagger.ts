/** English tokens with their lemmas and parts of speech, by winkNLP. */
import model from 'wink-eng-lite-web-model';
import winkNlp, { type ItsFunction } from 'wink-nlp';

export interface Token {
  text: string;
  /** In lower case. */
  lemma: string;
  /** One of Universal Dependencies' tags. */
  tag: string;
  isWord: boolean;
}

// Every instance adds to the model's tables, so there is only one.
const nlp = winkNlp(model, ['pos']);

export function tokensOf(sentence: string): Token[] {
  const tokens = nlp.readDoc(sentence).tokens();
  const [lemmas, tags] = [nlp.its.lemma, nlp.its.pos].map(
    (property) => tokens.out(property as ItsFunction<string>) as string[],
  );
  return tokens.out().map((text, position) => ({
    text,
    lemma: (lemmas[position] ?? text).toLowerCase(),
    tag: tags[position],
    isWord: /[\p{L}\p{N}]/u.test(text),
  }));
}
