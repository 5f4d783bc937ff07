// How often the reports of classifiers, sentences and explanations make each claim, where it is false and where it is true.
// Usage: node bench/claims.js [simulated|sentences]
import { mean, median, range } from '../dist/core/arrays.js';
import { ignoreProgress } from '../dist/core/progress.js';
import { gaussian, seededRandom, shuffled } from '../dist/core/random.js';
import { openEncoder, sentenceProducts } from '../dist/detect/measurer.js';
import { sentencesIn, tidied } from '../dist/detect/prose.js';
import { bagProducts, EMBEDDINGS, pairDistances, sentenceDistances } from '../dist/detect/sentence-cloud.js';
import { sentenceTables } from '../dist/detect/sentence-results.js';
import { baselineAccuracy, studySetting } from '../dist/detect/sentence-study.js';
import { tokensOf } from '../dist/detect/tagger.js';
import { readTexts } from '../dist/index.js';
import { openCheckpoint } from '../dist/model/checkpoint.js';
import { beatsChance, sideOf } from '../dist/stats/comparisons.js';
import { groupedFolds } from '../dist/stats/folds.js';
import { CLAIMS, claimRate, LAYOUTS } from '../test/support/claims.js';
import { dataFile, THREADS, target } from './support.js';

const TRIALS = { simulated: 4000, sentences: 100, true: 20 };
const PAIRS = 150;
/** The level of 5%, and some room for the luck of the trials. */
const MOST_FALSE = 0.07;

function simulated() {
  for (const claim of Object.keys(CLAIMS)) {
    for (const layout of Object.keys(LAYOUTS)) {
      const power = claimRate(claim, layout, 0.3, TRIALS.simulated / 10, 1);
      const name = `${claim}, ${layout} (${power.toFixed(2)} where true)`;
      target(name, claimRate(claim, layout, 0, TRIALS.simulated, 1), MOST_FALSE);
    }
  }
}

/** Pairs of a human and a machine abstract, as the products of their sentences. */
async function embeddedPairs() {
  const byGroup = new Map();
  for (const { text, label, group } of await readTexts(dataFile('texts/abstracts.csv'))) {
    const sentences = sentencesIn(tidied(text));
    if (sentences.length >= 5) byGroup.set(group, [...(byGroup.get(group) ?? []), { label, sentences }]);
  }
  const pairs = [...byGroup.values()].filter(({ length }) => length === 2).slice(0, PAIRS);
  const texts = pairs.flatMap((pair) => pair.toSorted((a, b) => a.label.localeCompare(b.label)));
  const split = texts.map(({ sentences }) => sentences);
  const encoder = await openEncoder(await openCheckpoint('Xenova/all-MiniLM-L6-v2', ignoreProgress), THREADS);
  const sbert = await sentenceProducts(encoder, split).finally(encoder.dispose);
  const lemmas = (sentence) => tokensOf(sentence).flatMap(({ lemma, isWord }) => (isWord ? [lemma] : []));
  const products = split.map((sentences, row) => ({ bow: bagProducts(sentences.map(lemmas)), sbert: sbert[row] }));
  return range(pairs.length).map((pair) => products.slice(2 * pair, 2 * pair + 2));
}

const LABELLINGS = {
  'shuffled in pairs': (texts, random) => range(texts.length / 2).flatMap(() => shuffled([0, 1], random)),
  'shuffled freely': (texts, random) => shuffled(LABELLINGS.true(texts), random),
  // Topology can learn these, but no better than the baseline that they are made from.
  'made from the mean distance'(texts, random) {
    const setting = { embedding: 'sbert', smoothed: false, complex: 'rips' };
    const scores = texts.map((own) => mean(pairDistances(sentenceDistances(own, setting))) + 0.04 * gaussian(random));
    return scores.map((score) => Number(score > median(scores)));
  },
  true: (texts) => texts.map((_, row) => row % 2),
};

function bestOf(texts, labelling, embeddings, random) {
  const labels = LABELLINGS[labelling](texts, random);
  const groups = labels.map((_, row) => (labelling === 'shuffled freely' ? row : row >> 1));
  const sample = { labels, groups, classCount: 2, folds: groupedFolds(labels, groups, random) };
  const settings = embeddings
    .flatMap((embedding) => [false, true].map((smoothed) => ({ embedding, smoothed, complex: 'rips' })))
    .map((setting) => ({ ...setting, ...studySetting({ texts, sample, setting }) }));
  const counts = texts.map(({ bow }) => bow.rows);
  const classes = [{ name: 'first' }, { name: 'second' }];
  return sentenceTables({ classes, settings, sample, sentenceCount: baselineAccuracy(counts, sample) }).best;
}

async function sentences() {
  const pairs = await embeddedPairs();
  const cases = [
    [40, 'shuffled in pairs', EMBEDDINGS],
    [40, 'shuffled freely', EMBEDDINGS],
    [120, 'shuffled in pairs', EMBEDDINGS],
    [120, 'shuffled freely', ['sbert']],
    [300, 'shuffled in pairs', ['sbert']],
    [120, 'made from the mean distance', ['sbert']],
    [120, 'true', EMBEDDINGS],
    [300, 'true', ['sbert']],
  ];
  for (const [size, labelling, embeddings] of cases) {
    const name = `${size} abstracts, ${26 * embeddings.length} settings, labels ${labelling}`;
    const random = seededRandom(1, name);
    const found = range(labelling === 'true' ? TRIALS.true : TRIALS.sentences).map(() => {
      const texts = shuffled(pairs, random).flat().slice(0, size);
      return bestOf(texts, labelling, embeddings, random).comparisons;
    });
    const aboveChance = mean(found.map((own) => Number(beatsChance(own))));
    const aboveBaselines = mean(found.map(({ baselines }) => Number(sideOf(baselines[0].difference) > 0)));
    if (labelling.startsWith('shuffled')) target(`${name}: beats chance`, aboveChance, MOST_FALSE);
    else console.log(`${name}: beats chance: ${aboveChance}`);
    if (labelling !== 'true') target(`${name}: beats the baselines`, aboveBaselines, MOST_FALSE);
  }
}

for (const [name, run] of Object.entries({ simulated, sentences })) if ((process.argv[2] ?? name) === name) await run();
