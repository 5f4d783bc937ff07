/** A run: an output folder whose record has an entry for each finished stage, view of explanations and set of interventions. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { VERSION } from '../../core/package.js';
import { note, type ProgressListener } from '../../core/progress.js';
import { type Explanation, viewName } from '../../explain/explanation.js';
import { sha256OfJson, toJson, writeSharedFile } from '../../io/files.js';
import { PartDone, shardName } from '../../jobs/shard.js';
import { type ReduceSettings, relevantSettings } from '../../reduce/settings.js';
import type { Output, Workspace } from '../draft.js';
import type { Inputs } from '../inputs.js';
import { OutputFolder } from '../output-folder.js';
import { areIntact, changedSetting } from '../records.js';
import { PIECES } from '../result-folder.js';
import { writeViews } from './explanations-file.js';
import { type PartialWork, Stopped } from './partial-work.js';
import {
  type Facts,
  type Finished,
  FORMAT,
  type Remembered,
  type RunRecord,
  readRecord,
  type Settings,
  STAGES,
  type Stage,
  type StageRecords,
} from './record.js';
import { forOtherLabels, rememberedIn } from './remembered.js';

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
  probes: 'probes.h5',
  angles: 'angles.csv',
  clusters: 'clusters.csv',
  draws: 'draws.json',
  maps: 'maps.json',
  explanations: 'explanations.json',
  explanationsCsv: 'explanations.csv',
  report: 'report.html',
} as const;

/** What each stage writes, but for figures. Their names are checked before the work starts. */
const STAGE_FILES: Record<Stage, string[]> = {
  extract: [FILES.states],
  reduce: [FILES.reduced, FILES.bases],
  homology: [FILES.diagrams, FILES.summaryJson, FILES.summaryCsv],
  analyze: [
    FILES.analysisJson,
    FILES.analysisCsv,
    FILES.classes,
    FILES.probes,
    FILES.angles,
    FILES.clusters,
    FILES.draws,
  ],
  report: [FILES.maps, FILES.report],
};

export interface OpenChoices {
  create: boolean;
  force: boolean;
  part?: PartialWork;
  inputs: Inputs;
}

/** The entries of a run's record that new results supersede. */
export interface Superseded {
  stages: readonly Stage[];
  views: readonly string[];
  interventions?: readonly string[];
}

interface Succession<Outcome> extends Superseded {
  /** The explanations of a new view, by its name. */
  explanations?(outcome: Outcome): Record<string, Explanation[]>;
  /** Enters the new results in the run's record. */
  record(outcome: Outcome, finished: Finished): void;
}

function notARun(path: string): UserError {
  if (existsSync(join(path, 'trajectory.json')))
    return new UserError(`${path} holds a run for each step of a training. Name one of its step-N folders.`);
  return new UserError(`${path} is not a run folder: it has no run.json. Check the path, or run extract first.`);
}

export class RunFolder {
  private asked: Remembered = {};

  private constructor(
    readonly folder: OutputFolder,
    readonly record: RunRecord,
    readonly force: boolean,
    private readonly part?: PartialWork,
  ) {}

  /** Opens a run that will only be read. */
  static async read(path: string): Promise<RunFolder> {
    const destination = { path, recordName: FILES.record, inputs: {} };
    const folder = await OutputFolder.unlocked(destination);
    if (!folder.hasRecord) throw notARun(path);
    await OutputFolder.settle(destination);
    return new RunFolder(folder, await readRecord(folder.recordPath), false);
  }

  /** Locks the folder while `use` works on it. */
  static async open<Result>(
    path: string,
    { create, force, part, inputs }: OpenChoices,
    use: (run: RunFolder) => Promise<Result>,
  ): Promise<Result> {
    if (!create && !existsSync(join(path, FILES.record))) throw notARun(path);
    const destination = { path, recordName: FILES.record, inputs };
    const enter = async (folder: OutputFolder): Promise<Result> => {
      const record: RunRecord = folder.hasRecord
        ? await readRecord(folder.recordPath)
        : { format: FORMAT, stages: {}, views: {}, interventions: {} };
      return use(new RunFolder(folder, record, force, part));
    };
    const sharedAs = part?.kind === 'shard' ? shardName(part.shard) : undefined;
    return part?.kind === 'survey'
      ? enter(await OutputFolder.unlocked(destination))
      : OutputFolder.open({ ...destination, sharedAs }, enter);
  }

