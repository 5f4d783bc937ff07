/**
 * The folder of a run, a model or any other result. It has one writer at a time, and it deletes or replaces only files
 * that its own record lists. Old results stay until the new ones are whole.
 */

import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import * as z from 'zod';
import { positionsByKey } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { inWords } from '../core/words.js';
import { PARTIAL, readJson, removeIfEmpty, toJson, writeAtomically } from '../io/files.js';
import type { Lock } from '../io/lock.js';
import { clearWork, Draft, stagedPath } from './draft.js';
import { withLockedFolder } from './folder-lock.js';
import { type InputGuard, type Inputs, inputGuard } from './inputs.js';
import { ownFile } from './records.js';

/** Each kind of folder, by the name of its record. */
const KINDS = {
  'run.json': 'a run folder',
  'training.json': 'the folder of a model',
  'detector.json': 'the folder of a detector',
  'sentences.json': 'the folder of a sentence study',
  'comparison.json': 'the folder of a comparison',
  'trajectory.json': 'the folder of a sweep of checkpoints',
};
export type RecordName = keyof typeof KINDS;

/** It exists only while new results take the place of old ones. After a kill, the next writer finishes that from it. */
const JOURNAL = 'bettiscope.journal';
const journalSchema = z.object({
  draft: z.string().regex(/^\w[\w-]*(\/\w[\w-]*)?$/),
  /** The old files are removed in this order. */
  replaced: z.array(ownFile),
  /** The draft's files are moved in this order, and the last is the record. */
  added: z.array(ownFile),
  /** Whether the pieces beside the draft go too. After a kill, the same command finds its work done and would leave them. */
  clears: z.boolean().optional(),
});
type Journal = z.infer<typeof journalSchema>;

export interface Destination {
  path: string;
  recordName: RecordName;
  /** The options of the command that writes there. The files that they name are never replaced. */
  inputs: Inputs;
}

export interface Succession {
  /** The recorded files that the new ones supersede. */
  replaced: readonly string[];
  /** Makes the new record from the size of each new file. */
  record(files: Record<string, number>): object;
  /** A checkpoint has a record other than the folder's own. */
  recordName?: string;
  /** A file without which readers take the folder for unfinished. It goes first, and comes back last. */
  key?: string;
  /** More work will follow in the draft's folder, so what waits there stays. */
  isInterim?: boolean;
}

