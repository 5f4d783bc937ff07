/** Probes the runs of a comparison on the same texts and folds. */

import { groupOfRows, type Shuffleable } from '../../analysis/design.js';
import { type LayerProbe, type ProbeTask, withProbes } from '../../analysis/probes.js';
import { type LayerRegression, withRegressions } from '../../analysis/regression.js';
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

/** Holds what differs between a probe of classes and one of numbers. */
interface Prober<Fit> {
  design: Shuffleable;
  fitLayer(task: Omit<ProbeTask, 'design'>, call: AnalysisCall): Promise<Fit>;
  enter(analysis: Analysis, fits: Fit[], lengths: number[] | undefined): Analysis;
  /** Gives each text's score. */
  scoresOf(fit: Fit): number[];
  largestGain: number;
}

async function probeWith<Fit>(
  { design, fitLayer, enter, scoresOf, largestGain }: Prober<Fit>,
  runs: RunFolder[],
  analyses: Analysis[],
  { rows, seed }: { rows: number[]; seed: number },
  running: Running,
): Promise<Probed> {
  const pieces = analyses.flatMap(({ layers }, run) => layers.map(({ layer }) => ({ run, layer })));
  const fits = await forEachPlace('probe', pieces, running, async ({ run, layer }, call) => {
    const settings = { permutations: runs[run].finished('analyze').settings.permutations, seed };
    return fitLayer({ states: await analysedStates(runs[run], layer, rows), settings }, call);
  });
  const probed = analyses.map(async (analysis, run) => {
    const { lengths } = await factsOf(runs[run], { rows }, { seed });
    const own = fits.filter((_, piece) => pieces[piece].run === run);
    return enter(analysis, own, lengths);
  });
  const scoresAt = (run: number, layer: string): number[] =>
    scoresOf(fits[pieces.findIndex((piece) => piece.run === run && piece.layer === layer)]);
  return {
    analyses: await Promise.all(probed),
    gainsAt: (places) =>
      accuracyGains(
        places.map(({ run, layer }) => [scoresAt(run - 1, layer), scoresAt(run, layer)]),
        groupOfRows(design),
        seededRandom(seed, 'gains'),
        largestGain,
      ),
  };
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
  const { design, regression } = await factsOf(
    runs[0],
    { rows, contradicted },
    { ...columnSettingsOf(runs[0]), ...kind, seed },
  );
  if (regression) {
    const ofNumbers: Prober<LayerRegression> = {
      design: regression,
      fitLayer: (task, call) => call('regressLayer', { ...task, design: regression }),
      enter: (analysis, fits, lengths) => withRegressions(analysis, fits, { design: regression, lengths, seed }),
      scoresOf: ({ errors }) => errors.map((error) => 1 - error),
      largestGain: Infinity,
    };
    return probeWith(ofNumbers, runs, analyses, { rows, seed }, running);
  }
  if (!design) return { analyses, gainsAt: () => [] };
  const stale = analyses.findIndex(({ unclassed, classes }) => !unclassed && classes.length !== design.classes.length);
  if (stale >= 0)
    throw new UserError(
      `${runs[stale].path} was analysed with ${analyses[stale].classes.length} of its ${design.classes.length} classes. Run "bettiscope analyze ${forShell(runs[stale].path)} --force" first.`,
    );
  const ofClasses: Prober<LayerProbe> = {
    design,
    fitLayer: (task, call) => call('probeLayer', { ...task, design }),
    enter: (analysis, fits, lengths) => withProbes(analysis, fits, { design, lengths, seed }),
    scoresOf: ({ hits }) => hits,
    largestGain: 1,
  };
  return probeWith(ofClasses, runs, analyses, { rows, seed }, running);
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
