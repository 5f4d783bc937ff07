/** Empath's categories (Fast, Chen and Bernstein), fetched once from its makers' repository. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { errorMessage } from '../core/errors.js';
import { sha256OfFiles, writeSharedFile } from './files.js';

const COMMIT = '3f77509adf4e48a5f90aa991e2169ef23a0393dd';
export const EMPATH = {
  url: `https://raw.githubusercontent.com/Ejhfast/empath-client/${COMMIT}/empath/data/categories.tsv`,
  sha256: '592c6974c183b65b56248628316631f938c29c2ab90334022cdbfdcda45ef1f7',
};
const TIMEOUT_MS = 60_000;

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, { dispatcher: new EnvHttpProxyAgent(), signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** Returns the path of the cached file, and downloads it if need be. */
export async function empathFile(
  { url, sha256 } = EMPATH,
  cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
): Promise<string> {
  const path = join(cache, 'bettiscope', `empath-${sha256.slice(0, 16)}.tsv`);
  if (existsSync(path) && (await sha256OfFiles([path])) === sha256) return path;
  const failure = (cause: string): Error =>
    new Error(`Could not fetch Empath (${cause}). Save ${url}, and give its path to --lexicon.`);
  const contents = await download(url).catch((error) => Promise.reject(failure(errorMessage(error.cause ?? error))));
  if (createHash('sha256').update(contents).digest('hex') !== sha256) throw failure('its checksum is wrong');
  await writeSharedFile(path, contents);
  return path;
}
