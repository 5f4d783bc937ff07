import { isAscii } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { UserError } from '../core/errors.js';
import { atPath } from './files.js';

/** A file is read as one string, and JavaScript's strings end just under 512 MiB. */
export const MAX_BYTES = 500e6;

/** Those that Excel writes. A few accents cannot tell Windows-1252 from other code pages, so none is guessed. */
const ENCODINGS = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'cp1252'];

function tooLarge(source: string): UserError {
  return new UserError(`${source} is over the limit of 500 MB. Split it.`);
}

export const STANDARD_INPUT = '-';

async function readStandardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge('Standard input');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readBytes(path: string): Promise<Buffer> {
  if (path === STANDARD_INPUT) return readStandardInput();
  return atPath(path, async () => {
    if ((await stat(path)).size > MAX_BYTES) throw tooLarge(path);
    return readFile(path);
  });
}

function notText(path: string): UserError {
  return new UserError(`${path} is not plain text in a known encoding. Unpack it, or save it as CSV in UTF-8.`);
}

function requireText(path: string, text: string): string {
  if (text.includes('\0')) throw notText(path);
  return text;
}

export interface Prose {
  text: string;
  /** Otherwise it was taken for Windows-1252. */
  isUnicode: boolean;
}

/** In the encoding that it was saved in. */
export async function decodeProse(source: string, bytes: Buffer): Promise<Prose> {
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(bytes, { maxBytes: MAX_BYTES, includeEncodings: ENCODINGS });
  if (!encoding) throw notText(source);
  return {
    text: requireText(source, legacyHookDecode(bytes, encoding)),
    isUnicode: /^utf/i.test(encoding) || isAscii(bytes),
  };
}

export async function readProse(path: string): Promise<Prose> {
  return decodeProse(path, await readBytes(path));
}

/** Reads a file of numbers, for which only a byte-order mark matters. */
export async function readNumerals(path: string): Promise<string> {
  return requireText(path, legacyHookDecode(await readBytes(path)));
}
