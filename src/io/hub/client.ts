/**
 * The part of the Hugging Face hub's protocol that mirrors also serve: HEAD and ranged GET of `resolve` addresses.
 * `@huggingface/hub` 2.17 fails on such mirrors, resumes no download, keeps a wrong checksum, and writes no `refs/`.
 */
import { open, rm } from 'node:fs/promises';
import { EnvHttpProxyAgent, fetch, type Response } from 'undici';
import * as z from 'zod';
import { errorMessage } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { sha256OfFiles, statOf } from '../files.js';
import { askedWait, HubRefusal, HubUnavailable, withRetries } from './faults.js';
import { type HubSettings, mayHaveToken } from './settings.js';

export interface RemoteFile {
  url: string;
  commit: string;
  /** Names the contents. For a large file it is their SHA-256. */
  etag: string;
  size: number;
}

type Method = 'HEAD' | 'GET';

interface Answer {
  response: Response;
  /** The headers that describe the file, from the last response and the redirects before it. */
  described: Map<string, string>;
}

const DESCRIPTION = ['x-repo-commit', 'x-linked-etag', 'x-linked-size'];
const MAX_REDIRECTS = 20;
/** The hub's own bot offers each old model's weights as safetensors, in a pull request. */
const CONVERTER = 'SFconvertbot';
const discussionsSchema = z.object({
  discussions: z.array(
    z.object({
      num: z.int(),
      isPullRequest: z.boolean(),
      status: z.string(),
      author: z.object({ name: z.string() }).nullish(),
    }),
  ),
});

function networkFault(error: unknown): HubUnavailable {
  return new HubUnavailable(errorMessage(error instanceof Error ? (error.cause ?? error) : error) || 'no answer');
}

export class HubClient {
  private readonly dispatcher: EnvHttpProxyAgent;

  private token: string | undefined;

  constructor(
    private readonly settings: HubSettings,
    private readonly listener: ProgressListener,
  ) {
    this.token = settings.token;
    const { downloadTimeoutMs } = settings;
    // The time-outs already end a dead connection, and some systems refuse the option that probes for one.
    this.dispatcher = new EnvHttpProxyAgent({
      headersTimeout: downloadTimeoutMs,
      bodyTimeout: downloadTimeoutMs,
      connect: { keepAlive: false },
    });
  }