  get path(): string {
    return this.folder.path;
  }

  /** Whether to redo finished work. Shards and Slurm jobs never do, since their command is repeated until all is done. */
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

  /** What a stage was last asked for, whether or not its results are still there. */
  remembered<Name extends keyof Remembered>(stage: Name): Remembered[Name] {
    return this.record.remembered?.[stage] ?? rememberedIn(this.record)[stage];
  }

  /** Says what a command asks of its stages. That is saved with the first thing that it writes, so a kill forgets nothing. */
  ask(asked: Remembered): void {
    this.asked = { ...this.asked, ...asked };
  }

  /** Refuses settings that differ from those of a finished stage unless forced, and a user's files in the way always. */
  guard(wanted: { [Name in Stage]?: Settings<Name> }): void {
    if (this.holdsOnlyExplanations)
      throw new UserError(`${this.path} holds explanations, not a sweep. Choose another --out.`);
    const stages = STAGES.filter((stage) => wanted[stage]);
    if (!this.force && stages.every((stage) => this.isCurrent(stage, wanted[stage] as Settings<Stage>))) return;
    this.folder.requireNoInput(this.filesOf(this.builtOn('extract')));
    for (const stage of this.force ? [] : stages) {
      const change = this.changeIn(stage, wanted[stage] as object);
      if (change) throw this.folder.refusal(`was made with ${change}`, this.filesOf(this.builtOn(stage)));
    }
    // A survey holds no lock, so it may see a job's new files before their record.
    if (this.part?.kind !== 'survey' || !this.folder.hasRecord)
      this.requireFree(stages.flatMap((stage) => STAGE_FILES[stage]));
  }

  /** Refuses to go on if any of these names is that of a file which the record does not list. */
  requireFree(names: readonly string[]): void {
    this.folder.requireFree(names, this.filesOf(this.builtOn('extract')));
  }

  /** All views share the file of explanations. */
  filesOf({ stages, views, interventions = [] }: Superseded): string[] {
    const entries = [
      ...stages.map((stage) => this.record.stages[stage]),
      ...views.map((name) => this.record.views[name]),
      ...interventions.map((name) => this.record.interventions[name]),
    ];
    const files = entries.flatMap((entry) => Object.keys(entry?.files ?? {}));
    return views.length > 0 ? [...files, FILES.explanations] : files;
  }

  /** Whether the stage has finished with these settings, and its files are still there. */
  isCurrent<Name extends Stage>(stage: Name, settings: Settings<Name>): boolean {
    const files = this.record.stages[stage]?.files;
    return files !== undefined && !this.changeIn(stage, settings) && areIntact(this.path, files);
  }

  /** Whether a stage that was asked for by name has work to do. Forced, it always has. */
  needs<Name extends Stage>(stage: Name, settings: Settings<Name>, listener: ProgressListener): boolean {
    this.guard({ [stage]: settings });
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
    this.guard({ [stage]: settings });
    const position = STAGES.indexOf(stage);
    const lineage = [...STAGES.slice(0, position).map((earlier) => this.finished(earlier).settings), settings];
    const isRepair = !this.force && this.record.stages[stage] !== undefined;
    const remembered = { ...rememberedIn(this.record), ...this.record.remembered, ...this.asked };
    const label = this.record.stages.extract?.facts.columns.label;
    await this.replaceResults(stage, lineage, work, {
      ...(isRepair ? { stages: [stage], views: [] } : this.builtOn(stage)),
      record: (facts, finished) => {
        Object.assign(this.record.stages, { [stage]: { settings, facts, ...finished } });
        const hasOtherLabels =
          !this.asked.analyze && label !== undefined && label !== this.record.stages.extract?.facts.columns.label;
        this.record.remembered = hasOtherLabels ? forOtherLabels(remembered) : remembered;
      },
    });
  }

