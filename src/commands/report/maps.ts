/** `maps.json`: each analysed layer in two dimensions. It is kept so that a report can be drawn again quickly. */

import * as z from 'zod';
import type { LayerMaps } from '../../analysis/maps.js';
import type { Analysis } from '../../analysis/results.js';
import { withAnalysisThreads } from '../../analysis/threads.js';
import type { Running } from '../../core/options.js';
import { readJson, writeAtomically } from '../../io/files.js';
import type { Workspace } from '../../store/draft.js';
import { areIntact } from '../../store/records.js';
import { analysedStates } from '../../store/run/analysed-states.js';
import { FILES, type RunFolder } from '../../store/run/folder.js';
import type { Settings } from '../../store/run/record.js';

async function savedMaps(run: RunFolder, { tsne, seed }: Settings<'report'>): Promise<LayerMaps[] | undefined> {
  const { report } = run.record.stages;
  if (report?.settings.tsne !== tsne || report.settings.seed !== seed) return undefined;
  if (!areIntact(run.path, { [FILES.maps]: report.files[FILES.maps] })) return undefined;
  return readJson(run.file('maps'), z.custom<LayerMaps[]>(Array.isArray), 'Delete it, and run report again.');
}

export async function mapsOfRun(
  run: RunFolder,
  { layers, rows }: Analysis,
  settings: Settings<'report'>,
  workspace: Workspace,
  running: Running,
): Promise<LayerMaps[]> {
  const { tsne, seed } = settings;
  const names = layers.map(({ layer }) => layer);
  const maps =
    (await savedMaps(run, settings)) ??
    (await withAnalysisThreads(running, workspace, ({ each, call }) =>
      each('maps', names, async (layer) =>
        call('mapLayer', { states: await analysedStates(run, layer, rows), tsne, seed }),
      ),
    ));
  await writeAtomically(workspace.output(FILES.maps), JSON.stringify(maps));
  return maps;
}
