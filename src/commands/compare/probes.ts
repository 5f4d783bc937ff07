/** Probes the runs of a comparison on the same texts and folds. */

import { groupOfRows, type Shuffleable } from '../../analysis/design.js';
import { withProbes } from '../../analysis/probes.js';
import { withRegressions } from '../../analysis/regression.js';
import type { Analysis } from '../../analysis/results.js';
import type { ColumnSettings } from '../../analysis/settings.js';
import { type AnalysisCall, withAnalysisThreads } from '../../analysis/threads.js';
import { UserError } from '../../core/errors.js';
import type { Running } from '../../core/options.js';
import { seededRandom } from '../../core/random.js';
import { forShell } from '../../core/words.js';
import { resultsOf } from '../../jobs/pieces.js';
import { accuracyGains } from '../../stats/cross-validated.js';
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
  const { labelColumn, labelKind, within } = run.finished('analyze').settings;
  return { labelColumn, labelKind, within };
}

interface Probed {
  analyses: Analysis[];
  gainsAt(places: Place[]): Estimate[];
}

function placesOf(analyses: Analysis[]): Place[] {
  return analyses.flatMap(({ layers }, run) => layers.map(({ layer }) => ({ run, layer })));
}

/** `scores` has each text's score, for each of `pieces`. */
function gainsOf(pieces: Place[], scores: number[][], design: Shuffleable, seed: number): Probed['gainsAt'] {
  const scoresAt = (run: number, layer: string): number[] =>
    scores[pieces.findIndex((piece) => piece.run === run && piece.layer === layer)];
  return (places) =>
    accuracyGains(
      places.map(({ run, layer }) => [scoresAt(run - 1, layer), scoresAt(run, layer)]),
      groupOfRows(design),
      seededRandom(seed, 'gains'),
      'classes' in design ? 1 : Infinity,
    );
}

async function regressAll(
  runs: RunFolder[],
  analyses: Analysis[],
  { rows, seed, design }: { rows: number[]; seed: number; design: Shuffleable },
  running: Running,
): Promise<Probed> {
  const pieces = placesOf(analyses);
  const fits = await forEachPlace('probe', pieces, running, async ({ run, layer }, call) => {
    const settings = { permutations: runs[run].finished('analyze').settings.permutations, seed };
    return call('regressLayer', { states: await analysedStates(runs[run], layer, rows), design, settings });
  });
  const regressed = analyses.map(async (analysis, run) => {
    const { lengths } = await factsOf(runs[run], { rows }, { seed });
    return withRegressions(
      analysis,
      fits.filter((_, piece) => pieces[piece].run === run),
      { design, lengths, seed },
    );
  });
  const scores = fits.map(({ errors }) => errors.map((error) => 1 - error));
  return { analyses: await Promise.all(regressed), gainsAt: gainsOf(pieces, scores, design, seed) };
}

/** Each run is probed afresh, so that all have the same texts and folds and their answers pair up. */
export async function probeAll(
  runs: RunFolder[],
  analyses: Analysis[],
  { rows, seed }: { rows: number[]; seed: number },
  { threads, onProgress }: Running,
): Promise<Probed> {
  const contradicted = rows.filter((row) => analyses.some((analysis) => analysis.contradicted?.includes(row)));
  // 0.1.0 took every label for a class.
  const kind = analyses.some(({ label }) => !label) ? ({ labelKind: 'classes' } as const) : {};
  const { design, regression } = await factsOf(
    runs[0],
    { rows, contradicted },
    { ...columnSettingsOf(runs[0]), ...kind, seed },
  );
  if (regression) return regressAll(runs, analyses, { rows, seed, design: regression }, { threads, onProgress });
  if (!design) return { analyses, gainsAt: () => [] };
  const stale = analyses.findIndex(({ unclassed, classes }) => !unclassed && classes.length !== design.classes.length);
  if (stale >= 0)
    throw new UserError(
      `${runs[stale].path} was analysed with ${analyses[stale].classes.length} of its ${design.classes.length} classes. Run "bettiscope analyze ${forShell(runs[stale].path)} --force" first.`,
    );
  const pieces = placesOf(analyses);
  const probes = await forEachPlace('probe', pieces, { threads, onProgress }, async ({ run, layer }, call) => {
    const { permutations } = runs[run].finished('analyze').settings;
    const states = await analysedStates(runs[run], layer, rows);
    return call('probeLayer', { states, design, settings: { permutations, seed } });
  });
  const probed = analyses.map(async (analysis, run) => {
    const { lengths } = await factsOf(runs[run], { rows }, { seed });
    const own = probes.filter((_, piece) => pieces[piece].run === run);
    return withProbes(analysis, own, { design, lengths, seed });
  });
  return {
    analyses: await Promise.all(probed),
    gainsAt: gainsOf(
      pieces,
      probes.map(({ hits }) => hits),
      design,
      seed,
    ),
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
