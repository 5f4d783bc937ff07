/** Writes a methods paragraph that states every setting of a run. */

import { NO_DRAWS_NEEDED } from '../../analysis/test-method.js';
import { TEST_NAMES, TESTS, type TestName } from '../../analysis/tests.js';
import { isImported, type Site } from '../../core/layers.js';
import { VERSION } from '../../core/package.js';
import { counted } from '../../core/words.js';
import { TSNE_SETTINGS, UMAP_SETTINGS } from '../../reduce/layout-settings.js';
import { REDUCERS } from '../../reduce/reducers.js';
import { WORDS } from '../kit/findings/test-words.js';
import { bestOf, wasTested } from '../kit/layer-words.js';
import { unitWords } from '../kit/unit-words.js';
import type { Study } from './study.js';

type RunSettings = Pick<Study, 'extraction' | 'reduction' | 'homology' | 'testing' | 'analysis'>;

export function modelWords({ model, randomWeights }: Pick<Study['extraction'], 'model' | 'randomWeights'>): string {
  return randomWeights === undefined ? model : `${model} with random weights (seed ${randomWeights})`;
}

export function siteWords(site: Site): string {
  return `what each block’s ${site === 'mlp' ? 'MLP' : site} adds`;
}

export function siteSentence(site: Site | undefined): string[] {
  return site ? [`The states are ${siteWords(site)}.`] : [];
}

function statesSentence({ extraction }: RunSettings): string {
  const { input, texts, textsRead, model, modelRevision, pooling, maxTokens, truncated, seed, device } = extraction;
  const arrays = Object.entries(extraction.arrays ?? {}).map(([layer, name]) => `${layer} is “${name}”`);
  if (isImported(extraction))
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

function testSentences({ testing, analysis }: RunSettings): string[] {
  const { draws, alphaDraws, permutations, seed } = testing;
  const { rows, layers, label, within, units, outdated } = analysis;
  const made = TEST_NAMES.filter((name) => wasTested(layers, name));
  const described = TEST_NAMES.filter((name) => made.includes(name) || (name === 'probe' && bestOf(layers, name)));
  const sequential = made.filter((name) => typeof TESTS[name].plan === 'string');
  const undrawn = made.filter((name) => TESTS[name].plan === NO_DRAWS_NEEDED);
  const fixed = made.filter((name) => !sequential.includes(name) && !undrawn.includes(name));
  const counts = (names: TestName[]): string =>
    names
      .map((name) => `${WORDS[name].column} ${Math.max(...layers.map(({ tests }) => tests[name]?.draws ?? 0))}`)
      .join(', ');
  const others = undrawn.length > 0 ? ', and those without draws by Bonferroni’s method' : '';
  const ofAlpha = made.some((name) => TESTS[name].plan === 'alphaDraws') ? `, ${alphaDraws} for Alpha` : '';
  const plan = `The plan was ${draws} draws for Rips and clusters${ofAlpha} and ${permutations} permutations.`;
  return [
    `The analysis took ${counted(rows.length, 'distinct text')} (seed ${seed}), computed their H0 and H1, and divided distances by each cloud’s mean distance.`,
    testing.labelColumn && label.texts && `Its labels were the column “${label.column}”.`,
    within &&
      `It first took out the mean of each value of “${within.column}”, and shuffled labels only within those values.`,
    made.includes('probe') &&
      units?.columns.length &&
      `The label belongs to ${unitWords(units)}, which folds, permutations and intervals kept whole.`,
    ...new Set(described.map((name) => WORDS[name].method(analysis))),
    made.length > 0 &&
      `Draws were shared across layers. Tests with draws were corrected over layers by the maximum${others}, at the 5% level. The opening claims were also corrected across their tests, by Holm’s method. ${plan}`,
    fixed.length > 0 && `These tests had a fixed number of draws: ${counts(fixed)}.`,
    sequential.length > 0 &&
      !outdated?.includes('loops') &&
      `Tests with a plan were sequential (after Besag and Clifford, 1991), with p-values that allow for it. A test stopped sooner if no finding was in sight, and a close one with a plan of at least 99 went on, up to 999. They took these draws: ${counts(sequential)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export function methodsParagraph(run: RunSettings): string {
  return [
    statesSentence(run),
    ...siteSentence(run.extraction.site),
    ...topologySentences(run),
    ...testSentences(run),
    `Software: Bettiscope ${VERSION}.`,
  ].join(' ');
}

/** Saved maps are drawn again as they are, so this names only the settings that all releases share. */
export function mapsSentence({ tsne, seed }: Study): string {
  const umap = `UMAP (${UMAP_SETTINGS.nNeighbors} neighbours, minimum distance ${UMAP_SETTINGS.minDist})`;
  const more = tsne
    ? ` and t-SNE (perplexity up to ${TSNE_SETTINGS.perplexity}, ${TSNE_SETTINGS.nIter} iterations)`
    : '';
  return `Maps by ${umap}${more}, with seed ${seed}, are for display only.`;
}
