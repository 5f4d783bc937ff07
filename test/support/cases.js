import { join } from 'node:path';
import { readTextTable } from '../../dist/data/texts.js';
import { ROOT } from './files.js';

/** A file that was once misread. */
export function savedCase(path) {
  return join(ROOT, 'test/fixtures/cases', path);
}

export async function withNotes(source, rules = {}) {
  const notes = [];
  const { texts } = await readTextTable(source, rules, ({ message }) => notes.push(message));
  return { texts, notes: notes.join('\n') };
}
