import type { SummaryRow } from '../../analysis/summary.js';
import { UserError } from '../../core/errors.js';
import { counted, rounded } from '../../core/words.js';
import { fileOf } from '../../data/array-files.js';
import { holdsLayers } from '../../data/states/stack.js';
import { statOf } from '../../io/files.js';
import { runSpread, SPREAD_SCHEMAS } from '../cluster/command-line.js';
import { alignedTable, type CommandOutput, commandOutput, type Runnable } from '../terminal.js';
import { ofFileHomology } from './file-text.js';
import type { HomologyResult } from './homology.js';
import { fileHomologySchema, homologySchema } from './options.js';

function summaryTable(summary: SummaryRow[]): string {
  const dimensions = [1, 2].filter((dimension) => `h${dimension}Bars` in summary[0]);
  const bars = (layer: string, dimension: number): string[] =>
    summary
      .filter((row) => row.layer === layer)
      .flatMap((row) => [String(row[`h${dimension}Bars`]), rounded(row[`h${dimension}LongestOverScale`] ?? null, 2)]);
  const rows = summary
    .filter(({ complex }) => complex === 'rips')
    .map((rips) => [
      rips.layer,
      rounded(rips.scale),
      rounded(rips.h0LongestOverScale ?? null, 2),
      ...dimensions.flatMap((dimension) => bars(rips.layer, dimension)),
    ]);
  const headings = [
    'layer',
    'mean distance',
    'longest H0',
    ...dimensions.flatMap((dimension) => [`Rips H${dimension} bars`, 'longest', `Alpha H${dimension} bars`, 'longest']),
  ];
  return `${alignedTable([headings, ...rows])}\nLengths are differences of diameters, over the layer's mean distance.`;
}

function ofHomology(result: HomologyResult): CommandOutput {
  return commandOutput(
    result,
    summaryTable(result.summary),
    `Diagrams of ${counted(result.texts, 'text')}, on ${result.device}: ${result.file}`,
  );
}

async function homologyOfPath(options: object, path: string): Promise<CommandOutput> {
  const found = await statOf(fileOf(path));
  if (!found && path !== '-')
    throw new UserError(`${path} does not exist. Give a run folder, or a file of points or distances.`);
  const isSpread = SPREAD_SCHEMAS.some(({ shape }) => Object.keys(shape).some((option) => option in options));
  if (found?.isDirectory() || isSpread || (await holdsLayers(path)))
    return runSpread('homology', { ...options, run: path }, ofHomology);
  const { homologyOfFile } = await import('./file.js');
  const result = await homologyOfFile({ ...options, file: path });
  return ofFileHomology(result, 'simplices' in options && options.simplices === true);
}

export default {
  schemas: [homologySchema, fileHomologySchema, ...SPREAD_SCHEMAS],
  run: homologyOfPath,
} satisfies Runnable;