  /** Does work in the workspace of that name, and puts what it writes in place of the superseded results. */
  async replaceResults<Outcome>(
    name: string,
    lineage: unknown,
    work: (workspace: Workspace) => Promise<Outcome>,
    succession: Succession<Outcome>,
  ): Promise<Outcome> {
    const started = performance.now();
    const { folder, part, record } = this;
    const pieces = join(this.path, PIECES, name);
    const stopped = new Stopped(this.path, name, pieces, sha256OfJson(lineage));
    if (part?.submitted?.stage === name && part.submitted.key !== stopped.key)
      throw new UserError(
        `The input or the model of ${this.path} has changed since this job was submitted. Submit it again.`,
      );
    if (part?.kind === 'survey' || (part?.kind === 'until' && part.stage === name)) throw stopped;
    const draft = await folder.draft(`${PIECES}/${name}`);
    if (!folder.hasRecord)
      await writeSharedFile(folder.recordPath, toJson({ ...record, remembered: this.asked }), pieces);
    if (part?.kind === 'shard') {
      // A shard computes only pieces. The process that merges them writes the results.
      const output = (): never => {
        throw new PartDone();
      };
      const store = { pieces, shard: part.shard, lineage, output };
      await work(store).catch((error) => error instanceof PartDone || Promise.reject(error));
      throw stopped;
    }
    const outcome = await work({ pieces, output: draft.output, lineage });
    const seconds = Math.round(performance.now() - started) / 1000;

    const ownNames = [...draft.names];
    const rewritten = await this.rewriteExplanations(
      draft.output,
      succession.views,
      succession.explanations?.(outcome),
    );
    const replaced = [...this.filesOf(succession), ...rewritten];
    await this.clearPiecesOf(succession.stages.slice(1));
    await folder.commit(draft, {
      replaced,
      record(sizes) {
        for (const stage of succession.stages) delete record.stages[stage];
        for (const view of succession.views) delete record.views[view];
        for (const set of succession.interventions ?? []) delete record.interventions[set];
        const files = Object.fromEntries(ownNames.sort().map((file) => [file, sizes[file]]));
        succession.record(outcome, { version: VERSION, seconds, files });
        return record;
      },
    });
    return outcome;
  }

  /** Gives the name of the file of explanations, if an old one is replaced. */
  private async rewriteExplanations(
    output: Output,
    dropped: readonly string[],
    added: Record<string, Explanation[]> | undefined,
  ): Promise<string[]> {
    if (dropped.length === 0 && !added) return [];
    const isOwn = Object.keys(this.record.views).length > 0;
    if (!isOwn) this.requireFree([FILES.explanations]);
    await writeViews(this.file('explanations'), output, { dropped, added });
    return isOwn ? [FILES.explanations] : [];
  }

  private get holdsOnlyExplanations(): boolean {
    return !this.record.stages.extract && Object.keys(this.record.views).length > 0;
  }

  /** A stage, the later ones, and the explanations and interventions that rest on it. */
  private builtOn(stage: Stage): Superseded {
    const { views, interventions } = this.record;
    return {
      stages: STAGES.slice(STAGES.indexOf(stage)),
      views: Object.keys(views).filter(
        (name) => stage === 'extract' || (stage === 'reduce' && views[name].settings.by === 'dimension'),
      ),
      interventions: stage === 'extract' ? Object.keys(interventions) : [],
    };
  }

  private changeIn(stage: Stage, settings: object): string | undefined {
    const recorded = this.record.stages[stage]?.settings;
    const compared = stage === 'reduce' ? relevantSettings(settings as ReduceSettings) : settings;
    // A run of 0.1.0 kept no columns, so it has none that could be out of date.
    const keepsColumns = this.record.stages.extract?.facts.otherColumns !== undefined;
    return recorded && changedSetting(recorded, keepsColumns ? compared : { ...compared, columnsHash: undefined });
  }

  /** Later stages' pieces must go, since their keys do not tell which device made the results that they build on. */
  private async clearPiecesOf(later: readonly Stage[]): Promise<void> {
    const layers = later.includes('homology') ? (this.record.stages.extract?.facts.layers ?? []) : [];
    const views = layers.map((layer) => `explain-${viewName({ by: 'dimension', layer })}`);
    for (const name of [...later, ...views]) await this.folder.clear(`${PIECES}/${name}`);
  }
}
