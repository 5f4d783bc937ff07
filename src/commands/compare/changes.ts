/** Measures each run's changes from the run before, on the texts that all of them analysed. */

import { layersOf, probeLayers, withProbe } from '../../analysis/analyze.js';
import { factsOf } from '../../analysis/dataset.js';
import type { Shuffleable } from '../../analysis/design.js';
import { planOf } from '../../analysis/draws/families.js';
import { Rounds } from '../../analysis/draws/rounds.js';
import { probeGains } from '../../analysis/probes.js';
import type { Analysis, ComparedRun } from '../../analysis/results.js';
import type { ColumnSettings } from '../../analysis/settings.js';
import { type Workers, withAnalysisThreads } from '../../analysis/threads.js';
import { UserError } from '../../core/errors.js';
import type { Running } from '../../core/options.js';
import { forShell } from '../../core/words.js';
import { withClaims } from '../../report/kit/findings/sentences.js';
import { analysedStates, cloudRecipeOf, datasetOf } from '../../store/run/analysed-states.js';
import type { RunFolder } from '../../store/run/folder.js';

/** Runs are probed on the same labels and folds, so they must agree in these. */
export function columnSettingsOf(run: RunFolder): ColumnSettings {
  const { labelColumn, labelKind, within, itemColumn } = run.finished('analyze').settings;
  return { labelColumn, labelKind, within, itemColumn };
}

type Shared = Pick<Analysis, 'rows' | 'contradicted'> & { seed: number; labelKind: Analysis['label']['kind'] };

/** Each run is probed afresh, so that all have the same texts and folds and their answers pair up. */
async function probedAgain(
  run: RunFolder,
  saved: Analysis,
  { seed, labelKind, ...texts }: Shared,
  workers: Workers,
): Promise<{ analysis: Analysis; design?: Shuffleable; hits: Map<string, number[]> }> {
  const settings = { ...run.finished('analyze').settings, labelKind, seed };
  const dataset = { ...(await datasetOf(run)), layers: saved.layers.map(({ layer }) => layer) };
  const facts = factsOf(dataset, texts, settings);
  const [design, classes] = [facts.design ?? facts.regression, facts.design?.classes.length ?? 0];
  if (!design) return { analysis: saved, hits: new Map() };
  if (saved.outdated && saved.classes.length !== classes)
    throw new UserError(
      `${run.path} was analysed with ${saved.classes.length} of its ${classes} classes. Run "bettiscope analyze ${forShell(run.path)} --force" first.`,
    );
  const layers = await layersOf(dataset, texts.rows, facts, settings, workers);
  const probed = await probeLayers(new Rounds(layers, planOf(facts, settings), workers), facts, seed);
  const placeOf = (layer: string): number => layers.findIndex(({ name }) => name === layer);
  const analysis = {
    ...saved,
    ...probed.fields,
    outdated: saved.outdated?.filter((part) => part !== 'probe'),
    layers: saved.layers.map((own) => withProbe(own, probed.layers[placeOf(own.layer)])),
  };
  return {
    analysis: withClaims(analysis),
    design,
    hits: new Map(layers.map(({ name }, place) => [name, probed.hits[place]])),
  };
}

export function changesBetween(
  runs: RunFolder[],
  saved: Analysis[],
  seed: number,
  running: Running,
): Promise<Pick<ComparedRun, 'analysis' | 'changes'>[]> {
  const rows = saved[0].rows.filter((row) => saved.every((analysis) => analysis.rows.includes(row)));
  const contradicted = rows.filter((row) => saved.some((analysis) => analysis.contradicted?.includes(row)));
  const labelKind = saved.some(({ label }) => label.kind === 'classes') ? 'classes' : 'numbers';
  const places = saved
    .slice(1)
    .flatMap(({ layers }, before) =>
      layers
        .filter(({ layer }) => saved[before].layers.some((own) => own.layer === layer))
        .map(({ layer }) => ({ run: before + 1, layer })),
    );
  const side = async (run: number, layer: string) => ({
    states: await analysedStates(runs[run], layer, rows),
    recipe: cloudRecipeOf(runs[run]),
  });
  return withAnalysisThreads(running, undefined, async (workers) => {
    const probed: Awaited<ReturnType<typeof probedAgain>>[] = [];
    for (const [place, run] of runs.entries())
      probed.push(await probedAgain(run, saved[place], { rows, contradicted, seed, labelKind }, workers));
    const likenesses = await workers.each('compare', places, async ({ run, layer }) =>
      workers.call('compareStates', [await side(run - 1, layer), await side(run, layer)]),
    );
    const [{ design }] = probed;
    const pairs = places.map(({ run, layer }) => [run - 1, run].map((own) => probed[own].hits.get(layer)));
    const gains = design && !design.units.tooFew ? probeGains(design, pairs as [number[], number[]][], seed) : [];
    const changes = places.map(({ layer }, place) => ({ layer, ...likenesses[place], probeGain: gains[place] }));
    return probed.map(({ analysis }, run) => ({
      analysis,
      changes: changes.filter((_, place) => places[place].run === run),
    }));
  });
}
