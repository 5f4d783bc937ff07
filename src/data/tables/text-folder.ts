/** A folder of text files, with a subfolder for each class. */
import { readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted, quoted, quotedList } from '../../core/words.js';
import { atPath } from '../../io/files.js';
import { readProse } from '../../io/text.js';
import type { Table } from '../table.js';

const TEXT_FILE = /(\.(txt|text|md)|^[^.]+|\.\d+)$/i;
/** What operating systems leave behind. */
const LITTER = /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;

/** Each as the names on the way to it, in an order that no system's locale changes. */
async function filesIn(folder: string): Promise<string[][]> {
  const paths = (await atPath(folder, () => readdir(folder, { recursive: true }))).map((path) => path.split(sep));
  const files: string[][] = [];
  for (const names of paths.filter((own) => !own.some((name) => LITTER.test(name)))) {
    const path = join(folder, ...names);
    if ((await atPath(path, () => stat(path))).isFile()) files.push(names);
  }
  const { compare } = new Intl.Collator('en', { numeric: true });
  return files.sort((a, b) => compare(a.join('/'), b.join('/')));
}

export async function readTextFolder(folder: string, listener: ProgressListener): Promise<Table> {
  const files = await filesIn(folder);
  const texts = files.filter((names) => TEXT_FILE.test(names[names.length - 1]));
  const deep = texts.find(({ length }) => length > 2);
  if (deep)
    throw new UserError(
      `${folder} has folders within folders, such as ${quoted(deep.slice(0, 2).join('/'))}. Give the one whose subfolders are the classes.`,
    );
  const depth = texts.some(({ length }) => length === 2) ? 2 : 1;
  const used = new Set(texts.filter(({ length }) => length === depth));
  if (used.size === 0)
    throw new UserError(`${folder} holds no .txt files. Put each text in one, in a subfolder named after its class.`);
  const skipped = files.filter((names) => !used.has(names)).map((names) => names.join('/'));
  if (skipped.length > 0)
    note(
      listener,
      `Skipped ${counted(skipped.length, 'file')} of another kind, or outside the classes' folders: ${quotedList(skipped, 3)}.`,
    );

  const table: Table = { source: folder, columns: ['id', 'text', 'label'].slice(0, depth + 1), rows: [] };
  const recoded: string[] = [];
  for (const names of used) {
    const { text, isUnicode } = await readProse(join(folder, ...names));
    const id = names.join('/').normalize();
    if (!isUnicode) recoded.push(id);
    table.rows.push({ place: id, cells: [id, text.replace(/\r\n?/g, '\n').replace(/\n+$/, ''), names[0].normalize()] });
  }
  if (recoded.length > 0) note(listener, `Not valid UTF-8, and so read as Windows-1252: ${quotedList(recoded, 3)}.`);
  return table;
}
