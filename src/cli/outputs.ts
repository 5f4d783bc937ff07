/** Each command's result, for a person and for a program. */
import { counted, percent, rounded, shortened } from '../core/words.js';
import { describeAccuracy, scoreRows } from '../report/training-summary.js';
import { barsOf } from '../topology/diagram.js';
import type { ExtractResult } from '../workflows/extract.js';
import type { FileHomologyResult } from '../workflows/file-homology.js';
import type { FinetuneResult } from '../workflows/finetune.js';
import type { HomologyResult } from '../workflows/homology.js';
import type { PredictResult } from '../workflows/predict.js';
import type { ReduceResult } from '../workflows/reduce.js';
import type { ReportResult } from '../workflows/report.js';
import type { SummaryRow } from '../workflows/run/summary.js';
import type { SweepResult } from '../workflows/sweep.js';
import { alignedTable, printable } from './terminal.js';

export interface Output {
  text(): string;
  json(): unknown;
}

function output(result: unknown, ...paragraphs: string[]): Output {
  return { text: () => paragraphs.join('\n\n'), json: () => result };
}

function describeExtraction({ texts, truncated, maxTokens, layers, model, device }: ExtractResult): string {
  return `${counted(texts, 'text')} (${truncated} truncated to ${maxTokens} tokens) through ${counted(layers.length, 'layer')} of ${model}, on ${device}.`;
}

function summaryTable(summary: SummaryRow[]): string {
  const hasLoops = summary[0].h1Bars !== undefined;
  const loops = (row: SummaryRow): string[] =>
    hasLoops ? [String(row.h1Bars), rounded(row.h1LongestOverScale ?? null, 2)] : [];
  const rows = summary
    .filter(({ complex }) => complex === 'rips')
    .map((rips) => [
      rips.layer,
      rounded(rips.scale),
      rounded(rips.h0LongestOverScale ?? null, 2),
      ...summary.filter(({ layer }) => layer === rips.layer).flatMap(loops),
    ]);
  const headings = [
    'layer',
    'mean distance',
    'longest H0',
    ...(hasLoops ? ['Rips H1 bars', 'longest', 'Alpha H1 bars', 'longest'] : []),
  ];
  return `${alignedTable([headings, ...rows])}\nLengths are differences of diameters, over the layer's mean distance.`;
}

export function ofExtract(result: ExtractResult): Output {
  return output(result, describeExtraction(result), `States: ${result.file}`);
}

export function ofReduce(result: ReduceResult): Output {
  const rows = result.layers.map(({ layer, distortion }) =>
    distortion
      ? [
          layer,
          rounded(distortion.distanceRatio),
          percent(distortion.rescaledError),
          percent(distortion.neighboursKept),
        ]
      : [layer, 'one point', '–', '–'],
  );
  const table = alignedTable([
    ['layer', 'reduced/original distance', 'error after rescaling', '10 neighbours kept'],
    ...rows,
  ]);
  return output(result, table, `Reduced to ${result.dims} dimensions by ${result.method}: ${result.file}`);
}

export function ofHomology(result: HomologyResult): Output {
  return output(result, summaryTable(result.summary), `Diagrams of ${counted(result.texts, 'text')}: ${result.file}`);
}

export function ofReport(result: ReportResult): Output {
  return output(result, `Report: ${result.report}`);
}

export function ofSweep(result: SweepResult): Output {
  return output(
    result,
    describeExtraction(result.extraction),
    summaryTable(result.summary),
    `Report: ${result.report}`,
  );
}

export function ofFileHomology(result: FileHomologyResult): Output {
  const { complex, points, dimensions, scale, measures, betti, diagrams } = result;
  const rows = measures.map(({ bars, totalPersistence, longestPersistence, entropy }, dimension) => [
    `H${dimension}`,
    String(bars),
    ...[totalPersistence, longestPersistence, entropy].map((value) => rounded(value, 5)),
  ]);
  const bettiRows = betti?.counts.map((counts, dimension) => [`Betti ${dimension}`, ...counts.map(String)]) ?? [];
  return {
    ...output(
      result,
      `${complex === 'rips' ? 'Rips' : 'Alpha'} persistence of ${counted(points, 'point')}${dimensions ? ` in ${dimensions}-D` : ''}, mean distance ${rounded(scale, 5)}. Values are diameters; --json lists every bar.`,
      alignedTable([['', 'bars', 'total length', 'longest finite', 'entropy'], ...rows]),
      ...(betti ? [alignedTable([['diameter', ...betti.diameters.map(String)], ...bettiRows])] : []),
    ),
    json: () => ({ ...result, unit: 'diameter', diagrams: diagrams.map(barsOf) }),
  };
}

export function ofFinetune(result: FinetuneResult): Output {
  const heading = `On ${counted(result.scores.model.texts, 'test text')}:`;
  return output(
    result,
    `${heading}\n${alignedTable(scoreRows(result))}`,
    `Model: ${result.model}\nReport: ${result.report}`,
  );
}

const SHOWN_CHARACTERS = 60;

export function ofPredict(result: PredictResult): Output {
  const { predictions, agreement, file } = result;
  const rows = predictions.map(({ id, label, probabilities, text }) =>
    [id, label, probabilities[label].toFixed(3), shortened(text, SHOWN_CHARACTERS)].map(printable),
  );
  const listing = file
    ? `Labelled ${counted(predictions.length, 'text')}: ${file}`
    : alignedTable([['id', 'label', 'probability', 'text'], ...rows], [0, 1, 3]);
  const accuracy = agreement
    ? [`Accuracy on ${counted(agreement.texts, 'labelled text')}: ${describeAccuracy(agreement)}`]
    : [];
  return output(result, listing, ...accuracy);
}
