import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, type Stats, statSync } from 'node:fs';
import { mkdir, open, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ZodType } from 'zod';
import { errorCode, errorMessage, UserError } from '../core/errors.js';

export const HELD_OPEN = 'is open in another program, such as Excel. Close it there, and run the command again';

const PATH_FAULTS: Record<string, string> = {
  ENOENT: 'does not exist. Check the path',
  ENOTDIR: 'goes through a file as if it were a folder. Check the path',
  EISDIR: 'is a folder. Give the path of a file',
  EEXIST: 'is a file. Give the path of a folder',
  ENAMETOOLONG: 'is too long for a path. Check it',
  EACCES: 'is closed to this user. Check its permissions',
  EBUSY: HELD_OPEN,
  EROFS: 'is on a read-only disk. Choose another place',
};

/** Runs file work on a path that the user gave, and puts the usual faults into words. */
export async function atPath<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const fault = PATH_FAULTS[errorCode(error) ?? ''];
    throw fault ? new UserError(`${path} ${fault}.`) : error;
  }
}

export function statOf(path: string): Promise<Stats | undefined> {
  return atPath(path, async () => statSync(path, { throwIfNoEntry: false }));
}

export async function readJson<Value>(path: string, schema: ZodType<Value>, remedy: string): Promise<Value> {
  const text = new TextDecoder().decode(await atPath(path, () => readFile(path)));
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${path} is not valid JSON (${errorMessage(error)}). ${remedy}`);
  }
  return checkedJson(path, value, schema, remedy);
}

export function checkedJson<Value>(source: string, value: unknown, schema: ZodType<Value>, remedy: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UserError(`${source} has a bad "${issue.path.join('.')}" (${issue.message}). ${remedy}`);
}

/** Ends the name of a file that is being written. No one else's file has it. */
export const PARTIAL = '.bettiscope-partial';

/** Writes a file whole or not at all. write-file-atomic would take a short write on a full disk for a whole one. */
export function writeAtomically(path: string, contents: string | Buffer): Promise<void> {
  return buildAtomically(path, (temporary) => writeFile(temporary, contents));
}

/** Writes atomically a file that other processes may be writing too. A kill can leave a temporary file in `scratch`. */
export function writeSharedFile(path: string, contents: string | Buffer, scratch = dirname(path)): Promise<void> {
  return buildAtomically(path, (temporary) => writeFile(temporary, contents), join(scratch, randomUUID() + PARTIAL));
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** `build` fills a temporary file, which takes its name only once it is whole. */
export async function buildAtomically(
  path: string,
  build: (temporary: string) => Promise<void>,
  temporary = path + PARTIAL,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  try {
    await build(temporary);
    const handle = await open(temporary, 'r+');
    await handle.sync().finally(() => handle.close());
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}

export async function sha256OfFiles(paths: readonly string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const path of paths) {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  }
  return hash.digest('hex');
}

export function sha256OfJson(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

export async function removeIfEmpty(folder: string): Promise<void> {
  // The system refuses a folder that holds anything, and whatever is no folder.
  await rmdir(folder).catch(() => {});
}
