/** Turns labels into short, distinct legend entries. */
import { positionsByKey } from '../../core/arrays.js';
import { COLOURS } from './style.js';

const MAX_LABEL_LENGTH = 18;

/** A legend entry for each text, such as "human (150)". The rarest of many labels share one. */
export function legendEntries(labels: readonly string[]): { entries: string[]; entryOfText: string[] } {
  const commonestFirst = [...positionsByKey(labels)].sort(
    (a, b) => b[1].length - a[1].length || (a[0] < b[0] ? -1 : 1),
  );
  const classes =
    commonestFirst.length <= COLOURS.length ? commonestFirst : commonestFirst.slice(0, COLOURS.length - 1);
  // Sorting by name lets a label keep its colour from run to run.
  classes.sort((a, b) => (a[0] < b[0] ? -1 : 1));
  if (classes !== commonestFirst)
    classes.push(['other labels', commonestFirst.slice(classes.length).flatMap(([, rows]) => rows)]);
  const entries: string[] = [];
  const entryOfText = new Array<string>(labels.length);
  for (const [label, rows] of classes) {
    // XML has no place for control characters.
    const characters = [...(label || 'no label').replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ')];
    const shown =
      characters.length > MAX_LABEL_LENGTH ? [...characters.slice(0, 9), '…', ...characters.slice(-8)] : characters;
    let entry = `${shown.join('')} (${rows.length})`;
    while (entries.includes(entry)) entry += '′';
    entries.push(entry);
    for (const row of rows) entryOfText[row] = entry;
  }
  return { entries, entryOfText };
}
