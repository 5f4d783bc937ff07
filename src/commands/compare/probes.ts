/** Probes the runs of a comparison on the same texts and folds. */

import { probeGains, withProbes } from '../../analysis/probes.js';
import type { Analysis } from '../../analysis/results.js';
import type { ColumnSettings } from '../../analysis/settings.js';
import { type AnalysisCall, withAnalysisThreads } from '../../analysis/threads.js';
import { UserError } from '../../core/errors.js';
import type { Running } from '../../core/options.js';
import { forShell } from '../../core/words.js';
import { resultsOf } from '../../jobs/pieces.js';
import type { Estimate } from '../../stats/intervals.js';
import { analysedStates } from '../../store/run/analysed-states.js';
import type { RunFolder } from '../../store/run/folder.js';
import { factsOf } from '../analyze/texts.js';

/** One layer of one of the runs. */
export interface Place {
  run: number;
  layer: string;
}

/** Runs are probed on the same labels and folds, so they must agree in these. */
export function columnSettingsOf(run: RunFolder): ColumnSettings {
  const { labelColumn, labelKind, within, itemColumn } = run.finished('analyze').settings;
  return { labelColumn, labelKind, within, itemColumn };
}

interface Probed {
  analyses: Analysis[];
  gainsAt(places: Place[]): Estimate[];
}

/** Each run is probed afresh, so that all have the same texts and folds and their answers pair up. */
export async function probeAll(
  runs: RunFolder[],
  analyses: Analysis[],
  { rows, seed }: { rows: number[]; seed: number },
  running: Running,
): Promise<Probed> {
  const contradicted = rows.filter((row) => analyses.some((analysis) => analysis.contradicted?.includes(row)));
  // 0.1.0 took every label for a class.
  const kind = analyses.some(({ label }) => !label) ? ({ labelKind: 'classes' } as const) : {};
  const settings = { ...columnSettingsOf(runs[0]), ...kind, seed };
  const facts = await factsOf(runs[0], { rows, contradicted }, settings);
  const design = facts.design ?? facts.regression;
  if (!design) return { analyses, gainsAt: () => [] };
  const classCount = facts.design?.classes.length ?? 0;
  const stale = analyses.findIndex(({ unclassed, classes }) => !unclassed && classes.length !== classCount);
  if (stale >= 0)
    throw new UserError(
      `${runs[stale].path} was analysed with ${analyses[stale].classes.length} of its ${classCount} classes. Run "bettiscope analyze ${forShell(runs[stale].path)} --force" first.`,
    );
  const pieces = analyses.flatMap(({ layers }, run) => layers.map(({ layer }) => ({ run, layer })));
  const fits = await forEachPlace('probe', pieces, running, async ({ run, layer }, call) => {
    const permutations = design.units.tooFew ? 0 : runs[run].finished('analyze').settings.permutations;
    const states = await analysedStates(runs[run], layer, rows);
    return call('probeLayer', { states, design, settings: { permutations, seed } });
  });
  const probed = analyses.map(async (analysis, run) => {
    const { surface } = await factsOf(runs[run], { rows }, { within: settings.within, seed });
    const own = fits.filter((_, piece) => pieces[piece].run === run);
    return withProbes(analysis, own, { ...surface, design, seed });
  });
  const hitsAt = (run: number, layer: string): number[] =>
    fits[pieces.findIndex((piece) => piece.run === run && piece.layer === layer)].hits;
  const pairAt = ({ run, layer }: Place): [number[], number[]] => [hitsAt(run - 1, layer), hitsAt(run, layer)];
  return {
    analyses: await Promise.all(probed),
    gainsAt: (places) => (design.units.tooFew ? [] : probeGains(design, places.map(pairAt), seed)),
  };
}

export function forEachPlace<Result>(
  name: string,
  pieces: Place[],
  { threads, onProgress }: Running,
  compute: (place: Place, call: AnalysisCall) => Promise<Result>,
): Promise<Result[]> {
  return withAnalysisThreads(threads, pieces.length, (call, concurrency) =>
    resultsOf<Place, Result>(
      {
        name,
        settings: null,
        pieces,
        unit: 'layers',
        sizeOf: () => 1,
        concurrency,
        compute: (place) => compute(place, call),
      },
      undefined,
      onProgress,
    ),
  );
}
