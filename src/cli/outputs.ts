/** Each command's result, for a person and for a program. */

import { counted, percent, quoted, rounded, shortened } from '../core/words.js';
import { describeAccuracy, scoreRows, trainingVerdicts } from '../report/training-summary.js';
import type { Agreement } from '../workflows/agreement.js';
import type { DevicesResult } from '../workflows/devices.js';
import type { ExtractResult } from '../workflows/extract.js';
import type { FinetuneResult } from '../workflows/finetune.js';
import type { HomologyResult } from '../workflows/homology.js';
import type { PredictResult } from '../workflows/predict.js';
import type { ReduceResult } from '../workflows/reduce.js';
import type { ReportResult } from '../workflows/report.js';
import type { SummaryRow } from '../workflows/run/summary.js';
import { alignedTable, printable } from './terminal.js';

export interface Output {
  text(): string;
  json(): unknown;
}

export function output(result: unknown, ...paragraphs: string[]): Output {
  return { text: () => paragraphs.join('\n\n'), json: () => result };
}

export function describeExtraction({ texts, truncated, maxTokens, layers, model, device }: ExtractResult): string {
  return `${counted(texts, 'text')} (${truncated} truncated to ${maxTokens} tokens) through ${counted(layers.length, 'layer')} of ${model}, on ${device}.`;
}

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
  return output(
    result,
    table,
    `Reduced to ${result.dims} dimensions by ${result.method}, on ${result.device}: ${result.file}`,
  );
}

export function ofHomology(result: HomologyResult): Output {
  return output(
    result,
    summaryTable(result.summary),
    `Diagrams of ${counted(result.texts, 'text')}, on ${result.device}: ${result.file}`,
  );
}

export function ofReport(result: ReportResult): Output {
  return output(result, `Report: ${result.report}`);
}

export function ofFinetune(result: FinetuneResult): Output {
  const heading = `On ${counted(result.scores.model.texts, 'test text')}:`;
  return output(
    result,
    trainingVerdicts(result).map(printable).join('\n'),
    `${heading}\n${alignedTable(scoreRows(result))}`,
    `Model: ${result.model}\nReport: ${result.report}`,
  );
}

const SHOWN_CHARACTERS = 60;

function describeAgreement(agreement: Agreement): string {
  const { texts, baseline, beatsBaseline } = agreement;
  const accuracy = `Accuracy on ${counted(texts, 'labelled text')}: ${describeAccuracy(agreement)}`;
  if (beatsBaseline) return accuracy;
  return `${accuracy}\nThat is not shown to be better than chance: always naming ${printable(quoted(baseline.label))} scores ${baseline.accuracy.toFixed(3)}.`;
}

export function ofPredict(result: PredictResult): Output {
  const { predictions, agreement, file } = result;
  const rows = predictions.map(({ id, label, probabilities, text }) =>
    [id, label || '–', probabilities[label]?.toFixed(3) ?? '–', shortened(text, SHOWN_CHARACTERS)].map(printable),
  );
  const listing = file
    ? `Labelled ${counted(predictions.filter(({ logits }) => logits.length > 0).length, 'text')}: ${file}`
    : alignedTable([['id', 'label', 'probability', 'text'], ...rows], [0, 1, 3]);
  const accuracy = agreement ? [describeAgreement(agreement)] : [];
  return output(result, listing, ...accuracy, ...(result.caution ? [result.caution] : []));
}

export function ofDevices(result: DevicesResult): Output {
  const rows = result.devices.map(({ name, usable, difference, speeds, adapter = '' }) => [
    name,
    usable ? 'yes' : 'no',
    difference === 0 ? '0' : (difference?.toExponential(1) ?? '–'),
    ...[speeds?.network, speeds?.search].map((speed) => rounded(speed === undefined ? null : speed / 1e9)),
    adapter,
  ]);
  const headings = ['device', 'usable', 'difference from cpu', 'BERT, GFLOP/s', 'search, 10⁹ vertices/s', 'runs on'];
  const problems = result.devices.flatMap(({ name, problem }) => (problem ? [printable(`${name}: ${problem}`)] : []));
  const automatic = `For long work with a model, --device auto takes ${result.automatic}.`;
  return output(result, alignedTable([headings, ...rows], [0, 1, 5]), [...problems, automatic].join('\n'));
}
