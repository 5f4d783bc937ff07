/** Tests a run's leading loops, and finds the columns that their angles go with. */
import { faultOf, variableOf } from '../../analysis/columns.js';
import { linkDesign } from '../../analysis/facts.js';
import type { LayerDescription } from '../../analysis/layer.js';
import { angleColumns } from '../../analysis/loops/angle-columns.js';
import { type DrawnLeads, leadDrawsWanted, testLeads } from '../../analysis/loops/lead.js';
import { type LeadModel, leadModelOf } from '../../analysis/loops/lead-null.js';
import type { Analysis, LayerAnalysis } from '../../analysis/results.js';
import type { AnalysisSettings } from '../../analysis/settings.js';
import { LEAD_TESTS } from '../../analysis/test-names.js';
import { range } from '../../core/arrays.js';
import { NO_COLUMN } from '../../data/table.js';
import { resultsOf } from '../../jobs/pieces.js';
import { analysedColumns } from '../../store/run/analysed-states.js';
import type { Draws } from '../../store/run/draws-file.js';
import type { RunFolder } from '../../store/run/folder.js';
import { COMPLEXES, type Complex } from '../../topology/diagram.js';
import type { AnalysisWork } from './rounds.js';

interface LeadWork extends AnalysisWork {
  run: RunFolder;
  leads: LayerDescription['leads'][];
  /** This has any draws of an earlier analysis, and grows. */
  drawn: Draws['leads'];
}

function drawsAsked({ draws, alphaDraws }: AnalysisSettings, complex: Complex): number {
  return complex === 'rips' ? draws : alphaDraws;
}

async function drawUntilSettled(work: LeadWork): Promise<void> {
  const { layers, leads, drawn, recipe, settings, workspace, call, concurrency, onProgress } = work;
  let models: LeadModel[] | undefined;
  for (;;) {
    const wanted = COMPLEXES.map((complex) =>
      leadDrawsWanted(
        leads.map((own) => own[complex]),
        drawn[complex],
        drawsAsked(settings, complex),
      ),
    );
    const pieces = range(Math.max(...wanted))
      .map((draw) => ({
        draw,
        complexes: COMPLEXES.filter((own, at) => draw >= drawn[own].length && draw < wanted[at]),
      }))
      .filter(({ complexes }) => complexes.length > 0);
    if (pieces.length === 0) return;
    models ??= await Promise.all(
      layers.map(({ states }, layer) => leadModelOf(states, recipe, Object.values(leads[layer]).flat())),
    );
    const outputs = await resultsOf<(typeof pieces)[number], DrawnLeads>(
      {
        name: 'leading loops',
        settings: [workspace.lineage, 'leads'],
        pieces,
        format: 'json',
        unit: 'steps',
        sizeOf: () => 1,
        concurrency,
        compute: (piece) => call('drawLeads', { ...piece, models: models as LeadModel[], recipe, seed: settings.seed }),
      },
      workspace,
      onProgress,
    );
    for (const [at, { complexes }] of pieces.entries())
      for (const complex of complexes) drawn[complex].push(outputs[at].map((own) => own[complex] as number[]));
  }
}

async function withAngleColumns(analysis: Analysis, { run, facts: { groups }, settings }: LeadWork): Promise<Analysis> {
  const angled = analysis.layers.filter(({ leads }) => leads?.rips?.angles);
  if (angled.length === 0) return analysis;
  const { seed, itemColumn } = settings;
  const columns = await analysedColumns(run, analysis.rows);
  const variables = Array.from(columns, ([name, cells]) => variableOf(name, cells));
  const designs = variables
    .filter((own) => !faultOf(own))
    .map((own) => {
      const asked = itemColumn === NO_COLUMN || own.name === analysis.label?.column ? itemColumn : undefined;
      return [own.name, linkDesign(own, { columns, groups, seed }, asked)] as const;
    });
  const angles = angled.map(({ leads }) => leads?.rips?.angles as number[]);
  const found = angleColumns(angles, new Map(designs), seed);
  return {
    ...analysis,
    unusableColumns: variables.filter(faultOf).map((own) => ({ column: own.name, fault: faultOf(own) as string })),
    layers: analysis.layers.map((layer) => ({ ...layer, angleColumns: found[angled.indexOf(layer)] })),
  };
}

/** Only a significant loop keeps its angles. */
export async function withLeads(analysis: Analysis, work: LeadWork): Promise<Analysis> {
  await drawUntilSettled(work);
  const layers = analysis.layers.map((layer): LayerAnalysis => ({ ...layer, tests: { ...layer.tests }, leads: {} }));
  for (const complex of COMPLEXES.filter((own) => drawsAsked(work.settings, own) > 0)) {
    const outcomes = testLeads(
      work.leads.map((own) => own[complex]),
      work.drawn[complex],
      drawsAsked(work.settings, complex),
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
