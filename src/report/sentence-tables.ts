/** The results of `sentences`, as rows for programs and as tables for people. */
import { commonest, sum } from '../core/arrays.js';
import { counted } from '../core/words.js';
import type { CloudSetting, Embedding } from '../detect/sentence-cloud.js';
import type { Accuracy, Predicted, SettingOutcome } from '../detect/sentence-study.js';
import { compareBest } from '../stats/best-setting.js';
import type { Comparisons, TestTexts } from '../stats/comparisons.js';
import { classifierVerdicts, UNTESTED } from './classifier-verdicts.js';

export interface SentenceFindings {
  input: string;
  encoder: string | null;
  seed: number;
  /** `leftOut` had too few sentences. */
  classes: { name: string; texts: number; leftOut: number }[];
  sample: TestTexts;
  sentenceCount: Predicted;
  settings: (CloudSetting & SettingOutcome)[];
}

type Named = { embedding: Embedding; smoothed: boolean };

export interface SentenceTables {
  classes: SentenceFindings['classes'];
  results: (Named & Omit<SettingOutcome['results'][number], 'predictions'>)[];
  bars: (Named & { label: string; dimension: number; total: number; perText: number; interval: [number, number] })[];
  baselines: (Partial<Named> & Accuracy & { baseline: 'sentence count' | 'mean distance' })[];
  /**
   * The most accurate of `results`, by its position, against chance and its closest rival. Absent from the results of
   * versions that did not record it.
   */
  best?: { position: number; comparisons: Comparisons };
}

function baselineName(own: SentenceTables['baselines'][number]): string {
  return own.embedding ? `the mean distance (${settingName(own)})` : 'the number of sentences';
}

export function sentenceTables({ classes, settings, sample, sentenceCount }: SentenceFindings): SentenceTables {
  const results = settings.flatMap(({ embedding, smoothed, results }) =>
    results.map((result) => ({ embedding, smoothed, ...result })),
  );
  const baselines = [
    ...settings.map(({ embedding, smoothed, meanDistance }) => ({
      baseline: 'mean distance' as const,
      embedding,
      smoothed,
      ...meanDistance,
    })),
    { baseline: 'sentence count' as const, ...sentenceCount },
  ];
  const usual = commonest(sample.labels) as number;
  const rivals = {
    ...Object.fromEntries(baselines.map((own) => [baselineName(own), own.predictions])),
    'the commonest class': sample.labels.map(() => usual),
  };
  return {
    classes,
    results: results.map(({ predictions, ...row }) => row),
    bars: settings.flatMap(({ embedding, smoothed, classes: own }) =>
      own.flatMap(({ bars }, label) =>
        bars.map(({ total, perText: { value, interval } }, dimension) => ({
          embedding,
          smoothed,
          label: classes[label].name,
          dimension,
          total,
          perText: value,
          interval,
        })),
      ),
    ),
    baselines: baselines.map(({ predictions, ...row }) => row),
    best: compareBest(
      results.map(({ predictions }) => predictions),
      rivals,
      sample,
    ),
  };
}

/** Whether the best setting beats chance, and every baseline without topology. What speaks against it comes first. */
export function sentenceVerdicts({ classes, results, baselines, best }: SentenceTables): string[] {
  if (!best) return [UNTESTED];
  const own = results[best.position];
  const dimension = own.dimension === 'all' ? 'all dimensions' : `H${own.dimension}`;
  const texts = counted(sum(classes.map(({ texts }) => texts)), 'text');
  return [
    ...classifierVerdicts('The best topological setting', texts, best.comparisons),
    `That setting is ${own.classifier} on ${dimension} of ${settingName(own)}, with an accuracy of ${own.accuracy.toFixed(3)}. These intervals allow for its choice among ${results.length}. Of the ${baselines.length + 1} baselines, the hardest to beat is named.`,
  ];
}

export function settingName({ embedding, smoothed }: Partial<Named>): string {
  return `${embedding}${smoothed ? ', smoothed' : ''}`;
}

export function withInterval(value: number, [low, high]: [number, number]): string {
  return `${value.toFixed(3)} (${low.toFixed(2)}–${high.toFixed(2)})`;
}

export function accuracyWithInterval({ accuracy, interval }: Accuracy): string {
  return withInterval(accuracy, interval);
}

/** A row for each setting, with its headings. The mean distance, and the vote, stand beside logistic regression. */
export function accuracyRows(
  { results, baselines }: SentenceTables,
  classifier: string,
  show = accuracyWithInterval,
): string[][] {
  const isLogistic = classifier === 'logistic';
  const rows = baselines
    .filter(({ embedding }) => embedding)
    .map((baseline) => {
      const own = results.filter((result) => settingName(result) === settingName(baseline));
      const cells = own.filter(
        (result) => result.classifier === classifier || (isLogistic && result.classifier === 'vote'),
      );
      return [settingName(baseline), ...[...cells, ...(isLogistic ? [baseline] : [])].map(show)];
    });
  return [['embedding', 'H0', 'H1', 'H2', 'all', ...(isLogistic ? ['vote', 'mean distance'] : [])], ...rows];
}
