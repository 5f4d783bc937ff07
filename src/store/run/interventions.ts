/** A run keeps one set of interventions for each column or ring, kind of direction and choice of tokens. */
import { join } from 'node:path';
import * as z from 'zod';
import { INTERVENTIONS, type Interventions, isRingUse, type RingUse, SHIFTS } from '../../intervene/results.js';
import { readJson, sha256OfJson, toJson, writeAtomically } from '../../io/files.js';
import type { Workspace } from '../draft.js';
import { areIntact, changedSetting } from '../records.js';
import { saveTable } from '../report-files.js';
import type { RunFolder } from './folder.js';
import type { InterventionSettings } from './record.js';

export interface InterventionOutcome {
  device: string;
  results: Interventions | RingUse;
  /** There is a row for each text, layer and intervention. */
  answers: object[];
}

/** A column may be called anything, and some disks ignore case. A name that had to be changed gets a hash. */
function nameOf(
  { labelColumn, cycleColumn, period, direction, tokens }: InterventionSettings,
  hasSpan: boolean,
): string {
  const asked = (cycleColumn ?? labelColumn) as string;
  const plain = asked.toLowerCase().replace(/\W+/g, '_').slice(0, 40);
  return [
    'intervene',
    plain === asked ? plain : `${plain}_${sha256OfJson(asked).slice(0, 6)}`,
    ...(cycleColumn === undefined ? [] : ['ring']),
    ...(period === undefined ? [] : [String(period).replace('.', '_')]),
    ...(direction === 'mean' ? [] : [direction]),
    ...(hasSpan && tokens === 'all' ? [tokens] : []),
  ].join('-');
}

function shiftRows({ layers }: RingUse): object[] {
  return layers.flatMap((own) =>
    SHIFTS.map((shift) => {
      const { effect, interval, changed } = own[shift];
      const test = { usesRing: own.usesRing, p: own.amongOrders?.p ?? null };
      return { layer: own.layer, ...test, shift, effect, effectLow: interval[0], effectHigh: interval[1], changed };
    }),
  );
}

function effectRows({ layers }: Interventions): object[] {
  const ends = (name: string, interval: readonly number[] | null): object => ({
    [`${name}Low`]: interval?.[0] ?? null,
    [`${name}High`]: interval?.[1] ?? null,
  });
  return layers.flatMap((own) =>
    INTERVENTIONS.map((intervention) => {
      const effect = own[intervention];
      return {
        ...{ layer: own.layer, used: own.used, needed: own.needed, intervention },
        ...{ changed: effect.changed, ...ends('changed', effect.changedInterval) },
        ...{ marginChange: effect.marginChange, ...ends('marginChange', effect.marginChangeInterval) },
        ...{ accuracy: effect.accuracy, accuracyChange: effect.accuracyChange },
        ...ends('accuracyChange', effect.accuracyChangeInterval),
      };
    }),
  );
}

function readSet(run: RunFolder, name: string): Promise<Interventions | RingUse> {
  const schema = z.custom<Interventions | RingUse>((saved) => Array.isArray((saved as Interventions | null)?.layers));
  return readJson(join(run.path, `${name}.json`), schema, 'Run intervene again with --force.');
}

/** Gives the sets whose results are still there, by name. */
export async function readInterventions(
  run: RunFolder,
): Promise<{ interventions: Record<string, Interventions>; ringUses: Record<string, RingUse> }> {
  const sets: Awaited<ReturnType<typeof readInterventions>> = { interventions: {}, ringUses: {} };
  for (const [name, { files }] of Object.entries(run.record.interventions)) {
    if (!areIntact(run.path, { [`${name}.json`]: files[`${name}.json`] })) continue;
    const results = await readSet(run, name);
    if (isRingUse(results)) sets.ringUses[name] = results;
    else sets.interventions[name] = results;
  }
  return sets;
}

export class SavedInterventions {
  private readonly name: string;
  /** The results as JSON and CSV, and the texts' answers. */
  readonly files: string[];

  /** Refuses settings that differ from those of finished results, unless forced. */
  constructor(
    private readonly run: RunFolder,
    private readonly settings: InterventionSettings,
  ) {
    this.name = nameOf(settings, run.finished('extract').settings.pooling === 'span');
    this.files = ['.json', '.csv', '-answers.csv'].map((ending) => this.name + ending);
    if (this.change && !run.force)
      throw run.folder.refusal(`holds interventions that were made with ${this.change}`, this.files);
    run.requireFree(this.files);
  }

  get isCurrent(): boolean {
    const record = this.run.record.interventions[this.name];
    return record !== undefined && !this.run.repeats && !this.change && areIntact(this.run.path, record.files);
  }

  get device(): string {
    return this.run.record.interventions[this.name].facts.device;
  }

  /** Whether the sweep's page was drawn from these results. */
  get isOnPage(): boolean {
    const { stages, interventions } = this.run.record;
    return stages.report?.facts.interventions?.includes(interventions[this.name].facts.hash) === true;
  }

  read(): Promise<Interventions | RingUse> {
    return readSet(this.run, this.name);
  }

  async produce(work: (workspace: Workspace) => Promise<InterventionOutcome>): Promise<void> {
    const { run, name, settings, files } = this;
    const save = async (workspace: Workspace): Promise<InterventionOutcome> => {
      const outcome = await work(workspace);
      await writeAtomically(workspace.output(files[0]), toJson(outcome.results));
      const { results } = outcome;
      await saveTable(workspace.output, files[1], isRingUse(results) ? shiftRows(results) : effectRows(results));
      await saveTable(workspace.output, files[2], outcome.answers);
      return outcome;
    };
    await run.replaceResults(name, [run.finished('extract').settings, settings], save, {
      stages: [],
      views: [],
      interventions: [name],
      record({ device, results }, finished) {
        run.record.interventions[name] = { settings, facts: { device, hash: sha256OfJson(results) }, ...finished };
      },
    });
  }

  private get change(): string | undefined {
    const recorded = this.run.record.interventions[this.name]?.settings;
    if (!recorded) return undefined;
    const { classes, ...options } = this.settings;
    return changedSetting(recorded, options) ?? (recorded.classes === classes ? undefined : 'other classes');
  }
}
