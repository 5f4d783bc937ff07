import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { UserError } from '../core/errors.js';
import { atPath } from './files.js';

/** A file is read as one string, and JavaScript's strings end just under 512 MiB. */
const MAX_BYTES = 500e6;

/** Those that Excel writes. A few accents cannot tell Windows-1252 from other code pages, so none is guessed. */
const ENCODINGS = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'cp1252'];

async function readBytes(path: string): Promise<Buffer> {
  return atPath(path, async () => {
    if ((await stat(path)).size > MAX_BYTES) throw new UserError(`${path} is over the limit of 500 MB. Split it.`);
    return readFile(path);
  });
}

function notText(path: string): UserError {
  return new UserError(`${path} is not plain text in a known encoding. Save it as CSV in UTF-8.`);
}

function requireText(path: string, text: string): string {
  if (text.includes('\0')) throw notText(path);
  return text;
}

/** Reads a file of prose, in the encoding that it was saved in. */
export async function readProse(path: string): Promise<{ text: string; encoding: string }> {
  const bytes = await readBytes(path);
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(bytes, { maxBytes: MAX_BYTES, includeEncodings: ENCODINGS });
  if (!encoding) throw notText(path);
  return { text: requireText(path, legacyHookDecode(bytes, encoding)), encoding };
}

/** Reads a file of numbers, for which only a byte-order mark matters. */
export async function readNumerals(path: string): Promise<string> {
  return requireText(path, legacyHookDecode(await readBytes(path)));
}
