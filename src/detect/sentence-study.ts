/** Measures how well one setting's persistence images tell the classes apart. */
import { commonest, mean, range, sum } from '../core/arrays.js';
import { columnMeans, type Matrix, matrixFromRows, selectRows } from '../core/matrix.js';
import { type Estimate, groupedMean, groupedShare } from '../stats/intervals.js';
import { barCount, type Complex, type Diagram } from '../topology/diagram.js';
import { imageOf } from '../topology/measures/vectors.js';
import {
  blockOf,
  CLASSIFIERS,
  crossPredict,
  crossPredictByNumber,
  type ImageClassifier,
  type Labelling,
} from './image-classifiers.js';
import {
  type CloudSetting,
  DIMENSIONS,
  type Products,
  pairDistances,
  sentenceDiagrams,
  sentenceDistances,
} from './sentence-cloud.js';

export interface Sample extends Labelling {
  groups: number[];
}

export interface Accuracy {
  accuracy: number;
  interval: [number, number];
}

/** An accuracy, with the prediction for each text that it counts. */
export interface Predicted extends Accuracy {
  predictions: number[];
}

export interface SettingOutcome {
  results: (Predicted & { dimension: number | 'all'; classifier: ImageClassifier | 'vote' })[];
  /** This baseline is a logistic regression on the mean distance between a text's sentences. */
  meanDistance: Predicted;
  classes: {
    /** Bars are counted by dimension. H0 counts the bar that never dies. */
    bars: { total: number; perText: Estimate }[];
    /** By dimension: the mean image, with a row of lifetimes for each birth. */
    images: number[][];
    /** The share of all distances in each of equal bins. */
    histogram: number[];
  }[];
}

export const PIXELS = 20;
const HISTOGRAM_BINS = 40;
/** These variances are for an image of side 1. All H0 bars are born at 0, so they are hardly spread along that axis. */
const VARIANCES = { usual: 1e-3, atBirthOfH0: 1e-5 };

/** The largest distance, and so the side of an image. */
export function extentOf(complex: Complex): number {
  return complex === 'alpha' ? 2 : 1;
}

export function sentenceImage(diagram: Diagram, dimension: number, extent: number): Float64Array {
  const axis = (variance: number) => ({
    range: [0, extent] as const,
    pixels: PIXELS,
    sigma: extent * Math.sqrt(variance),
  });
  return imageOf(diagram, axis(dimension === 0 ? VARIANCES.atBirthOfH0 : VARIANCES.usual), axis(VARIANCES.usual)).data;
}

function accuracyOf(predictions: number[], { labels, groups }: Sample): Predicted {
  const { value, interval } = groupedShare(
    predictions.map((label, row) => label === labels[row]),
    groups,
  );
  return { accuracy: value, interval, predictions };
}

/** Scores a logistic regression on one number for each text. */
export function baselineAccuracy(values: readonly number[], sample: Sample): Predicted {
  return accuracyOf(crossPredictByNumber(values, sample), sample);
}

function classify(images: Matrix[], sample: Sample): SettingOutcome['results'] {
  const blocks = images.map(blockOf);
  const predicted = CLASSIFIERS.flatMap((classifier) =>
    [...DIMENSIONS, 'all' as const].map((dimension) => ({
      dimension,
      classifier,
      predictions: crossPredict(classifier, dimension === 'all' ? blocks : [blocks[dimension]], sample),
    })),
  );
  const voters = predicted.filter(({ classifier, dimension }) => classifier === 'logistic' && dimension !== 'all');
  const votes = sample.labels.map((_, row) => commonest(voters.map(({ predictions }) => predictions[row])) as number);
  return [...predicted, { dimension: 'all', classifier: 'vote', predictions: votes } as const].map(
    ({ predictions, ...named }) => ({
      ...named,
      ...accuracyOf(predictions, sample),
    }),
  );
}

function histogramOf(distances: readonly number[], extent: number): number[] {
  const shares = range(HISTOGRAM_BINS).map(() => 0);
  for (const distance of distances)
    shares[Math.min(HISTOGRAM_BINS - 1, Math.floor((distance / extent) * HISTOGRAM_BINS))] += 1 / distances.length;
  return shares;
}

interface SettingTask {
  texts: Partial<Products>[];
  sample: Sample;
  setting: CloudSetting;
}

export function studySetting({ texts, sample, setting }: SettingTask): SettingOutcome {
  const extent = extentOf(setting.complex);
  const clouds = texts.map((products) => {
    const distances = sentenceDistances(products, setting);
    return { pairs: pairDistances(distances), diagrams: sentenceDiagrams(distances, setting.complex) };
  });
  const images = DIMENSIONS.map((dimension) =>
    matrixFromRows(clouds.map(({ diagrams }) => sentenceImage(diagrams[dimension], dimension, extent))),
  );
  const classes = range(sample.classCount).map((label) => {
    const rows = range(texts.length).filter((row) => sample.labels[row] === label);
    const bars = DIMENSIONS.map((dimension) => {
      const counts = rows.map((row) => barCount(clouds[row].diagrams[dimension]));
      return {
        total: sum(counts),
        perText: groupedMean(
          counts,
          rows.map((row) => sample.groups[row]),
        ),
      };
    });
    return {
      bars,
      images: images.map((all) => [...columnMeans(selectRows(all, rows))]),
      histogram: histogramOf(
        rows.flatMap((row) => clouds[row].pairs),
        extent,
      ),
    };
  });
  return {
    results: classify(images, sample),
    meanDistance: baselineAccuracy(
      clouds.map(({ pairs }) => mean(pairs)),
      sample,
    ),
    classes,
  };
}
