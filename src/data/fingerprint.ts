/** Recognises texts that a model has learnt from, without keeping them. */
import { sha256OfJson } from '../io/files.js';
import { type Linked, linkedSets } from './split.js';
import type { LabelledText } from './texts.js';

/** The same for texts that differ only in case, spacing or Unicode form. */
export function fingerprint(text: string): string {
  return sha256OfJson(text.normalize('NFKC').toLowerCase().replace(/\s+/g, '')).slice(0, 16);
}

/** A text is linked to its duplicates and to its group. */
export function linksOf({ text, group }: LabelledText): Linked {
  return { keys: [fingerprint(text), ...(group ? [`group ${group}`] : [])] };
}

/** The texts that are not among the fingerprints, nor linked to one that is. */
export function unseenTexts(texts: readonly LabelledText[], seen: ReadonlySet<string>): LabelledText[] {
  const links = texts.map(linksOf);
  return linkedSets(links)
    .filter((rows) => !rows.some((row) => seen.has(links[row].keys[0])))
    .flat()
    .sort((a, b) => a - b)
    .map((row) => texts[row]);
}
