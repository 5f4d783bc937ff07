/** Writes a methods paragraph that states every setting of a run. */

import { LEAD_TESTS, LEADING_RATIO, RING_DRAWS, type TestName } from '../../analysis/test-names.js';
import { sum } from '../../core/arrays.js';
import { VERSION } from '../../core/package.js';
import { counted } from '../../core/words.js';
import { TSNE_SETTINGS, UMAP_SETTINGS } from '../../reduce/layout-settings.js';
import { REDUCERS } from '../../reduce/reducers.js';
import { FOLDS } from '../../stats/folds.js';
import { repeatsFor } from '../../stats/probe.js';
import { COMPLEXES } from '../../topology/diagram.js';
import { unitWords } from '../kit/unit-words.js';
import type { Study } from './study.js';

type RunSettings = Pick<Study, 'extraction' | 'reduction' | 'homology' | 'testing' | 'analysis'>;

export function modelWords({ model, randomWeights }: Pick<Study['extraction'], 'model' | 'randomWeights'>): string {
  return randomWeights === undefined ? model : `${model} with random weights (seed ${randomWeights})`;
}

function statesSentence({ extraction }: RunSettings): string {
  const { input, texts, textsRead, model, modelRevision, pooling, maxTokens, truncated, seed, device } = extraction;
  const arrays = Object.entries(extraction.arrays ?? {}).map(([layer, name]) => `${layer} is “${name}”`);
  if (maxTokens === null)
    return `The states of ${counted(texts, 'text')} were imported from ${model} (${modelRevision}).${arrays.length > 0 ? ` Of its arrays, ${arrays.join(', ')}.` : ''}`;
  const columns = Object.entries(extraction.columns).map(([role, name]) => `${role} “${name}”`);
  return `${texts} of the ${counted(textsRead, 'text')} of ${input} (columns: ${columns.join(', ')}; seed ${seed}) went through ${modelWords(extraction)} at revision ${modelRevision}, on ${device}, with ${pooling} pooling and at most ${maxTokens} tokens (${truncated} truncated).`;
}

function topologySentences({ extraction, reduction, homology }: RunSettings): string[] {
  const { method, dims, iterations, seed, standardize, device } = reduction;
  const rounds = REDUCERS[method].iterates ? `${counted(iterations, 'iteration')}, ` : '';
  const distances = homology.metric === 'chord' ? 'chords between directions' : 'Euclidean distances';
  return [
    `Each layer’s ${extraction.width} coordinates were ${standardize ? 'standardised and ' : ''}reduced to ${dims} by ${method} (${rounds}seed ${seed}, on ${device}).`,
    `Exact Vietoris-Rips and Alpha homology up to H${homology.maxDim} was computed over Z/2 for ${counted(homology.texts, 'text')}, on ${distances} (on ${homology.device}). Values are diameters, and Alpha diagrams come from the Čech filtration, which has the same ones.`,
  ];
}

function probeSentence({ classes, layers }: RunSettings['analysis']): string {
  if (!layers[0]?.probeInterval)
    return `Probes are logistic regressions (C = 1) on the standardised full states, scored in ${FOLDS} folds that keep groups whole.`;
  const repeats = repeatsFor(sum(classes.map(({ texts }) => texts)));
  return `Probes are ridge classifiers on the standardised full states (penalty equal to their width), scored in ${repeats} repeats of ${FOLDS} folds that keep groups whole. Their 95% intervals are Wilson’s, at twice the variance between groups.`;
}

