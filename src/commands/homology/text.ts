import type { SummaryRow } from '../../analysis/summary.js';
import { counted, rounded } from '../../core/words.js';
import { alignedTable, type CommandOutput, commandOutput } from '../terminal.js';
import type { HomologyResult } from './homology.js';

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

export function ofHomology(result: HomologyResult): CommandOutput {
  return commandOutput(
    result,
    summaryTable(result.summary),
    `Diagrams of ${counted(result.texts, 'text')}, on ${result.device}: ${result.file}`,
  );
}
