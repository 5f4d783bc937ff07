/**
 * `analysis.json` and `analysis.csv`, the texts' `angles.csv` and `clusters.csv`, and each class's diagrams in `classes.h5`.
 * `draws.json` has every value that the analysis has drawn, so that asking for more draws repeats none.
 */

import { join } from 'node:path';
import * as z from 'zod';
import type { Analysed } from '../../analysis/analyze.js';
import { factsOf } from '../../analysis/dataset.js';
import type { Drawn } from '../../analysis/draws/steps.js';
import { type Analysis, shapeClasses } from '../../analysis/results.js';
import type { AnalysisSettings } from '../../analysis/settings.js';
import { analysisTable, angleTable, clusterTable } from '../../analysis/table.js';
import { VERSION } from '../../core/package.js';
import { readJson, toJson, writeAtomically } from '../../io/files.js';
import { datasetAt, type Group, readHdf5, writeHdf5, writeStrings, writeTensor } from '../../io/hdf5.js';
import type { LinearProbe } from '../../stats/probe.js';
import type { Diagram } from '../../topology/diagram.js';
import type { Output } from '../draft.js';
import { areIntact, changedSetting } from '../records.js';
import { saveTable } from '../report-files.js';
import { datasetOf } from './analysed-states.js';
import { writeHomology } from './diagrams-file.js';
import { FILES, type RunFolder } from './folder.js';

function writeProbes(path: string, { analysis, directions }: Pick<Analysed, 'analysis' | 'directions'>): Promise<void> {
  const write = (group: Group, { weights: { rows, columns, data }, biases }: LinearProbe): void => {
    writeTensor(group, 'weights', { shape: [rows, columns], data });
    writeTensor(group, 'biases', { shape: [rows], data: Float64Array.from(biases) });
  };
  return writeHdf5(path, (file) => {
    const { classes, layers } = analysis;
    if (classes.length > 0)
      writeStrings(
        file,
        'classes',
        classes.map(({ name }) => name),
      );
    if (directions[0].byValue.length > 0)
      writeStrings(
        file,
        'values',
        directions[0].byValue.map(([value]) => value),
      );
    for (const [position, { all, byValue }] of directions.entries()) {
      const group = file.create_group(layers[position].layer);
      write(group, all as LinearProbe);
      for (const [place, [, probe]] of byValue.entries()) write(group.create_group(String(place)), probe);
    }
  });
}

export async function writeAnalysis(
  output: Output,
  { analysis, classBars, drawn, directions }: Analysed,
  ids: readonly string[],
): Promise<void> {
  await writeAtomically(output(FILES.analysisJson), toJson(analysis));
  await saveTable(output, FILES.analysisCsv, analysisTable(analysis));
  await writeAtomically(output(FILES.draws), JSON.stringify(drawn));
  const byText = { [FILES.angles]: angleTable(analysis, ids), [FILES.clusters]: clusterTable(analysis, ids) };
  for (const [file, rows] of Object.entries(byText)) if (rows.length > 0) await saveTable(output, file, rows);
  if (directions.length > 0) await writeProbes(output(FILES.probes), { analysis, directions });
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
      for (const [label, complexes] of classBars[position].entries()) {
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

/** Brings an analysis of 0.1.0 or 0.2.0, which did not look for items, to today's fields. */
export async function migratedAnalysis(run: RunFolder): Promise<Analysis> {
  const { version, settings } = run.finished('analyze');
  const saved = await readAnalysis(run.path);
  // Both of those releases call themselves 0.1.0. The first took every label for a class, and did not record it.
  if (version !== '0.1.0') return saved;
  const isFirst = !('label' in saved);
  const labelKind = isFirst ? 'classes' : saved.label.kind;
  const { label, unclassed, lengthUnit, design, regression } = factsOf(await datasetOf(run), saved, {
    ...settings,
    labelKind,
  });
  const units = (design ?? regression)?.units;
  return {
    ...{ label, unclassed, lengthUnit },
    outdated: [...(isFirst ? (['probe', 'loops'] as const) : []), 'leads', 'clusters', 'ring'],
    ...saved,
    layers: saved.layers.map((own) => ({ ...own, longestLoops: own.loops as unknown as typeof own.longestLoops })),
    units: units?.columns.length ? { ...units, ignored: true } : units,
  };
}

/** One class's Rips loops. */
export function readClassLoops(path: string, layer: string, label: number): Promise<Diagram> {
  return readHdf5(path, (file) => datasetAt(file, `${layer}/${label}/rips/h1`).value as Diagram);
}

/** The saved draws serve an analysis that differs only in how many it plans. Whoever forces the very same one wants it afresh. */
export async function reusableDraws(run: RunFolder, settings: AnalysisSettings): Promise<Drawn[] | undefined> {
  const earlier = run.record.stages.analyze;
  const { draws, alphaDraws, permutations, allTests, ...others } = settings;
  if (
    earlier?.version !== VERSION ||
    !changedSetting(earlier.settings, settings) ||
    changedSetting(earlier.settings, others)
  )
    return undefined;
  if (!areIntact(run.path, { [FILES.draws]: earlier.files[FILES.draws] })) return undefined;
  return readJson(run.file('draws'), z.custom<Drawn[]>(Array.isArray), 'Delete it, and run analyze again.');
}
