/** Reads a folder of text files, with a subfolder for each class. */
import { readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { counted, quoted, quotedList } from '../../core/words.js';
import { atPath } from '../../io/files.js';
import { describeGuess, readProse } from '../../io/text.js';
import type { Table } from '../table.js';

const TEXT_FILE = /(\.(txt|text|md)|^[^.]+|\.\d+)$/i;
const SYSTEM_FILE = /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;
const GUESSES_SHOWN = 3;

/** Lists each file as its path's segments on the way to it, in an order that no system's locale changes. */
async function filesIn(folder: string): Promise<string[][]> {
  const paths = (await atPath(folder, () => readdir(folder, { recursive: true }))).map((path) => path.split(sep));
  const files: string[][] = [];
  for (const names of paths.filter((own) => !own.some((name) => SYSTEM_FILE.test(name)))) {
    const path = join(folder, ...names);
    if ((await atPath(path, () => stat(path))).isFile()) files.push(names);
  }
  const { compare } = new Intl.Collator('en', { numeric: true });
  return files.sort((a, b) => compare(a.join('/'), b.join('/')));
}

/** What `save_to_disk` of the `datasets` library writes is Arrow, beside a file that lists its parts. */
function refuseSavedDataset(folder: string, files: string[][]): void {
  const state = files.filter((names) => names.at(-1) === 'state.json');
  if (state.length === 0 || !files.some((names) => names.at(-1)?.endsWith('.arrow'))) return;
  const split = (state.find(([name]) => name === 'train') ?? state[0]).slice(0, -1);
  throw new UserError(
    `${folder} was written by save_to_disk, whose Arrow files are not read. Convert it in Python: datasets.load_from_disk(${JSON.stringify(join(folder, ...split))}).to_parquet("texts.parquet")`,
  );
}

/** Where there are subfolders, only the files in them are texts. */
function textsAmong(files: string[][]): string[][] {
  const texts = files.filter((names) => TEXT_FILE.test(names[names.length - 1]));
  return texts.some(({ length }) => length > 1) ? texts.filter(({ length }) => length > 1) : texts;
}

/** Lists the paths of the files that are read as texts. */
export async function textFilesIn(folder: string): Promise<string[]> {
  return textsAmong(await filesIn(folder)).map((names) => join(folder, ...names));
}

export async function readTextFolder(
  folder: string,
  encoding: string | undefined,
  listener: ProgressListener,
): Promise<Table> {
  const files = await filesIn(folder);
  refuseSavedDataset(folder, files);
  const texts = textsAmong(files);
  const deep = texts.find(({ length }) => length > 2);
  if (deep)
    throw new UserError(
      `${folder} has folders within folders, such as ${quoted(deep.slice(0, 2).join('/'))}. Give the one whose subfolders are the classes.`,
    );
  const used = new Set(texts);
  if (used.size === 0)
    throw new UserError(`${folder} holds no .txt files. Put each text in one, in a subfolder named after its class.`);
  const skipped = files.filter((names) => !used.has(names)).map((names) => names.join('/'));
  if (skipped.length > 0)
    note(
      listener,
      `Skipped ${counted(skipped.length, 'file')} of another kind, or outside the classes' folders: ${quotedList(skipped, 3)}.`,
    );

  const table: Table = { source: folder, columns: ['id', 'text', 'label'].slice(0, texts[0].length + 1), rows: [] };
  const guesses: string[] = [];
  for (const names of used) {
    const { text, guess } = await readProse(join(folder, ...names), encoding);
    const id = names.join('/').normalize();
    if (guess) guesses.push(describeGuess(id, guess));
    table.rows.push({ place: id, cells: [id, text.replace(/\r\n?/g, '\n').replace(/\n+$/, ''), names[0].normalize()] });
  }
  for (const guess of guesses.slice(0, GUESSES_SHOWN)) note(listener, guess);
  if (guesses.length > GUESSES_SHOWN) note(listener, `In all, ${guesses.length} files of ${folder} are not UTF-8.`);
  return table;
}
