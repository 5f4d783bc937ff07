/** Keeps the items that test a classifier apart from those that it learns from. */

import { positionsByKey } from '../core/arrays.js';
import { note, type ProgressListener } from '../core/progress.js';
import { counted, quotedList } from '../core/words.js';
import { groupNumbers } from '../data/fingerprint.js';
import { itemsOf, unitsOf } from '../data/items.js';
import type { Columns } from '../data/other-columns.js';
import { joinedNumbers } from '../data/split.js';
import type { LabelledText } from '../data/texts.js';
import { FOLDS } from '../stats/folds.js';
import type { Units } from '../stats/intervals.js';

/** Folds need five items of each class, beside one to test on. */
const FEWEST_OF_CLASS = FOLDS + 1;
/** A split leaves out the training texts whose items are among the user's own test texts, but no more than this share. */
const MOST_DROPPED = 0.1;

/** Gives each text its item, unless the items cannot be held out. Past the first `trained`, the texts are the user's own to test on, and lack the `unknown` columns. */
export function withItems<Text extends LabelledText>(
  texts: Text[],
  columns: Columns,
  { itemColumn, onProgress }: { itemColumn?: string; onProgress: ProgressListener },
  { trained = texts.length, unknown = [] as string[] } = {},
): { texts: Text[]; items?: Units } {
  const values = joinedNumbers(texts.map(({ label }) => label));
  const found = itemsOf({ kind: 'classes', values }, columns, groupNumbers(texts), itemColumn);
  if (!found) return { texts };
  const { groups, numbers, crossesGroups } = found;
  const heldOut = new Set(groups.slice(trained));
  // A test file that lacks the column may repeat any item.
  const areUnknown = trained < texts.length && found.columns.some((name) => unknown.includes(name));
  const tooFew =
    found.tooFew ||
    crossesGroups ||
    areUnknown ||
    [...positionsByKey(values).values()].some(
      (rows) => new Set(rows.map((row) => groups[row])).size < FEWEST_OF_CLASS,
    ) ||
    groups.slice(0, trained).filter((group) => heldOut.has(group)).length > MOST_DROPPED * trained;
  const items = unitsOf(groups, { ...found, tooFew });
  const outcome = tooFew
    ? `They cannot be held out, which takes ${FEWEST_OF_CLASS} in each class that no group or test file shares, and their column in every file, so nothing will be claimed of the scores`
    : 'Those that test the classifier are kept out of its training';
  note(
    onProgress,
    `The labels belong to ${counted(items.count, 'item')} of ${quotedList(items.columns)}. ${outcome}. If each text has its label on its own, give --item-column none.`,
  );
  return { items, texts: tooFew ? texts : texts.map((text, row) => ({ ...text, item: String(numbers[row]) })) };
}

/** Counts the items among the test texts. */
export function testItems(items: Units | undefined, test: readonly { item?: string }[]): Units | undefined {
  if (!items || items.tooFew) return items;
  return { ...items, count: new Set(test.map(({ item }) => item)).size, texts: test.length };
}
