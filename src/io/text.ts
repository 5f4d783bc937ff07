/** Reads a user's file as bytes, and decodes it as text. */
import { isAscii, isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { UserError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { atPath } from './files.js';
import { gunzipped, isGzip } from './gzip.js';

/** A file is read as one string, and JavaScript's strings end just under 512 MiB. */
export const MAX_BYTES = 500e6;

export const STANDARD_INPUT = '-';

export function sourceName(path: string): string {
  return path === STANDARD_INPUT ? 'Standard input' : path;
}

export function tooLarge(source: string, onceUnpacked = false): UserError {
  return new UserError(`${source} is over the limit of 500 MB${onceUnpacked ? ' once unpacked' : ''}. Split it.`);
}

async function readStandardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge(sourceName(STANDARD_INPUT));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readStored(path: string): Promise<Buffer> {
  if (path === STANDARD_INPUT) return readStandardInput();
  return atPath(path, async () => {
    if ((await stat(path)).size > MAX_BYTES) throw tooLarge(path);
    return readFile(path);
  });
}

/** A gzip file is unpacked. */
export async function readBytes(path: string): Promise<Buffer> {
  const stored = await readStored(path);
  const bytes = isGzip(stored) ? await gunzipped(sourceName(path), stored, MAX_BYTES) : stored;
  if (!bytes) throw tooLarge(sourceName(path), true);
  return bytes;
}

export interface Prose {
  text: string;
  /** A detected code page is never certain. This gives its name, and a word that shows whether it is right. */
  guess?: string;
}

async function detectEncoding(bytes: Buffer): Promise<string> {
  const { chardet } = await import('jschardet');
  // Plain ASCII can pass for the first two, and Mac Roman for the third, whose name the decoder does not know.
  const excludeEncodings = ['utf-7', 'hz', 'mac-latin2'];
  // The detector names none for a text that opens like a binary file, as "BMW" does like a bitmap.
  return chardet.detect(bytes, { maxBytes: MAX_BYTES, excludeEncodings }).encoding ?? 'utf-8';
}

function lineOf(text: string, character: string): number {
  return text.slice(0, text.indexOf(character)).split('\n').length;
}

/** One stray byte makes the detector take UTF-8 for a code page, in which every other accent would be garbled. */
function refuseDamagedUtf8(source: string, bytes: Buffer): void {
  const text = bytes.toString();
  const stray = text.length - text.replaceAll('\uFFFD', '').length;
  if (text.replace(/[\0-\x7f\uFFFD]+/g, '').length < stray) return;
  throw new UserError(
    `${source} looks like UTF-8, but line ${lineOf(text, '\uFFFD')} is not. Mend it, or give --encoding: utf-8 reads the stray bytes as �.`,
  );
}

export async function decodeProse(source: string, bytes: Buffer, chosen?: string): Promise<Prose> {
  const { default: iconv } = await import('iconv-lite');
  const encoding = (chosen ?? (await detectEncoding(bytes))).replace(/[-_]sig$/i, '');
  if (!iconv.encodingExists(encoding))
    throw new UserError(
      chosen
        ? `--encoding must be a name such as utf-8, windows-1252 or gbk, not ${quoted(chosen)}.`
        : `${source} seems to be in ${encoding}, which is not read. Save it as UTF-8, or name its --encoding.`,
    );
  const text = iconv.decode(bytes, encoding);
  if (text.includes('\0'))
    throw new UserError(
      `${source} is not plain text: line ${lineOf(text, '\0')} has a zero character. Unpack it, save it as CSV in UTF-8, or name its --encoding.`,
    );
  if (!chosen && /^utf-?8$/i.test(encoding) && !isUtf8(bytes))
    throw new UserError(
      `${source}, line ${lineOf(text, '\uFFFD')}, is not UTF-8, and no other encoding was recognised. Mend it, or give --encoding.`,
    );
  if (chosen || /^utf/i.test(encoding) || isAscii(bytes)) return { text };
  refuseDamagedUtf8(source, bytes);
  const [word] = /\p{L}{0,20}\P{ASCII}[\p{L}\P{ASCII}]{0,20}/u.exec(text) ?? [''];
  return { text, guess: `${encoding}, which gives ${quoted(word)}` };
}

export function describeGuess(source: string, guess: string): string {
  return `${source} is not UTF-8, and is read as ${guess}. If that is wrong, give --encoding.`;
}

export async function readProse(path: string, encoding?: string): Promise<Prose> {
  return decodeProse(path, await readBytes(path), encoding);
}

/** Nearly all files of numbers are ASCII, and loading the detector takes longer than most of their diagrams. */
export async function readNumerals(path: string, encoding?: string): Promise<Prose> {
  const bytes = await readBytes(path);
  return decodeProse(path, bytes, encoding ?? (isAscii(bytes) ? 'utf-8' : undefined));
}
