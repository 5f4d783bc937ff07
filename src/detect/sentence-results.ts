/** Flattens the results of `sentences` into rows, and tests the best setting. */
import { commonest } from '../core/arrays.js';
import { type Comparisons, compareBest, type TestTexts } from '../stats/comparisons.js';
import type { CloudSetting, Embedding } from './sentence-cloud.js';
import type { Accuracy, Predicted, SettingOutcome } from './sentence-study.js';

export interface SentenceFindings {
  input: string;
  sampled: { texts: number; of: number };
  encoder: string | null;
  seed: number;
  /** `leftOut` counts the texts that had too few sentences. */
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

export function settingName({ embedding, smoothed }: Partial<Named>): string {
  return `${embedding}${smoothed ? ', smoothed' : ''}`;
}