function testSentences({ testing, analysis }: RunSettings): string[] {
  const { draws, alphaDraws, permutations, alphaClasses, seed } = testing;
  const { rows, classes, classSize, layers, label, within, cycle, units } = analysis;
  const caps = layers[0]?.leads
    ? `A draw’s gap past 0.2 counted only as far as the rotation alone gave it, and norms were not restored for a layer’s loops where the longest was ${LEADING_RATIO} times the second.`
    : 'A draw’s loop past 0.35 or gap past 0.2 counted only as far as the rotation alone gave it.';
  const ran = layers[0]?.tests ?? {};
  const drawsOf = (name: TestName, planned = permutations): number => ran[name]?.draws ?? planned;
  const [rips, alpha] = COMPLEXES.map((own) =>
    Math.max(...layers.map(({ tests }) => tests[LEAD_TESTS[own]]?.draws ?? 0)),
  );
  const leadDraws = rips + alpha > 0 ? ` (${rips} draws for Rips, ${alpha} for Alpha)` : '';
  return [
    `The analysis took ${counted(rows.length, 'distinct text')} (seed ${seed}), computed their H0 and H1, and divided distances by each cloud’s mean distance.`,
    testing.labelColumn && label?.texts && `Its labels were the column “${label.column}”.`,
    within &&
      `It first took out the mean of each value of “${within.column}”, and shuffled labels only within those values.`,
    ran.probe &&
      units?.columns.length &&
      `The label belongs to ${unitWords(units)}, which folds, permutations and intervals kept whole.`,
    (ran.ripsLoop || ran.alphaLoop) &&
      `The longest loop and the gap between single-linkage clusters were tested against a null that rotates the centred states at random in sample space, restores the observed norms in random order (with a first-order correction that keeps the covariance), and reduces them likewise (${drawsOf('ripsLoop', draws)} draws for Rips, ${drawsOf('alphaLoop', alphaDraws)} for Alpha and ${drawsOf('clusters', draws)} for clusters). ${caps}`,
    (ran.leadingLoop || ran.leadingAlphaLoop) &&
      `A loop stood out if it was at least ${LEADING_RATIO} times as long as the second, outlasted the gap that its closing edge jumps, and its lead over the second exceeded the leads of rotations of the reduced cloud (with and without near copies), on the states or on their directions, corrected over both${leadDraws}.`,
    layers.some(({ angleColumns }) => angleColumns) &&
      'Angles are the harmonic circular coordinates of its Rips cocycle over Z/47, halfway through its life, and were tested against each column by 999 permutations.',
    cycle &&
      `The centroids of the ${cycle.values.length} values of “${cycle.column}” (period ${cycle.period}) were tested in the full states for order, against ${RING_DRAWS} shuffled orders and as many shuffles of the texts, and for closure, against ${RING_DRAWS} open curves fitted to them. A ring needed both, and a Rips cycle that goes once round. Its lifetime has a jackknife interval over groups.`,
    layers[0]?.measures.probeR2 !== undefined &&
      `The probe is a ridge regression on the standardised full states (penalty equal to their width), scored in ${repeatsFor(Number(label?.texts))} repeats of ${FOLDS} folds that keep groups whole${ran.probe ? `, and tested by ${drawsOf('probe')} permutations` : ''}.`,
    ran.spread &&
      `With ${classSize} texts each, the classes were tested for spread (the log ratio of their mean distances in the full states) and, brought together and to one spread before the reduction, for shape (total H0 persistence, and the L1 distance between ${alphaClasses ? 'Rips’s and Alpha’s' : 'Rips’s'} Betti-1 curves), by permutations of the labels${analysis.largestGroup > 1 ? ' within mixed groups and of whole single-label groups' : ''} (${drawsOf('spread')} for spread, ${drawsOf('shapeH0')} for shape).`,
    classes.length > 0 && probeSentence(analysis),
    analysis.wordsInterval &&
      'The same probe was fitted to a bag of words: which of the commonest words each whole text has.',
    ran.betweenClasses &&
      `The probe’s accuracy and the share of variance between classes were tested by such permutations too (${drawsOf('probe')} for the probe, ${drawsOf('betweenClasses')} for the share).`,
    ran.length &&
      `The first principal component’s correlation with length was tested by ${drawsOf('length')} permutations of the lengths among ${analysis.lengthUnits?.columns.length ? `the ${unitWords(analysis.lengthUnits)}` : 'groups of one size'}.`,
    Object.values(ran).some((test) => test.draws) &&
      `Tests were sequential (after Besag and Clifford, 1991), with p-values that allow for it. The plan was ${draws} draws for Rips and clusters, ${alphaDraws} for Alpha and ${permutations} permutations. A test stopped sooner if no finding was in sight, and a close one with a plan of at least 99 went on, up to 999.`,
    Object.keys(ran).length > 0 &&
      `Draws were shared across layers${cycle ? ', but for the open curves' : ''}, and each test was corrected over layers by the maximum, at the 5% level.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export function methodsParagraph(run: RunSettings): string {
  return [
    statesSentence(run),
    ...topologySentences(run),
    ...testSentences(run),
    `Software: Bettiscope ${VERSION}.`,
  ].join(' ');
}

export function mapsSentence({ tsne, seed }: Study): string {
  const umap = `UMAP (${UMAP_SETTINGS.nNeighbors} neighbours, minimum distance ${UMAP_SETTINGS.minDist}, ${UMAP_SETTINGS.nEpochs} epochs)`;
  const more = tsne
    ? ` and t-SNE (perplexity up to ${TSNE_SETTINGS.perplexity}, ${TSNE_SETTINGS.nIter} iterations)`
    : '';
  return `Maps by ${umap}${more}, with seed ${seed}, are for display only.`;
}
