/** Pages and figures are passed around, so they hold only what the user chose. All that they show of a run's input passes through here. */

import { columnNamed } from '../../analysis/columns.js';
import { type Analysis, claimable } from '../../analysis/results.js';
import { EXCERPT, type ReportSettings, reportSettingsSchema } from '../../analysis/settings.js';
import { settle } from '../../core/options.js';
import type { Columns } from '../../data/other-columns.js';
import { NO_COLUMN, plainName } from '../../data/table.js';
import type { LabelledText } from '../../data/texts.js';
import { type Explanation, isPartOfText, type PlayerKind } from '../../explain/explanation.js';
import { analysedColumns } from '../../store/run/analysed-states.js';
import { migratedAnalysis } from '../../store/run/analysis-file.js';
import type { RunFolder } from '../../store/run/folder.js';
import type { Withheld } from '../../store/run/record.js';

export function reportSettings(
  options: Partial<ReportSettings>,
  earlier: Partial<ReportSettings> = {},
): ReportSettings {
  const { scales, pageColumns, ...others } = settle(reportSettingsSchema, options, earlier);
  const { tsne, excerpt, seed } = others;
  return {
    ...{ scales: [...new Set(scales)].sort((a, b) => a - b), tsne, excerpt },
    ...{ pageColumns: String(pageColumns) !== NO_COLUMN && pageColumns, seed },
  };
}

function isAmong(names: readonly (string | undefined)[], column = ''): boolean {
  return names.some((name) => name !== undefined && plainName(name) === plainName(column));
}

function listed({ pageColumns }: ReportSettings): string[] {
  return Array.isArray(pageColumns) ? pageColumns : [];
}

/** Gives the columns that `--page-columns` names, and refuses one that is not there. It may also name the ids. */
export function pageColumnsIn(columns: Columns, roles: Record<string, string>, settings: ReportSettings): string[] {
  return listed(settings)
    .filter((name) => !isAmong([roles.id], name))
    .map((name) => columnNamed(columns, name, '--page-columns')[0]);
}

/** Spans, templates and items are pieces of the texts, so they are left out with them. */
export async function shownColumns(run: RunFolder, settings: ReportSettings, rows: number[]): Promise<Columns> {
  const [roles, columns] = [run.finished('extract').facts.columns, await analysedColumns(run, rows)];
  const {
    labelColumn = roles.label ?? 'label',
    cycleColumn,
    transferColumn,
    within,
    itemColumn,
  } = run.finished('analyze').settings;
  const used = settings.excerpt > 0 && settings.pageColumns ? [roles.span, within, itemColumn] : [];
  const analysed = [labelColumn, cycleColumn, transferColumn, ...used].flatMap((name) =>
    name !== NO_COLUMN && isAmong([...columns.keys()], name) ? columnNamed(columns, name as string, '')[0] : [],
  );
  const chosen = [...analysed, ...pageColumnsIn(columns, roles, settings)];
  return new Map([...columns].filter(([name]) => chosen.includes(name)));
}

/** The fault of an unusable column may quote one of its cells. */
export async function shareableAnalysis(run: RunFolder): Promise<Analysis> {
  const { unusableColumns, ...analysis } = await migratedAnalysis(run);
  return claimable(analysis);
}

/** An explanation shows its whole text, unless the run asks for less than is usual. */
export function withheldBy(run: RunFolder, settings = reportSettings({}, run.remembered('report'))): Withheld {
  const { excerpt } = settings;
  if (excerpt >= EXCERPT) return {};
  const { id } = run.finished('extract').facts.columns;
  return { excerpt, ...(excerpt === 0 && !isAmong(listed(settings), id) && { ids: true }) };
}

/** An id may be a name, an address or the text itself. The numbers that rows without ids were given tell nothing. */
export function shownIds(run: RunFolder, texts: readonly LabelledText[], { ids }: Withheld): string[] {
  const areRows = !run.finished('extract').facts.columns.id && texts.every(({ id }) => /^\d+$/.test(id));
  return texts.map(({ id }, row) => (ids && !areRows ? String(row + 1) : id));
}

/** Keeps the start of a text, and names each word or sentence past it by its position. */
export function cutExplanation(explanation: Explanation, by: PlayerKind, excerpt = Infinity): Explanation {
  const { text: whole, pairStart } = explanation;
  if (whole.length <= excerpt) return explanation;
  if (!isPartOfText(by)) return { ...explanation, text: whole.slice(0, excerpt).toWellFormed(), pairStart: undefined };
  const isKept = ({ end }: { end: number | null }): boolean => Number(end) <= excerpt;
  let text = whole.slice(0, explanation.players.findLast(isKept)?.end ?? 0);
  const players = explanation.players.map((player, position) => {
    if (isKept(player)) return player;
    const name = `[${by} ${position + 1}]`;
    text += text ? ` ${name}` : name;
    return { ...player, text: name, start: text.length - name.length, end: text.length };
  });
  const second = explanation.players.findIndex(({ start }) => Number(start) >= (pairStart ?? Infinity));
  return { ...explanation, text, players, pairStart: players[second]?.start ?? undefined };
}
