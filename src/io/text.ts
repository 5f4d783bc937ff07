/** Reads a user's file as bytes, and decodes it as text. */
import { isAscii, isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { errorMessage, UserError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { atPath } from './files.js';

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

const MARK = Buffer.of(0x1f, 0x8b, 8);

function isGzip(bytes: Buffer): boolean {
  return MARK.equals(bytes.subarray(0, MARK.length));
}

export function unpackedName(path: string): string {
  return path.replace(/\.gz$/i, '');
}

/** Returns nothing if there are more than `mostBytes`. */
async function gunzipped(source: string, packed: Buffer, mostBytes: number): Promise<Buffer | undefined> {
  try {
    // The size that gzip records wraps at 4 GB and may be false, so a first pass counts the bytes and keeps none.
    let size = 0;
    for await (const chunk of createGunzip({ chunkSize: 1 << 18 }).end(packed)) {
      size += chunk.length;
      if (size > mostBytes) return undefined;
    }
    // In one chunk, the bytes are never copied.
    return gunzipSync(packed, { chunkSize: size + constants.Z_MIN_CHUNK });
  } catch (error) {
    throw new UserError(`${source} is no whole gzip file (${errorMessage(error)}). Copy or pack it again.`);
  }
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
  /** For a detected code page, this gives its name and a word that shows it. */
  guess?: string;
}

interface Candidate {
  encoding: string;
  confidence: number;
}

/** Lists the encodings that the bytes can be in, the likeliest first. The package `chardet` takes English UTF-8 for Latin-1. */
async function candidatesOf(bytes: Buffer): Promise<Candidate[]> {
  const { chardet } = await import('jschardet');
  // Plain ASCII can pass for the first two, and Mac Roman for the next two. The last is a part of Windows-1252.
  const excludeEncodings = ['utf-7', 'hz', 'mac-latin2', 'hp-roman8', 'iso8859-1'];
  const all = chardet.detectAll(bytes, { maxBytes: MAX_BYTES, excludeEncodings, ignoreThreshold: true });
  // The detector names none for a text that opens like a binary file, as "BMW" does like a bitmap.
  return all.map(({ encoding, confidence }) => ({ encoding: encoding ?? 'utf-8', confidence }));
}

const WESTERN = 'Windows-1252';
const RARE_CODE_PAGE = /^(mac(?!roman)|ibm|cp[4-8]\d\d$)/i;

/** The detector itself takes 0.005 for a tie. But loanwords in English can leave Windows-1252 at 0.6 of the best score. */
function isTied({ encoding, confidence }: Candidate, best: Candidate): boolean {
  return confidence > (encoding === WESTERN ? best.confidence / 2 : best.confidence - 0.005);
}

/** On a few characters, or for a rare code page, a wrong reading often has the best score by far. */
function isScoreTelling({ encoding }: Candidate, bytes: Buffer): boolean {
  const beyondAscii = bytes.filter((byte) => byte > 0x7f);
  const isAmple =
    beyondAscii.length >= (encoding === WESTERN ? 4 : 16) &&
    new Set(beyondAscii).size >= (encoding === WESTERN ? 4 : 7);
  return isAmple && !RARE_CODE_PAGE.test(encoding);
}

function wordAt(text: string, offset: number): string {
  const start = /[\p{L}\p{N}]*$/u.exec(text.slice(Math.max(0, offset - 20), offset))?.[0];
  return `${start}${/^[\p{L}\p{N}\P{ASCII}]*/u.exec(text.slice(offset, offset + 20))?.[0]}`;
}

function firstDifference(text: string, other: string): number {
  let offset = 0;
  while (offset < text.length && text[offset] === other[offset]) offset++;
  return offset;
}

/** Refuses a file whose readings differ, if the detector cannot choose between them. */
function refuseTie(source: string, bytes: Buffer, candidates: Candidate[], decode: (encoding: string) => string): void {
  const [best] = candidates;
  const text = decode(best.encoding);
  const tied = isScoreTelling(best, bytes)
    ? candidates.filter((own) => isTied(own, best)).map(({ encoding }) => encoding)
    : [...candidates.map(({ encoding }) => encoding), WESTERN, 'MacRoman'];
  const rival = tied.find((encoding) => {
    const other = decode(encoding);
    return other !== text && !/[\x80-\x9f\uFFFD]/.test(other);
  });
  if (!rival) return;
  // The commonest code page is always shown, and each reading wherever it first departs from the best.
  const readings = new Map([WESTERN, best.encoding, rival].map((encoding) => [encoding, decode(encoding)]));
  const offsets = [...readings.values()].filter((own) => own !== text).map((own) => firstDifference(text, own));
  offsets.sort((a, b) => a - b);
  const shown = Array.from(
    readings,
    ([encoding, own]) => `${quoted([...new Set(offsets.map((at) => wordAt(own, at)))].join(' … '))} in ${encoding}`,
  );
  throw new UserError(
    `${source} is not UTF-8, and may read ${shown.join(' or ')}. Name the right one, as in --encoding windows-1252, or save the file as UTF-8.`,
  );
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

/** `given` may be meant for other files, if this `isOneOfSeveral`. It then leaves a file in UTF-8 alone. */
export async function decodeProse(
  source: string,
  bytes: Buffer,
  given?: string,
  isOneOfSeveral = false,
): Promise<Prose> {
  const { default: iconv } = await import('iconv-lite');
  const chosen = given && isOneOfSeveral && !isAscii(bytes) && isUtf8(bytes) && !bytes.includes(0) ? 'utf-8' : given;
  const candidates = chosen ? [] : await candidatesOf(bytes);
  const encoding = (chosen ?? candidates[0].encoding).replace(/[-_]sig$/i, '');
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
  const known = candidates.filter((candidate) => iconv.encodingExists(candidate.encoding));
  refuseTie(source, bytes, known, (name) => iconv.decode(bytes, name));
  return { text, guess: `${encoding}, which gives ${quoted(wordAt(text, text.search(/\P{ASCII}/u)))}` };
}

export function describeGuess(source: string, guess: string): string {
  return `${source} is not UTF-8, and is read as ${guess}. If that is wrong, give --encoding.`;
}

/** Reads one of the files of a folder, or one that has no flag of its own. */
export async function readProse(path: string, encoding?: string): Promise<Prose> {
  return decodeProse(path, await readBytes(path), encoding, true);
}

/** Nearly all files of numbers are ASCII, and loading the detector takes longer than most of their diagrams. */
export async function readNumerals(path: string, encoding?: string): Promise<Prose> {
  const bytes = await readBytes(path);
  return decodeProse(path, bytes, encoding ?? (isAscii(bytes) ? 'utf-8' : undefined));
}
