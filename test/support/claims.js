// Simulated test texts with a known truth, for the tests and the benchmark of the reports' claims.
import { mean, range } from '../../dist/core/arrays.js';
import { gaussian, seededRandom } from '../../dist/core/random.js';
import { compareDeletion } from '../../dist/report/explanation/verdicts.js';
import { beatsChance, compareClassifier, sideOf } from '../../dist/stats/comparisons.js';
import { groupedShare, pairedDifference } from '../../dist/stats/intervals.js';

const layout = (sizes, labelOf, likeness) => {
  const groups = sizes.flatMap((size, group) => new Array(size).fill(group));
  return { groups, labels: groups.map((group, row) => labelOf(row, group)), likeness };
};
const equal = (count, size) => new Array(count).fill(size);

/** `likeness` is the probability that a text repeats its group's draw. */
export const LAYOUTS = {
  '40 texts': layout(equal(40, 1), (row) => row % 2, 0),
  '300 texts': layout(equal(300, 1), (row) => row % 2, 0),
  '60 pairs': layout(equal(60, 2), (row) => row % 2, 0.8),
  '12 groups of 10': layout(equal(12, 10), (_, group) => group % 2, 0.8),
  '20 groups of 1 to 20': layout(
    range(20).map((group) => group + 1),
    (_, group) => group % 2,
    0.8,
  ),
  '200 texts, a tenth of one class': layout(equal(200, 1), (row) => Number(row % 10 === 0), 0),
  '500 texts of 500 classes': layout(equal(500, 1), (row) => row, 0),
};

function drawsFor({ groups, likeness }, draw, random) {
  const shared = groups.map(draw);
  return groups.map((group) => (random() < likeness ? shared[group] : draw()));
}

/** The predictions of a classifier that is right with the probability `accuracy`. */
export function predictionsWith(accuracy, texts, random) {
  const classCount = new Set(texts.labels).size;
  return drawsFor(texts, random, random).map(
    (draw, row) => (texts.labels[row] + Number(draw >= accuracy)) % classCount,
  );
}

/** Each says whether its claim is made in one trial. An `effect` of 0 makes the claim false. */
export const CLAIMS = {
  'beats chance'(texts, effect, random) {
    const chance = 1 / new Set(texts.labels).size;
    return beatsChance(compareClassifier(predictionsWith(chance + effect, texts, random), {}, texts));
  },
  'differs from a baseline'(texts, effect, random) {
    const [own, rival] = [0.7 + effect / 2, 0.7 - effect / 2].map((accuracy) =>
      predictionsWith(accuracy, texts, random),
    );
    return sideOf(compareClassifier(own, { rival }, texts).baselines[0].difference) !== 0;
  },
  'too sure or too unsure'(texts, effect, random) {
    const confidences = texts.labels.map(() => 0.6 + 0.4 * random());
    const hits = drawsFor(texts, random, random).map((draw, row) => Number(draw < confidences[row] - effect));
    return sideOf(pairedDifference(confidences, hits, texts.groups)) !== 0;
  },
  'accuracy is not 0.6'(texts, effect, random) {
    const hits = drawsFor(texts, random, random).map((draw) => draw < 0.6 + effect);
    return sideOf(groupedShare(hits, texts.groups), 0.6) !== 0;
  },
  'deletion differs from random'(texts, effect, random) {
    const curve = (margin) => new Array(11).fill(margin);
    const explanations = drawsFor(texts, () => gaussian(random), random).map((noise) => ({
      deletion: { ranked: curve(noise - 3 * effect), random: curve(0) },
    }));
    return sideOf(compareDeletion(explanations, texts.groups)) !== 0;
  },
};

export function claimRate(claim, layoutName, effect, trials, seed = 0) {
  const random = seededRandom(seed, `${claim} ${layoutName} ${effect}`);
  return mean(range(trials).map(() => Number(CLAIMS[claim](LAYOUTS[layoutName], effect, random))));
}