function isRecord(path: string): boolean {
  return (
    statSync(path, { throwIfNoEntry: false })?.isFile() === true && /^\{\s*"format":/.test(readFileSync(path, 'utf8'))
  );
}

export class OutputFolder {
  private constructor(
    readonly path: string,
    private readonly recordName: RecordName,
    private readonly guardInputs: InputGuard,
    private readonly lock?: Lock,
  ) {}

  /** Opens a folder that will only be read, or looked at for work to come. */
  static async unlocked({ path, recordName, inputs }: Destination): Promise<OutputFolder> {
    return new OutputFolder(path, recordName, await inputGuard(inputs));
  }

  /** Locks the folder while `use` works on it. Holders with different `sharedAs` names may work side by side. */
  static async open<Result>(
    { path, recordName, inputs, sharedAs }: Destination & { sharedAs?: string },
    use: (folder: OutputFolder) => Promise<Result>,
  ): Promise<Result> {
    if (sharedAs) await OutputFolder.settle({ path, recordName, inputs });
    const guardInputs = await inputGuard(inputs);
    const enter = async (lock: Lock): Promise<Result> => {
      const folder = new OutputFolder(path, recordName, guardInputs, lock);
      await rm(join(path, JOURNAL + PARTIAL), { force: true });
      if (existsSync(join(path, JOURNAL)))
        await folder.carryOut(await readJson(join(path, JOURNAL), journalSchema, 'Move it out of the folder.'));
      const [, kind] = Object.entries(KINDS).find(([name]) => isRecord(join(path, name))) ?? [];
      if (kind && !folder.hasRecord) throw new UserError(`${path} is ${kind}. Choose another --out.`);
      return use(folder);
    };
    return withLockedFolder(path, enter, sharedAs);
  }

  /** Finishes a replacement that a kill cut short, so that the record tells the truth. */
  static async settle(destination: Destination): Promise<void> {
    if (existsSync(join(destination.path, JOURNAL))) await OutputFolder.open(destination, async () => {});
  }

  get recordPath(): string {
    return join(this.path, this.recordName);
  }

  get hasRecord(): boolean {
    return existsSync(this.recordPath);
  }

  /** Refuses to go on if the command reads the record, or any of `own`, the recorded files that may go. */
  requireNoInput(own: readonly string[]): void {
    this.guardInputs([...own, this.recordName].map((name) => join(this.path, name)));
  }

  /** Refuses to go on if writing these names would touch an input, or anything but `own`. */
  requireFree(names: Iterable<string>, own: readonly string[] = []): void {
    this.requireNoInput(own);
    const taken = [...new Set([...names].flatMap((name) => this.obstacleTo(name, own) ?? []))];
    if (taken.length === 0) return;
    const [is, it] = taken.length > 1 ? ['are', 'them'] : ['is', 'it'];
    throw new UserError(
      `${this.path} already holds ${inWords(taken)}, which ${is} not Bettiscope’s to replace, even with --force. Move ${it}, or choose another --out.`,
    );
  }

  /** The refusal of other settings. `held` follows the folder's name, and `own` are the files that --force would take. */
  refusal(held: string, own: readonly string[]): UserError {
    // --force would be no remedy.
    this.requireNoInput(own);
    const present = [...new Set(own)].filter((name) => existsSync(join(this.path, name)));
    const names = [...positionsByKey(present.map(dirname))].flatMap(([folder, places]) =>
      /^(figures|checkpoint-\d+)$/.test(folder)
        ? `its ${places.length} files in ${folder}/`
        : places.map((place) => present[place]),
    );
    const loss = names.length > 0 ? `replace or delete ${inWords(names)}` : 'start afresh';
    return new UserError(`${this.path} ${held}. Add --force to ${loss}, or use another folder.`);
  }

  /** Starts new results, in a folder of work in progress such as `pieces/extract`. */
  async draft(work: string): Promise<Draft> {
    this.requireFree([`${work}/${JOURNAL}`]);
    await mkdir(join(this.path, work), { recursive: true });
    return new Draft(join(this.path, work));
  }

  /** Puts a draft's files and the new record in place of the old ones, all or nothing, and deletes its pieces. */
  async commit(draft: Draft, succession: Succession): Promise<void> {
    const { replaced, record, recordName = this.recordName, key, isInterim } = succession;
    if (!(await this.lock?.isHeld()))
      throw new UserError(`Another process took over ${this.path} while this one stood still. Run the command again.`);
    const names = [...draft.names].sort();
    this.requireFree(names, replaced);
    const files = Object.fromEntries(names.map((name) => [name, statSync(stagedPath(draft.folder, name)).size]));
    await writeAtomically(stagedPath(draft.folder, recordName), toJson(record(files)));
    const keyFirst = (all: readonly string[]): string[] =>
      all.toSorted((a, b) => Number(b === key) - Number(a === key));
    const journal = {
      draft: relative(this.path, draft.folder).replaceAll(sep, '/'),
      replaced: keyFirst(replaced),
      added: [...keyFirst(names).reverse(), recordName],
      clears: !isInterim,
    };
    await writeAtomically(join(this.path, JOURNAL), JSON.stringify(journal));
    await this.carryOut(journal);
  }

  /** Deletes recorded files that nothing replaces, and that the record can do without. */
  async remove(own: readonly string[]): Promise<void> {
    for (const name of own) if (!this.obstacleTo(name, own)) await rm(join(this.path, name), { force: true });
    for (const folder of new Set(own.map(dirname))) if (folder !== '.') await removeIfEmpty(join(this.path, folder));
  }

  /** Deletes work in progress, such as that in `pieces/extract`. */
  async clear(work: string): Promise<void> {
    if (this.obstacleTo(`${work}/${JOURNAL}`, [])) return;
    await clearWork(join(this.path, work));
    for (let above = dirname(work); above !== '.'; above = dirname(above)) await removeIfEmpty(join(this.path, above));
  }

  /** What stands in the way of a file: anything of its name but an own file, or a file where its folder should be. */
  private obstacleTo(name: string, own: readonly string[]): string | undefined {
    const parts = name.split('/');
    for (let depth = 1; depth < parts.length; depth++) {
      const folder = parts.slice(0, depth).join('/');
      if (!lstatSync(join(this.path, folder), { throwIfNoEntry: false })) return undefined;
      if (!statSync(join(this.path, folder), { throwIfNoEntry: false })?.isDirectory()) return folder;
    }
    const found = lstatSync(join(this.path, name), { throwIfNoEntry: false });
    return found && (found.isDirectory() || !own.includes(name)) ? name : undefined;
  }

  /** Carries out a journal. That can be repeated after an interruption, since a file that has been moved is no longer in the draft. */
  private async carryOut({ draft, replaced, added, clears }: Journal): Promise<void> {
    const source = (name: string): string => stagedPath(join(this.path, draft), name);
    const waiting = added.filter((name) => existsSync(source(name)));
    this.requireFree(waiting, [...replaced, ...added.slice(-1)]);
    await this.remove(replaced.filter((name) => waiting.includes(name) || !added.includes(name)));
    for (const name of waiting) {
      await mkdir(dirname(join(this.path, name)), { recursive: true });
      await rename(source(name), join(this.path, name));
    }
    if (clears) await this.clear(draft);
    await rm(join(this.path, JOURNAL));
  }
}
