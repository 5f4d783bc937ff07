/** Categories of words in Empath's format: a line for each, with its name and its words parted by tabs. */
import { UserError } from '../core/errors.js';
import { quoted } from '../core/words.js';

/** The words of each category, by its feature's name. */
export type Lexicon = Record<string, string[]>;

export function parseLexicon(source: string, text: string): Lexicon {
  const lexicon: Lexicon = {};
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [category, ...words] = line
      .normalize()
      .toLowerCase()
      .split('\t')
      .map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'))
      .filter(Boolean);
    if (category === undefined) continue;
    const place = `${source}, line ${index + 1},`;
    if (words.length === 0)
      throw new UserError(`${place} has no words. Give a category and its words on each line, parted by tabs.`);
    const name = `empath_${category.replace(/[^\p{L}\p{N}]+/gu, '_')}`;
    if (name in lexicon) throw new UserError(`${place} repeats the category ${quoted(category)}. Merge the two.`);
    lexicon[name] = [...new Set(words)];
  }
  if (Object.keys(lexicon).length === 0)
    throw new UserError(`${source} has no categories. Give a file in Empath's format.`);
  return lexicon;
}

/** Gives the function that tells each category's share of a text's words. */
export function categoryShares(lexicon: Lexicon): (words: readonly string[]) => Record<string, number> {
  const categoriesOf = new Map<string, string[]>();
  for (const [name, words] of Object.entries(lexicon))
    for (const word of words) categoriesOf.set(word, [...(categoriesOf.get(word) ?? []), name]);
  return (words) => {
    const counts = new Map(Object.keys(lexicon).map((name) => [name, 0]));
    for (const name of words.flatMap((word) => categoriesOf.get(word.toLowerCase()) ?? []))
      counts.set(name, (counts.get(name) as number) + 1);
    return Object.fromEntries(Array.from(counts, ([name, count]) => [name, count / words.length]));
  };
}
