/** Tests a run's leading loops, and finds the columns that their angles go with. */
import { faultOf, variableOf } from '../../analysis/columns.js';
import type { LayerDescription } from '../../analysis/layer.js';
import { angleColumns } from '../../analysis/loops/angle-columns.js';
import { type DrawnLeads, needsDraws, testLeads } from '../../analysis/loops/lead.js';
import { leadModelOf } from '../../analysis/loops/lead-null.js';
import type { Analysis, LayerAnalysis } from '../../analysis/results.js';
import type { AnalysisSettings } from '../../analysis/settings.js';
import { LEAD_TESTS } from '../../analysis/test-names.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import { range } from '../../core/arrays.js';
import type { Matrix } from '../../core/matrix.js';
import type { Running } from '../../core/options.js';
import { resultsOf } from '../../jobs/pieces.js';
import type { Workspace } from '../../store/draft.js';
import { analysedColumns, cloudRecipeOf } from '../../store/run/analysed-states.js';
import type { RunFolder } from '../../store/run/folder.js';
import { COMPLEXES, type Complex } from '../../topology/diagram.js';

interface LeadWork {
  run: RunFolder;
  layers: { states: Matrix; leads: LayerDescription['leads'] }[];
  groups: number[];
  settings: AnalysisSettings;
  workspace: Workspace;
}

function drawsAsked({ draws, alphaDraws }: AnalysisSettings, complex: Complex): number {
  return complex === 'rips' ? draws : alphaDraws;
}

async function drawAll(
  { run, layers, settings, workspace }: LeadWork,
  { threads, onProgress }: Running,
): Promise<DrawnLeads[]> {
  const needed = COMPLEXES.filter((complex) => needsDraws(layers.map(({ leads }) => leads[complex])));
  const count = Math.max(0, ...needed.map((complex) => drawsAsked(settings, complex)));
  if (count === 0) return [];
  const recipe = cloudRecipeOf(run);
  const models = await Promise.all(
    layers.map(({ states, leads }) => leadModelOf(states, recipe, Object.values(leads).flat())),
  );
  return withAnalysisThreads(threads, count, (call, concurrency) =>
    resultsOf<number, DrawnLeads>(
      {
        name: 'leading loops',
        settings: [workspace.lineage, 'leads'],
        pieces: range(count),
        format: 'json',
        unit: 'steps',
        sizeOf: () => 1,
        concurrency,
        compute(draw) {
          const complexes = needed.filter((complex) => draw < drawsAsked(settings, complex));
          return call('drawLeads', { models, complexes, draw, recipe, seed: settings.seed });
        },
      },
      workspace,
      onProgress,
    ),
  );
}

async function withAngleColumns(analysis: Analysis, { run, groups, settings }: LeadWork): Promise<Analysis> {
  const angled = analysis.layers.filter(({ leads }) => leads?.rips?.angles);
  if (angled.length === 0) return analysis;
  const variables = Array.from(await analysedColumns(run, analysis.rows), ([name, cells]) => variableOf(name, cells));
  const angles = angled.map(({ leads }) => leads?.rips?.angles as number[]);
  const found = angleColumns(
    angles,
    variables.filter((own) => !faultOf(own)),
    groups,
    settings.seed,
  );
  return {
    ...analysis,
    unusableColumns: variables.filter(faultOf).map((own) => ({ column: own.name, fault: faultOf(own) as string })),
    layers: analysis.layers.map((layer) => ({ ...layer, angleColumns: found[angled.indexOf(layer)] })),
  };
}

/** Only a significant loop keeps its angles. */
export async function withLeads(analysis: Analysis, work: LeadWork, running: Running): Promise<Analysis> {
  const draws = await drawAll(work, running);
  const layers = analysis.layers.map((layer): LayerAnalysis => ({ ...layer, tests: { ...layer.tests }, leads: {} }));
  for (const complex of COMPLEXES.filter((own) => drawsAsked(work.settings, own) > 0)) {
    const drawn = draws.filter(([first]) => first[complex]).map((draw) => draw.map((own) => own[complex] as number[]));
    const outcomes = testLeads(
      work.layers.map(({ leads }) => leads[complex]),
      drawn,
    );
    for (const [position, { lead, test }] of outcomes.entries()) {
      const layer = layers[position];
      layer.tests[LEAD_TESTS[complex]] = test;
      layer.measures = { ...layer.measures, [`${complex}LeadRatio`]: Math.max(1, lead.ratio) };
      layer.leads = { ...layer.leads, [complex]: { ...lead, angles: test.significant ? lead.angles : undefined } };
    }
  }
  return withAngleColumns({ ...analysis, layers }, work);
}
