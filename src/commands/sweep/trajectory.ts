/** Reads the runs of a training's checkpoints, and relates each to the first and to the next. */

import { claimsOf, openingIn } from '../../analysis/claims.js';
import { labelsOf } from '../../analysis/dataset.js';
import { measuredValue } from '../../analysis/measures/stand-ins.js';
import type { LayerAnalysis } from '../../analysis/results.js';
import { unitGram } from '../../analysis/similarity.js';
import type { SummaryRow } from '../../analysis/summary.js';
import { TEST_NAMES, TESTS } from '../../analysis/tests.js';
import { type AlignedMap, alignedMaps, unitMap } from '../../analysis/trajectory/aligned-maps.js';
import type { TrajectoryCell } from '../../analysis/trajectory/results.js';
import { commonest } from '../../core/arrays.js';
import { dot } from '../../core/matrix.js';
import type { TrajectoryMaps } from '../../report/sweep/trajectory/map-figure.js';
import { analysedStates, datasetOf } from '../../store/run/analysed-states.js';
import type { RunFolder } from '../../store/run/folder.js';
import { readSummary } from '../../store/run/summary-file.js';
import { shareableAnalysis } from '../report/shown.js';

function cellOf(
  { layer, measures, tests, merges }: LayerAnalysis,
  summary: SummaryRow[],
  labels: readonly string[],
  ckaWithStart?: number,
): TrajectoryCell {
  const tested = TEST_NAMES.flatMap((name) => TESTS[name].measures).filter((name) => measures[name] !== undefined);
  const split = merges.find(({ apart }) => apart > 0 && apart === measures.clusterGap);
  const clustered = split?.rows.map((row) => labels[row]) ?? [];
  const clusterLabel = commonest(clustered) || undefined;
  const totalH0 = summary.find((row) => row.layer === layer)?.h0TotalOverScale ?? undefined;
  return {
    layer,
    ...Object.fromEntries(tested.map((name) => [name, measuredValue(measures, name)])),
    smallerCluster: split?.rows.length,
    largerCluster: split?.joins,
    clusterLabel,
    clusterLabelTexts:
      clusterLabel === undefined ? undefined : clustered.filter((label) => label === clusterLabel).length,
    totalH0,
    ckaWithStart,
    significant: Object.fromEntries(Object.entries(tests).map(([name, { significant }]) => [name, significant])),
  };
}

/** `cells` are by run. The maps and CKA are of `rows`, the texts that every run analysed. */
export async function readTrajectory(
  runs: readonly RunFolder[],
): Promise<{ cells: TrajectoryCell[][]; layers: TrajectoryMaps['layers']; rows: number[] }> {
  const analyses = await Promise.all(runs.map(shareableAnalysis));
  const summaries = await Promise.all(runs.map(({ path }) => readSummary(path)));
  const rows = analyses.map((own) => own.rows).reduce((shared, own) => shared.filter((row) => own.includes(row)));
  const labels = labelsOf(await datasetOf(runs[0]), runs[0].finished('analyze').settings);
  const cells = runs.map((): TrajectoryCell[] => []);
  const layers: TrajectoryMaps['layers'] = [];
  // An untrained head is no layer, so the start may lack one.
  for (const name of new Set(runs.flatMap((run) => run.finished('extract').facts.layers))) {
    const maps: (AlignedMap | null)[] = [];
    let start: Float64Array | undefined;
    for (const [position, run] of runs.entries()) {
      const analysis = analyses[position].layers.find(({ layer }) => layer === name);
      const states = analysis && (await analysedStates(run, name, rows));
      maps.push(states ? await unitMap(states) : null);
      if (!analysis || !states) continue;
      const gram = unitGram(states);
      if (position === 0) start = gram;
      const claims = claimsOf(analyses[position].layers).filter(({ layers: own }) => own.includes(name));
      const opening = openingIn([analysis]).filter((test) => analysis.tests[test]);
      cells[position].push({
        ...cellOf(analysis, summaries[position], labels, start && dot(start, gram)),
        claimed: Object.fromEntries(opening.map((own) => [own, claims.some(({ test }) => test === own)])),
      });
    }
    if (maps.some(Boolean)) layers.push({ name, maps: alignedMaps(maps) });
  }
  return { cells, layers, rows };
}
