/** The environment variables of Python's `huggingface_hub`, with its defaults. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';

export interface HubSettings {
  endpoint: string;
  cache: string;
  token: string | undefined;
  withholdsToken: boolean;
  offline: boolean;
  /** How long the hub may stay silent, when asked about a file and while sending one. */
  lookupTimeoutMs: number;
  downloadTimeoutMs: number;
}

const HUB = 'https://huggingface.co';
const HUB_ORIGINS = [HUB, 'https://hf.co'];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A file of settings or a container hands on `~` and `$NAME` as they were typed. An unset name stays, as in Python. */
function expanded(path: string, env: NodeJS.ProcessEnv): string {
  const variable = process.platform === 'win32' ? /\$(\w+)|\$\{([^}]*)\}|%([^%]+)%/g : /\$(\w+)|\$\{([^}]*)\}/g;
  return path
    .replace(/^~(?=$|[\\/])/, () => homedir())
    .replace(variable, (whole, plain, braced, ofWindows) => env[plain ?? braced ?? ofWindows] ?? whole);
}

function isOn(value = ''): boolean {
  return /^(1|true|yes|on)$/i.test(value);
}

function timeoutMs(seconds: string | undefined): number {
  return Math.min(Math.ceil(1000 * (Number(seconds) > 0 ? Number(seconds) : 10)), LONGEST_TIMER_MS);
}

export function hubSettings(env: NodeJS.ProcessEnv = process.env): HubSettings {
  const home = expanded(env.HF_HOME || join(env.XDG_CACHE_HOME || '~/.cache', 'huggingface'), env);
  const tokenPath = expanded(env.HF_TOKEN_PATH || join(home, 'token'), env);
  const withholdsToken = isOn(env.HF_HUB_DISABLE_IMPLICIT_TOKEN);
  const given = env.HF_TOKEN || env.HUGGING_FACE_HUB_TOKEN;
  const token = withholdsToken ? '' : given || (existsSync(tokenPath) ? readFileSync(tokenPath, 'utf8') : '');
  const endpoint = (env.HF_ENDPOINT || HUB).replace(/\/+$/, '');
  if (!/^https?:\/\//.test(endpoint) || !URL.canParse(endpoint)) {
    throw new UserError('HF_ENDPOINT is not a web address. Set it to one that starts with https://, or unset it.');
  }
  return {
    endpoint,
    cache: expanded(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(home, 'hub'), env),
    token: token.trim() || undefined,
    withholdsToken,
    offline: isOn(env.HF_HUB_OFFLINE || env.TRANSFORMERS_OFFLINE),
    lookupTimeoutMs: timeoutMs(env.HF_HUB_ETAG_TIMEOUT),
    downloadTimeoutMs: timeoutMs(env.HF_HUB_DOWNLOAD_TIMEOUT),
  };
}

/** A mirror may have tokens of its own, so the hub that it redirects to gets only one that the hub issued. */
export function mayHaveToken({ origin }: URL, { endpoint, token }: HubSettings): boolean {
  return origin === new URL(endpoint).origin || (HUB_ORIGINS.includes(origin) && Boolean(token?.startsWith('hf_')));
}
