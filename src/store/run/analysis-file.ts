/** `analysis.json` and `analysis.csv`, the texts' angles in `angles.csv`, and each class's diagrams in `classes.h5`. */

import { join } from 'node:path';
import * as z from 'zod';
import type { LayerDescription } from '../../analysis/layer.js';
import { type Analysis, shapeClasses } from '../../analysis/results.js';
import { analysisTable, angleTable } from '../../analysis/table.js';
import { readJson, toJson, writeAtomically } from '../../io/files.js';
import { datasetAt, readHdf5, writeHdf5, writeStrings } from '../../io/hdf5.js';
import type { Diagram } from '../../topology/diagram.js';
import type { Output } from '../draft.js';
import { saveTable } from '../report-files.js';
import { writeHomology } from './diagrams-file.js';
import { FILES } from './folder.js';

/** `classDiagrams` has an entry for each of the analysis's layers. */
export async function writeAnalysis(
  output: Output,
  analysis: Analysis,
  ids: readonly string[],
  classDiagrams: LayerDescription['classDiagrams'][],
): Promise<void> {
  await writeAtomically(output(FILES.analysisJson), toJson(analysis));
  await saveTable(output, FILES.analysisCsv, analysisTable(analysis));
  const angles = angleTable(analysis, ids);
  if (angles.length > 0) await saveTable(output, FILES.angles, angles);
  if (analysis.classes.length === 0) return;
  await writeHdf5(output(FILES.classes), (file) => {
    file.create_attribute('unit', 'diameter');
    writeStrings(
      file,
      'classes',
      shapeClasses(analysis).map(({ name }) => name),
    );
    for (const [position, { layer }] of analysis.layers.entries()) {
      const layerGroup = file.create_group(layer);
      for (const [label, complexes] of classDiagrams[position].entries()) {
        const classGroup = layerGroup.create_group(String(label));
        for (const [complex, { deaths, loops }] of Object.entries(complexes)) {
          const components = [...deaths, Infinity].flatMap((death) => [0, death]);
          const diagrams = [components, loops].map((bars) => Float64Array.from(bars));
          writeHomology(classGroup.create_group(complex), { diagrams, cutOff: [[], []], cycles: [] });
        }
      }
    }
  });
}

export function readAnalysis(folder: string): Promise<Analysis> {
  const schema = z.custom<Analysis>((saved) => Array.isArray((saved as Analysis | null)?.layers));
  return readJson(join(folder, FILES.analysisJson), schema, 'Run analyze again with --force.');
}

/** One class's Rips loops. */
export function readClassLoops(path: string, layer: string, label: number): Promise<Diagram> {
  return readHdf5(path, (file) => datasetAt(file, `${layer}/${label}/rips/h1`).value as Diagram);
}
