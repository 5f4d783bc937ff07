/** One commit of a hub repository, in the cache that Python's `huggingface_hub` also reads and writes. */
import { accessSync, constants, existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { atPath, buildAtomically, readJson, writeSharedFile } from '../files.js';
import { tryLock } from '../lock.js';
import { HubClient, type RemoteFile } from './client.js';
import { explainedFault, HubRefusal, isBusy, isDatasetRepo, isFromHub } from './faults.js';
import { type HubSettings, hubSettings } from './settings.js';

/** Smaller files arrive too fast for a progress bar. */
const SHOW_PROGRESS_BYTES = 1e6;

/** A download never blocks its process, so one that falls silent for this long has died. */
const DOWNLOAD_SILENCE_MS = 30_000;

export const FILL_THE_CACHE = 'Run once with the hub in reach, and with HF_HUB_CACHE writable.';

/** A mirror's 404 gives no reason and may pass, so its mark has this ending, and counts only without the hub. */
const UNCONFIRMED = '.bettiscope';
/** Python saves a commit's list of files when it downloads them all. */
const treeSchema = z.object({ files: z.record(z.string(), z.unknown()).optional() });

function isHubId(name: string): boolean {
  return /^\w[\w.-]*(\/\w[\w.-]*)?$/.test(name) && !/--|\.\./.test(name);
}

/** Reads `OWNER/NAME`, or `OWNER/NAME@REVISION` with a branch, a tag or a commit. A revision becomes a path in the cache. */
export function parseHubName(name: string): { repo: string; revision?: string } | undefined {
  const [, repo = '', revision] = /^([^@]+)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?$/.exec(name) ?? [];
  return isHubId(repo) ? { repo, revision } : undefined;
}

export interface SnapshotChoices {
  revision?: string;
  /** The repository has at least one of these files. */
  knownFiles?: string[];
  settings?: HubSettings;
}

/** Any file tells which commit a revision is at. */
async function commitOf(
  client: HubClient,
  repo: string,
  revision: string,
  [file, ...others]: string[],
  retry: boolean,
): Promise<string> {
  try {
    return (await client.lookUp(repo, encodeURIComponent(revision), file, retry)).commit;
  } catch (error) {
    if (others.length === 0 || !(error instanceof HubRefusal) || error.reason !== 'EntryNotFound') throw error;
    return commitOf(client, repo, revision, others, retry);
  }
}

function noteFallback(listener: ProgressListener, repo: string, { message }: Error): void {
  note(listener, `The hub did not confirm ${repo} (${message}), so the cached copy is used.`);
}

function rootOf(repo: string, { cache }: HubSettings): string {
  return join(cache, (isDatasetRepo(repo) ? repo : `models/${repo}`).replaceAll('/', '--'));
}

/** A cluster's shared cache is often read-only. Nothing newer could be saved there, so the hub is not asked. */
function isReadOnly(root: string, listener: ProgressListener): boolean {
  try {
    accessSync(root, constants.W_OK);
    return false;
  } catch {
    note(listener, `${root} is read-only, so it is used as it is.`);
    return true;
  }
}

export class HubSnapshot {
  private constructor(
    readonly repo: string,
    readonly commit: string,
    private readonly settings: HubSettings,
    private client: HubClient | undefined,
    private readonly listener: ProgressListener,
    /** Whether the hub has yet to show that it answers, for a commit that the cache holds. */
    private mayFallBack = false,
    /** The file that notes which commit a branch or tag is at. A commit that was named itself has none. */
    private readonly ref?: string,
  ) {}

  /** Opens a known commit. The hub is asked only for files that the cache lacks, and need not answer. */
  static at(repo: string, commit: string, listener: ProgressListener, settings = hubSettings()): HubSnapshot {
    if (!/^\w+$/.test(commit)) throw new UserError(`${repo} has no commit ${commit}. Check where that is named.`);
    const root = rootOf(repo, settings);
    const isCached = existsSync(join(root, 'snapshots', commit));
    const client =
      settings.offline || (isCached && isReadOnly(root, listener)) ? undefined : new HubClient(settings, listener);
    return new HubSnapshot(repo, commit, settings, client, listener, isCached);
  }

  /** Opens a revision's newest commit if the hub answers, else the cached one. */
  static async open(
    repo: string,
    listener: ProgressListener,
    { revision = 'main', knownFiles = ['config.json'], settings = hubSettings() }: SnapshotChoices = {},
  ): Promise<HubSnapshot> {
    if (/^[0-9a-f]{40}$/.test(revision)) return HubSnapshot.at(repo, revision, listener, settings);
    const [root, name] = [rootOf(repo, settings), revision === 'main' ? repo : `${repo}@${revision}`];
    const ref = join(root, 'refs', revision);
    const cachedCommit = existsSync(ref) ? (await readFile(ref, 'utf8')).trim() : undefined;
    if (settings.offline || (cachedCommit && isReadOnly(root, listener))) {
      if (!cachedCommit)
        throw new UserError(
          `"${name}" is not in the cache, and HF_HUB_OFFLINE is set. Unset it, or give a ${isDatasetRepo(repo) ? 'file' : 'model folder'}.`,
        );
      return new HubSnapshot(repo, cachedCommit, settings, undefined, listener);
    }
    const client = new HubClient(settings, listener);
    try {
      const commit = await commitOf(client, repo, revision, knownFiles, !cachedCommit);
      return new HubSnapshot(repo, commit, settings, client, listener, false, ref);
    } catch (error) {
      if (!cachedCommit || !isFromHub(error)) throw explainedFault(error, name, settings);
      noteFallback(listener, name, error);
      return new HubSnapshot(repo, cachedCommit, settings, isBusy(error) ? client : undefined, listener);
    }
  }

  private get root(): string {
    return rootOf(this.repo, this.settings);
  }

  async convertedRevision(): Promise<string | undefined> {
    return this.client?.convertedRevision(this.repo, this.commit);
  }

  /** Without the hub, a file that the cache lacks counts as absent, as it does in Python. */
  get isCacheOnly(): boolean {
    return !this.client;
  }

  /** Whether `find` gives nothing for a file only because the hub cannot be asked. */
  async mayHide(file: string): Promise<boolean> {
    const mark = this.absenceMark(file);
    const signs = [join(this.root, 'snapshots', this.commit, file), mark, mark + UNCONFIRMED];
    if (this.client || signs.some(existsSync)) return false;
    const tree = join(this.root, 'trees', `${this.commit}.json`);
    const { files } = existsSync(tree) ? await readJson(tree, treeSchema, 'Delete it.') : {};
    return !files || file in files;
  }

  private absenceMark(file: string): string {
    return join(this.root, '.no_exist', this.commit, file);
  }

  /** Returns the local path of a file, downloaded if need be, or nothing if the commit has no such file. */
  async find(file: string): Promise<string | undefined> {
    const path = join(this.root, 'snapshots', this.commit, file);
    if (existsSync(path)) return path;
    const absenceMark = this.absenceMark(file);
    if (existsSync(absenceMark) || !this.client) return undefined;
    try {
      const remote = await this.client.lookUp(this.repo, this.commit, file, !this.mayFallBack);
      this.mayFallBack = false;
      await this.fetchInto(path, this.client, remote);
      return path;
    } catch (error) {
      if (error instanceof HubRefusal && error.status === 404) {
        await writeSharedFile(error.reason === 'EntryNotFound' ? absenceMark : absenceMark + UNCONFIRMED, '');
        return undefined;
      }
      if (!this.mayFallBack || !isFromHub(error)) throw explainedFault(error, this.repo, this.settings);
      this.mayFallBack = false;
      if (isBusy(error)) return this.find(file);
      noteFallback(this.listener, this.repo, error);
      this.client = undefined;
      return undefined;
    }
  }

  /** Makes this the commit that offline runs use. Call it last, so that half a download never replaces a whole one. */
  async markComplete(): Promise<void> {
    const { ref } = this;
    if (ref && (!existsSync(ref) || (await readFile(ref, 'utf8')).trim() !== this.commit))
      await writeSharedFile(ref, this.commit);
  }

  private async fetchInto(path: string, client: HubClient, remote: RemoteFile): Promise<void> {
    const blob = join(this.root, 'blobs', remote.etag);
    for (const folder of [dirname(blob), dirname(path)]) await atPath(folder, () => mkdir(folder, { recursive: true }));
    const release = await this.waitForLock(`${blob}.download-lock`);
    try {
      if (!existsSync(blob)) {
        // Python's client locks differently, so the two must not share a partial file.
        const partial = `${blob}.bettiscope.incomplete`;
        await client.download(remote, partial, (done) => {
          if (remote.size < SHOW_PROGRESS_BYTES) return;
          this.listener({ kind: 'progress', task: 'download', unit: 'bytes', done, total: remote.size });
        });
        await rename(partial, blob);
      }
      await rm(path, { force: true });
      // Windows, exFAT and many shares have no links, and each fails in its own way. Any other fault fails the copy too.
      await symlink(relative(dirname(path), blob), path).catch(() => {});
      if (!existsSync(path)) await buildAtomically(path, (temporary) => copyFile(blob, temporary));
    } finally {
      await release();
    }
  }

  private async waitForLock(path: string): Promise<() => Promise<void>> {
    for (let waits = 0; ; waits++) {
      const attempt = await atPath(path, () => tryLock(path, DOWNLOAD_SILENCE_MS));
      if ('release' in attempt) return attempt.release;
      if (waits === 4) note(this.listener, `Waiting for ${attempt.holder} to finish the same download.`);
      await sleep(250);
    }
  }
}

/** As in Python, a revision holds a slash only if it is one of these, or has it as %2F. */
const ADDRESS = /^hf:\/\/datasets\/([^/@]+\/[^/@]+)(?:@(refs\/convert\/\w+|refs\/pr\/\d+|[^/]+))?\/(.+)$/;

/** Returns the local path of `hf://datasets/OWNER/NAME[@REVISION]/FILE`, downloaded if need be. */
export async function datasetFile(address: string, listener: ProgressListener): Promise<string> {
  const [, id = '', given = 'main', file = ''] = ADDRESS.exec(address) ?? [];
  const named = parseHubName(`${id}@${given.replace(/%2F/gi, '/').replace(/^~/, 'refs/convert/')}`);
  // The file's name becomes a path in the cache.
  if (!named || file.split('/').some((name) => /^\.{0,2}$|\\/.test(name)))
    throw new UserError(
      `${address} does not name one file of a dataset. Write it as hf://datasets/OWNER/NAME/FILE, with any @REVISION after NAME.`,
    );
  const snapshot = await HubSnapshot.open(`datasets/${id}`, listener, { revision: named.revision, knownFiles: [file] });
  const path = await snapshot.find(file);
  if (!path)
    throw new UserError(
      snapshot.isCacheOnly
        ? `The cache lacks ${address}. ${FILL_THE_CACHE}`
        : `The hub lacks ${address}. Check the name.`,
    );
  await snapshot.markComplete();
  return path;
}
