/** The results of `sentences`, as rows for programs and as tables for people. */
import type { CloudSetting, Embedding } from '../detect/sentence-cloud.js';
import type { Accuracy, SettingOutcome } from '../detect/sentence-study.js';

export interface SentenceFindings {
  input: string;
  encoder: string | null;
  seed: number;
  /** `leftOut` had too few sentences. */
  classes: { name: string; texts: number; leftOut: number }[];
  sentenceCount: Accuracy;
  settings: (CloudSetting & SettingOutcome)[];
}

type Named = { embedding: Embedding; smoothed: boolean };

export interface SentenceTables {
  classes: SentenceFindings['classes'];
  results: (Named & SettingOutcome['results'][number])[];
  bars: (Named & { label: string; dimension: number; total: number; perText: number; interval: [number, number] })[];
  baselines: (Partial<Named> & Accuracy & { baseline: 'sentence count' | 'mean distance' })[];
}

export function sentenceTables({ classes, settings, sentenceCount }: SentenceFindings): SentenceTables {
  return {
    classes,
    results: settings.flatMap(({ embedding, smoothed, results }) =>
      results.map((result) => ({ embedding, smoothed, ...result })),
    ),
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
    baselines: [
      ...settings.map(({ embedding, smoothed, meanDistance }) => ({
        baseline: 'mean distance' as const,
        embedding,
        smoothed,
        ...meanDistance,
      })),
      { baseline: 'sentence count', ...sentenceCount },
    ],
  };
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
