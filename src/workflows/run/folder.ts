/** A run folder: one writer at a time, and a stage's old results stay until its new ones are whole. */
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { VERSION } from '../../core/version.js';
import {
  moveFiles,
  removeIfEmpty,
  sha256OfJson,
  sizesOfFiles,
  toJson,
  writeAtomically,
  writeSharedFile,
} from '../../io/files.js';
import { withLockedFolder } from '../../io/lock.js';
import type { PieceStore } from '../../jobs/pieces.js';
import { shardName } from '../../jobs/shard.js';
import { areIntact, changedSetting } from '../records.js';
import { writeView } from './explanations-file.js';
import { type Part, Stopped, workOnShare } from './part.js';
import {
  type Facts,
  type Finished,
  FORMAT,
  type RunRecord,
  readRecord,
  type Settings,
  STAGES,
  type Stage,
  type StageRecords,
} from './record.js';

export const FILES = {
  record: 'run.json',
  states: 'states.h5',
  reduced: 'reduced.h5',
  bases: 'bases.h5',
  diagrams: 'diagrams.h5',
  summaryJson: 'summary.json',
  summaryCsv: 'summary.csv',
  analysisJson: 'analysis.json',
  analysisCsv: 'analysis.csv',
  classes: 'classes.h5',
  maps: 'maps.json',
  explanations: 'explanations.json',
  explanationsCsv: 'explanations.csv',
  report: 'report.html',
  figures: 'figures',
  pieces: 'pieces',
} as const;

/** Where a stage works. Its pieces are kept across interruptions. Both folders are deleted once it has finished. */
export interface Workspace extends PieceStore {
  /** What the stage writes here is moved into the run folder. */
  output: string;
  /** Identifies the settings of this stage and of all before it. */
  lineage: unknown;
}

export interface OpenChoices {
  create: boolean;
  force: boolean;
  part?: Part;
}

/** How new results take the place of old ones, once they are whole. */
interface Succession<Outcome> {
  forget(): Promise<void>;
  /** Enters the new results in the run's record. */
  record(outcome: Outcome, finished: Finished): unknown;
}

function notARun(path: string): UserError {
  return new UserError(`${path} is not a run folder: it has no run.json. Check the path, or run extract first.`);
}

export class RunFolder {
  private constructor(
    readonly path: string,
    readonly record: RunRecord,
    readonly force: boolean,
    private readonly part?: Part,
  ) {}

  /** For reading alone. */
  static async read(path: string): Promise<RunFolder> {
    const recordPath = join(path, FILES.record);
    if (!existsSync(recordPath)) throw notARun(path);
    return new RunFolder(path, await readRecord(recordPath), false);
  }

  /** Locks the folder while `use` works on it. */
  static async open<Result>(
    path: string,
    { create, force, part }: OpenChoices,
    use: (run: RunFolder) => Promise<Result>,
  ): Promise<Result> {
    const recordPath = join(path, FILES.record);
    if (!existsSync(recordPath)) {
      if (!create) throw notARun(path);
      const taken = Object.values(FILES).find((name) => existsSync(join(path, name)));
      if (taken && !force)
        throw new UserError(`${path} is not a run folder, yet holds ${taken}. Choose another --out, or add --force.`);
    }
    const enter = async (): Promise<Result> => {
      const record: RunRecord = existsSync(recordPath)
        ? await readRecord(recordPath)
        : { format: FORMAT, stages: {}, views: {} };
      return use(new RunFolder(path, record, force, part));
    };
    return part?.kind === 'survey'
      ? enter()
      : withLockedFolder(path, enter, part?.kind === 'shard' ? shardName(part.shard) : undefined);
  }

  /** Whether to redo what is done with the same settings. Spread work is run again and again until it is done, so never. */
  get repeats(): boolean {
    return this.force && !this.part;
  }

  file(name: keyof typeof FILES): string {
    return join(this.path, FILES[name]);
  }

  /** The record of a stage that a later one builds on. */
  finished<Name extends Stage>(stage: Name): StageRecords[Name] {
    const missing = STAGES.slice(0, STAGES.indexOf(stage) + 1).find((earlier) => !this.record.stages[earlier]);
    if (!missing) return this.record.stages[stage] as StageRecords[Name];
    if (this.holdsOnlyExplanations)
      throw new UserError(`${this.path} holds explanations, not a sweep. Give the folder of a sweep.`);
    const remedy =
      missing === 'extract'
        ? 'Run its extract or sweep command again'
        : `Run "bettiscope ${missing} ${this.path}" first`;
    throw new UserError(`${this.path} has not finished ${missing}. ${remedy}.`);
  }

  /** Refuses settings that differ from those of a finished stage, unless forced. */
  guard<Name extends Stage>(stage: Name, settings: Settings<Name>): void {
    if (this.holdsOnlyExplanations)
      throw new UserError(`${this.path} holds explanations, not a sweep. Choose another --out.`);
    const change = this.changeIn(stage, settings);
    if (change && !this.force)
      throw new UserError(`${this.path} was made with ${change}. Add --force to overwrite it, or use another folder.`);
  }

