/**
 * A view is one kind of explanation in a run folder: by word, by sentence, or by the dimensions of one layer. A sweep
 * can have them all side by side. A folder of explanations alone has one.
 */
import { UserError } from '../../core/errors.js';
import { type Explanation, viewName } from '../../explain/explanation.js';
import type { Workspace } from '../draft.js';
import { areIntact, changedSetting } from '../records.js';
import { readView } from './explanations-file.js';
import { FILES, type RunFolder } from './folder.js';
import type { ViewRecord, ViewSettings } from './record.js';

export interface ViewOutcome {
  facts: ViewRecord['facts'];
  explanations: Explanation[];
}

export function pageOfView(name: string): string {
  return `explanations-${name}.html`;
}

export class View {
  readonly name: string;
  /** The names of its page and of its CSV file. */
  readonly page: string;
  readonly table: string;
  /** The name of the CSV file of its interactions, if it has any. */
  readonly pairs?: string;

  /** Refuses settings that differ from those of finished results, unless forced. */
  constructor(
    readonly run: RunFolder,
    readonly settings: ViewSettings,
    private readonly isOfSweep: boolean,
  ) {
    this.name = viewName(settings);
    if (!isOfSweep && run.record.stages.extract) {
      throw new UserError(
        `${run.path} holds a sweep. Explain its texts with "bettiscope explain ${run.path}", or choose another --out.`,
      );
    }
    for (const name of run.force ? [] : this.replaced()) {
      const change = changedSetting(run.record.views[name].settings, settings);
      if (!change) continue;
      const cause = isOfSweep ? change.replace(/other texts \(.*?\)/, 'another --sample') : change;
      const own = run.filesOf({ stages: [], views: [name] });
      // The other views stay in the file that they share.
      const lost = Object.keys(run.record.views).length > 1 ? own.filter((file) => file !== FILES.explanations) : own;
      throw run.folder.refusal(`holds explanations by ${name} that were made with ${cause}`, lost);
    }
    [this.page, this.table] = isOfSweep
      ? [pageOfView(this.name), `explanations-${this.name}.csv`]
      : [FILES.report, FILES.explanationsCsv];
    if (settings.interactions) this.pairs = this.table.replace('explanations', 'interactions');
    run.requireFree([this.page, this.table, this.pairs ?? [], FILES.explanations].flat());
  }

  /** The saved values, unless they are lost or must be redone. */
  async saved(ids: string[]): Promise<ViewOutcome | undefined> {
    const { run, name } = this;
    const record = run.record.views[name];
    const explanations =
      record &&
      !run.repeats &&
      !changedSetting(record.settings, this.settings) &&
      (await readView(run.file('explanations'), name, ids));
    return explanations ? { facts: record.facts, explanations } : undefined;
  }

  /** Whether the page, the figures and the table are still there. */
  hasFiles(): boolean {
    return areIntact(this.run.path, this.run.record.views[this.name].files);
  }

  produce(work: (workspace: Workspace) => Promise<ViewOutcome>): Promise<ViewOutcome> {
    const { run, name, settings } = this;
    const { extract, reduce } = run.record.stages;
    const lineage = [settings, settings.by === 'dimension' && [extract?.settings, reduce?.settings]];
    return run.replaceResults(`explain-${name}`, lineage, work, {
      stages: [],
      views: this.replaced(),
      explanations: ({ explanations }) => ({ [name]: explanations }),
      record({ facts }, finished) {
        run.record.views[name] = { settings, facts, ...finished };
      },
    });
  }

  private replaced(): string[] {
    return Object.keys(this.run.record.views).filter((name) => name === this.name || !this.isOfSweep);
  }
}