  /** Asks about a file. A caller that has a cached copy to fall back on need not wait for retries. */
  lookUp(repo: string, revision: string, file: string, retry = true): Promise<RemoteFile> {
    const address = (at: string): string =>
      `${this.settings.endpoint}/${repo}/resolve/${at}/${file.split('/').map(encodeURIComponent).join('/')}`;
    const attempt = async (): Promise<RemoteFile> => {
      const { described: headers } = await this.request(address(revision), 'HEAD');
      const commit = headers.get('x-repo-commit') ?? '';
      const etag = (headers.get('x-linked-etag') ?? headers.get('etag') ?? '').replace(/^W\/|"/g, '');
      const size = Number(headers.get('x-linked-size') ?? headers.get('content-length') ?? Number.NaN);
      // Both become file names in the cache.
      if (!/^\w+$/.test(commit) || !/^[\w-]+$/.test(etag) || !Number.isSafeInteger(size)) {
        throw new HubUnavailable('the answer was not that of a model hub');
      }
      return { url: address(commit), commit, etag, size };
    };
    return retry ? withRetries(attempt, this.listener) : attempt();
  }

  /** Completes the file at `path`, keeping the bytes that it already has. */
  async download(remote: RemoteFile, path: string, onBytes: (done: number) => void): Promise<void> {
    let furthest = 0;
    let furthestAtLastFailure = 0;
    const hasAdvanced = (): boolean => {
      const advanced = furthest > furthestAtLastFailure;
      furthestAtLastFailure = furthest;
      return advanced;
    };
    await withRetries(
      async () => {
        await this.appendRest(remote, path, (done) => {
          furthest = Math.max(furthest, done);
          onBytes(done);
        });
        if (/^[0-9a-f]{64}$/.test(remote.etag) && (await sha256OfFiles([path])) !== remote.etag) {
          await rm(path);
          throw new HubUnavailable('the file arrived with a wrong checksum');
        }
      },
      this.listener,
      hasAdvanced,
    );
  }

  /** Names the revision in which the hub has converted the weights of this very commit, if it tells of one. A mirror may not. */
  async convertedRevision(repo: string, commit: string): Promise<string | undefined> {
    const ask = async <Answer>(route: string, schema: z.ZodType<Answer>): Promise<Answer | undefined> => {
      const answer = this.request(`${this.settings.endpoint}/api/models/${repo}/${route}`, 'GET');
      return schema.safeParse(await answer.then(({ response }) => response.json()).catch(() => undefined)).data;
    };
    const offered = await ask(`discussions?type=pull_request&author=${CONVERTER}`, discussionsSchema);
    for (const { num, isPullRequest, status, author } of offered?.discussions ?? []) {
      if (!isPullRequest || status !== 'open' || author?.name !== CONVERTER) continue;
      const revision = `refs/pr/${num}`;
      const history = await ask(`commits/${encodeURIComponent(revision)}`, z.array(z.object({ id: z.string() })));
      if (history?.[1]?.id === commit) return revision;
    }
    return undefined;
  }

  private async appendRest(remote: RemoteFile, path: string, onBytes: (done: number) => void): Promise<void> {
    let done = (await statOf(path))?.size ?? -1;
    if (done === remote.size) return;
    const range = done > 0 && done < remote.size ? { range: `bytes=${done}-` } : undefined;
    const { response } = await this.request(remote.url, 'GET', range);
    const resumes = range !== undefined && response.status === 206;
    if (!resumes) done = 0;
    // Windows cannot truncate a file that is open for appending, so a fresh start opens it for writing.
    const file = await open(path, resumes ? 'a' : 'w');
    try {
      onBytes(done);
      const reader = response.body?.getReader();
      while (reader) {
        const { value } = await reader.read().catch((error) => Promise.reject(networkFault(error)));
        if (!value) break;
        await file.appendFile(value);
        done += value.length;
        onBytes(done);
      }
      if (done !== remote.size) throw new HubUnavailable(`${done} of ${remote.size} bytes arrived`);
    } finally {
      await file.close();
    }
  }

  /** The hub refuses an expired token even for what it gives to anyone, so that is asked for again without. */
  private async request(url: string, method: Method, extra = {}): Promise<Answer> {
    try {
      return await this.send(url, method, extra, this.token);
    } catch (error) {
      if (!this.token || !(error instanceof HubRefusal) || error.status !== 401) throw error;
    }
    const dropToken = (): void => {
      this.token = undefined;
      note(
        this.listener,
        'The hub refused your token, so none is sent. Renew it with "hf auth login", or in HF_TOKEN.',
      );
    };
    const answer = await this.send(url, method, extra).catch((error) => {
      if (error instanceof HubRefusal && error.status === 404) dropToken();
      throw error instanceof HubRefusal ? new HubRefusal(error.status, error.reason, true) : error;
    });
    dropToken();
    return answer;
  }

  /** A question about a file ends at a redirect that describes it, since its target only serves the bytes. */
  private async send(start: string, method: Method, extra: object, given?: string): Promise<Answer> {
    let [url, token] = [new URL(start), given];
    const described = new Map<string, string>();
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (!mayHaveToken(url, this.settings)) token = undefined;
      const response = await this.sendOnce(url, method, {
        ...(token && { authorization: `Bearer ${token}` }),
        ...extra,
      });
      const location = response.ok ? null : response.headers.get('location');
      // A redirect's own length and tag are those of its body, and not of the file.
      for (const name of response.ok ? [...DESCRIPTION, 'etag', 'content-length'] : DESCRIPTION) {
        const value = response.headers.get(name);
        if (value !== null && !described.has(name)) described.set(name, value);
      }
      if (!location || (method === 'HEAD' && DESCRIPTION.every((name) => described.has(name))))
        return { response, described };
      await response.body?.cancel();
      if (!URL.canParse(location, url.href)) throw new HubUnavailable('a redirect led nowhere');
      url = new URL(location, url);
    }
    throw new HubUnavailable('too many redirects');
  }

  private async sendOnce(url: URL, method: Method, extra: object): Promise<Response> {
    const headers = { 'accept-encoding': 'identity', ...extra };
    const signal = method === 'HEAD' ? AbortSignal.timeout(this.settings.lookupTimeoutMs) : undefined;
    const { dispatcher } = this;
    const response = await fetch(url, { method, headers, signal, redirect: 'manual', dispatcher }).catch((error) => {
      // An invalid header's error would quote the token.
      throw error.cause || error.name === 'TimeoutError' ? networkFault(error) : new HubRefusal(401);
    });
    const { status } = response;
    if (status < 400) return response;
    await response.body?.cancel();
    throw status === 408 || status === 429 || status >= 500
      ? new HubUnavailable(`HTTP ${status}`, askedWait(status, response.headers))
      : new HubRefusal(status, response.headers.get('x-error-code'));
  }
}
