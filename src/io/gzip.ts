/** Recognises and unpacks gzip files. */
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { errorMessage, UserError } from '../core/errors.js';

const MARK = Buffer.of(0x1f, 0x8b, 8);

export function isGzip(bytes: Buffer): boolean {
  return MARK.equals(bytes.subarray(0, MARK.length));
}

export function unpackedName(path: string): string {
  return path.replace(/\.gz$/i, '');
}

/** Returns nothing if there are more than `mostBytes`. */
export async function gunzipped(source: string, packed: Buffer, mostBytes: number): Promise<Buffer | undefined> {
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
