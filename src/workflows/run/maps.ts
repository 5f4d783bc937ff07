/** `maps.json`: each analysed layer in two dimensions. It is kept so that a report can be drawn again quickly. */
import * as z from 'zod';
import type { Analysis } from '../../analysis/results.js';
import type { ProgressListener } from '../../core/progress.js';
import { readJson, writeAtomically } from '../../io/files.js';
import { resultsOf } from '../../jobs/pieces.js';
import type { LayerMaps } from '../../report/study.js';
import type { Workspace } from '../../store/draft.js';
import { areIntact } from '../../store/records.js';
import { withAnalysisThreads } from '../analysis-threads.js';
import { analysedStates } from './analysed-states.js';
import { FILES, type RunFolder } from './folder.js';
import type { Settings } from './record.js';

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
  { threads, onProgress }: { threads: number; onProgress: ProgressListener },
): Promise<LayerMaps[]> {
  const { tsne, seed } = settings as Required<typeof settings>;
  const names = layers.map(({ layer }) => layer);
  const maps =
    (await savedMaps(run, settings)) ??
    (await withAnalysisThreads(threads, names.length, (call, concurrency) =>
      resultsOf<string, LayerMaps>(
        {
          name: 'maps',
          settings: workspace.lineage,
          pieces: names,
          format: 'json',
          unit: 'layers',
          sizeOf: () => 1,
          concurrency,
          compute: async (layer) => call('mapLayer', { states: await analysedStates(run, layer, rows), tsne, seed }),
        },
        workspace,
        onProgress,
      ),
    ));
  await writeAtomically(workspace.output(FILES.maps), JSON.stringify(maps));
  return maps;
}
