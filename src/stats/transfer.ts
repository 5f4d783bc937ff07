/** Scores a probe on other texts than it was fitted on. Its errors allow for the luck of both sets of texts. */
import { deviation, mean, positionsByKey, range, sum } from '../core/arrays.js';
import { centred, dot, type Matrix, matrixFromRows, rowOf, rowProducts, transpose } from '../core/matrix.js';
import { type Random, shuffled } from '../core/random.js';
import { SHARED_TRAINING } from './cross-validated.js';
import { type Estimate, effectiveCount, wilsonInterval, Z_95 } from './intervals.js';
import { type LinearProbe, Ridge, targetsFor } from './probe.js';
import { LEVEL } from './significance.js';
import { predictedClass } from './softmax.js';
import { criticalT, tailOfT } from './student.js';

/** The probe is fitted again without each of this many blocks of its groups. */
const BLOCKS = 10;

/** Without `classes`, the labels are numbers. */
export interface Labelled {
  states: Matrix;
  labels: readonly number[];
  groups: readonly number[];
  classes?: number;
  /** These are [texts, classes or 1]. They have lost the means that the states have lost. */
  contrasts: Matrix;
}

/** `value` is an accuracy or an R². `agreement` is positive where answers go with the labels, and `p` tests that it is 0. */
export interface Transfer extends Estimate {
  chance?: number;
  /** This is of the answers with numbers, which no offset between the two sets changes. */
  correlation?: number;
  agreement: number;
  p: number;
}

/** A text's scores: one for each class, or its number. */
type Scores = Float64Array;

/** Gives each text its part in the covariance of scores and labels. For scores that mark one class, their mean is the accuracy less chance. */
function agreements(scores: readonly Scores[], targets: Matrix): number[] {
  const [given, right] = [matrixFromRows(scores), targets].map(centred);
  return scores.map((_, text) => dot(rowOf(given, text), rowOf(right, text)));
}

export class TravellingProbe {
  private readonly ridge: Ridge;
  private readonly blockOf: Map<number, number>;
  /** The last is fitted on all the texts. */
  private readonly fits: LinearProbe[];

  constructor({ states, labels, groups, classes }: Labelled, random: Random) {
    this.blockOf = new Map(shuffled([...new Set(groups)], random).map((group, place) => [group, place % BLOCKS]));
    this.ridge = new Ridge(states);
    const targets = targetsFor(labels, classes);
    this.fits = range(Math.min(BLOCKS, this.blockOf.size) + 1).map((block, _, all) =>
      this.ridge.fit(
        targets,
        range(labels.length).filter((text) => block === all.length - 1 || this.blockOf.get(groups[text]) !== block),
      ),
    );
  }

  /** A text whose group the probe knows is answered by a fit without that group. */
  scoreOn(tested: Labelled): Transfer {
    const { labels, groups, classes } = tested;
    const features = this.ridge.standardise(tested.states);
    const byFit = this.fits.map(({ weights, biases }) => {
      const scores = rowProducts(features, weights);
      return labels.map((_, text) => rowOf(scores, text).map((score, target) => score + biases[target]));
    });
    const answers = groups.map((group, text) => (byFit.at(this.blockOf.get(group) ?? -1) as Scores[])[text]);
    const members = [...positionsByKey(groups).values()];
    const sharing = groups.some((group) => this.blockOf.has(group)) ? SHARED_TRAINING : 1;

    /** Gives the standard error of the mean of the texts' parts, and its degrees of freedom (after Satterthwaite). */
    const errorOf = (
      partsOf: (own: readonly Scores[]) => number[],
      isWary = false,
    ): [error: number, freedom: number] => {
      const byGroup = (parts: number[], centre = 0): number[] =>
        members.map((texts) => sum(texts.map((text) => parts[text] - centre)) / labels.length);
      const parts = partsOf(answers);
      const ofTested = (sharing * sum(byGroup(parts, mean(parts)).map((own) => own ** 2))) / (1 - 1 / members.length);
      const refits = byFit.slice(0, -1).map((own) => byGroup(partsOf(own)));
      const jackknife = (values: number[]): number => (values.length - 1) * deviation(values) ** 2;
      // Single groups that flip from fit to fit are the luck of the tested texts, which is already counted.
      // But held-out scores lean against their labels, so a test on shared groups is wary, and counts them again.
      const flips = sum(members.map((_, group) => jackknife(refits.map((own) => own[group]))));
      const ofFitted = Math.max(0, jackknife(refits.map(sum)) - (isWary ? 0 : flips));
      const worth = Math.max(1, effectiveCount(members.map(({ length }) => length)) / sharing - 1);
      const freedom = (ofTested + ofFitted) ** 2 / (ofTested ** 2 / worth + ofFitted ** 2 / (refits.length - 1));
      return [Math.sqrt(ofTested + ofFitted), Math.max(1, Math.round(freedom || worth))];
    };

    // The scores are tested, since a shift between the two sets can tip all the answers one way, and differently for each fit.
    const [agreement, [spread, freedom]] = [
      mean(agreements(answers, tested.contrasts)),
      errorOf((own) => agreements(own, tested.contrasts), sharing > 1),
    ];
    const test = { agreement, p: tailOfT(freedom, Math.abs(agreement) / spread || 0) };
    if (classes) {
      const hitsOf = (own: readonly Scores[]): number[] =>
        own.map((scores, text) => Number(predictedClass(scores) === labels[text]));
      const [value, [error, degrees]] = [mean(hitsOf(answers)), errorOf(hitsOf)];
      const worth = ((value * (1 - value)) / error ** 2) * (Z_95 / criticalT(degrees, LEVEL)) ** 2 || members.length;
      const marks = answers.map((scores) => scores.map((_, own) => Number(own === predictedClass(scores))));
      const overChance = mean(agreements(marks, transpose(targetsFor(labels, classes))));
      const interval = wilsonInterval(value, Math.min(labels.length, worth));
      const chance = value - overChance;
      // The claim is about the answers, so their accuracy must bear the scores out.
      const isBorneOut = agreement > 0 ? interval[0] > chance : interval[1] < chance;
      return { value, interval, chance, agreement, p: isBorneOut ? test.p : 1 };
    }
    const [centre, variance] = [mean(labels), deviation(labels) ** 2];
    const missed = mean(answers.map(([answer], text) => (answer - labels[text]) ** 2));
    // This is the delta method on the log of the unexplained share.
    const [error, degrees] = errorOf((own) =>
      own.map(([answer], text) => (answer - labels[text]) ** 2 / missed - (labels[text] - centre) ** 2 / variance),
    );
    const [unexplained, factor] = [missed / variance, Math.exp(criticalT(degrees, LEVEL) * error)];
    const correlation = agreement / (deviation(answers.map(([answer]) => answer)) * deviation(labels)) || 0;
    return {
      value: 1 - unexplained,
      interval: [1 - unexplained * factor, 1 - unexplained / factor],
      correlation,
      ...test,
    };
  }
}
