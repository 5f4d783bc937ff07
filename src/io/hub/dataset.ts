/** Fetches one file of a dataset on the hub. */
import { UserError } from '../../core/errors.js';
import type { ProgressListener } from '../../core/progress.js';
import { HubSnapshot, isHubId } from './snapshot.js';

/** Returns the local path of `hf://datasets/OWNER/NAME/FILE`, downloaded if need be. */
export async function datasetFile(address: string, listener: ProgressListener): Promise<string> {
  const [, id = '', file = ''] = /^hf:\/\/datasets\/([^/]+\/[^/]+)\/(.+)$/.exec(address) ?? [];
  // The file's name becomes a path in the cache.
  if (!isHubId(id) || file.split('/').some((name) => /^\.{0,2}$|\\/.test(name)))
    throw new UserError(`${address} does not name one file of a dataset. Write it as hf://datasets/OWNER/NAME/FILE.`);
  const snapshot = await HubSnapshot.open(`datasets/${id}`, listener, { knownFiles: [file] });
  const path = await snapshot.find(file);
  if (!path)
    throw new UserError(
      `${snapshot.isCacheOnly ? 'The cache' : 'The hub'} lacks ${address}. Check the name, with the hub in reach.`,
    );
  await snapshot.markComplete();
  return path;
}