  /** Whether the stage has finished with these settings, and its files are still there. */
  isCurrent<Name extends Stage>(stage: Name, settings: Settings<Name>): boolean {
    const files = this.record.stages[stage]?.files;
    return files !== undefined && !this.changeIn(stage, settings) && areIntact(this.path, files);
  }

  /** Whether a stage that was asked for by name has work to do. Forced, it always has. */
  needs<Name extends Stage>(stage: Name, settings: Settings<Name>, listener: ProgressListener): boolean {
    this.guard(stage, settings);
    if (this.repeats || !this.isCurrent(stage, settings)) return true;
    note(listener, `${stage} is already done in ${this.path}.`);
    return false;
  }

  /** Runs a stage, and puts its results in place of the old ones. New results remove those of later stages. */
  async perform<Name extends Stage>(
    stage: Name,
    settings: Settings<Name>,
    work: (workspace: Workspace) => Promise<Facts<Name>>,
  ): Promise<void> {
    this.guard(stage, settings);
    const position = STAGES.indexOf(stage);
    const lineage = [...STAGES.slice(0, position).map((earlier) => this.finished(earlier).settings), settings];
    const isRepair = !this.force && this.record.stages[stage] !== undefined;
    await this.replaceResults(stage, lineage, work, {
      forget: async () => {
        if (!isRepair) {
          await this.forgetViews(this.viewsBuiltOn(stage));
          await this.forgetPiecesAfter(stage);
        }
        await this.forgetStages(isRepair ? [stage] : STAGES.slice(position));
      },
      record: (facts, finished) => Object.assign(this.record.stages, { [stage]: { settings, facts, ...finished } }),
    });
  }

  /** Does work in the workspace of that name, and moves what it writes into the run. */
  async replaceResults<Outcome>(
    name: string,
    lineage: unknown,
    work: (workspace: Workspace) => Promise<Outcome>,
    succession: Succession<Outcome>,
  ): Promise<Outcome> {
    const started = performance.now();
    const pieces = join(this.file('pieces'), name);
    const output = join(pieces, 'output');
    const { part } = this;
    const stopped = new Stopped(this.path, name, pieces, sha256OfJson(lineage));
    if (part?.submitted?.stage === name && part.submitted.key !== stopped.key)
      throw new UserError(
        `The input or the model of ${this.path} has changed since this job was submitted. Submit it again.`,
      );
    if (part?.kind === 'survey' || (part?.kind === 'until' && part.stage === name)) throw stopped;
    if (!existsSync(this.file('record'))) await this.save();
    if (part?.kind === 'shard') {
      const { shard } = part;
      await workOnShare(shard, pieces, (unused) => work({ pieces, shard, lineage, output: unused }));
      throw stopped;
    }
    await rm(output, { recursive: true, force: true });
    await mkdir(output, { recursive: true });
    const outcome = await work({ pieces, output, lineage });
    const seconds = Math.round(performance.now() - started) / 1000;

    await succession.forget();
    await removeIfEmpty(this.file('figures'));
    await this.save();
    const files = await sizesOfFiles(output);
    await moveFiles(output, this.path, Object.keys(files));
    await succession.record(outcome, { version: VERSION, seconds, files });
    await this.save();
    await rm(pieces, { recursive: true, force: true });
    await removeIfEmpty(this.file('pieces'));
    return outcome;
  }

  async forgetViews(names: readonly string[]): Promise<void> {
    for (const name of names) {
      await writeView(this.file('explanations'), name, []);
      await this.removeFilesOf(this.record.views[name]);
      delete this.record.views[name];
    }
  }

  private get holdsOnlyExplanations(): boolean {
    return !this.record.stages.extract && Object.keys(this.record.views).length > 0;
  }

  private viewsBuiltOn(stage: Stage): string[] {
    const { views } = this.record;
    return Object.keys(views).filter(
      (name) => stage === 'extract' || (stage === 'reduce' && views[name].settings.by === 'dimension'),
    );
  }

  private changeIn(stage: Stage, settings: object): string | undefined {
    const recorded = this.record.stages[stage]?.settings;
    return recorded && changedSetting(recorded, settings);
  }

  /** Their keys do not tell which results of this stage they came from: another device's may differ. */
  private async forgetPiecesAfter(stage: Stage): Promise<void> {
    const later: readonly string[] = STAGES.slice(STAGES.indexOf(stage) + 1);
    for (const name of await readdir(this.file('pieces'))) {
      const isBuiltOn = later.includes(name) || (later.includes('homology') && name.startsWith('explain-dimension'));
      if (isBuiltOn) await rm(join(this.file('pieces'), name), { recursive: true, force: true });
    }
  }

  private async forgetStages(stages: readonly Stage[]): Promise<void> {
    for (const stage of stages.toReversed()) {
      await this.removeFilesOf(this.record.stages[stage]);
      delete this.record.stages[stage];
    }
  }

  private async removeFilesOf(finished: Finished | undefined): Promise<void> {
    for (const name of Object.keys(finished?.files ?? {})) await rm(join(this.path, name), { force: true });
  }

  private save(): Promise<void> {
    const write = this.part?.kind === 'shard' ? writeSharedFile : writeAtomically;
    return write(this.file('record'), toJson(this.record));
  }
}
